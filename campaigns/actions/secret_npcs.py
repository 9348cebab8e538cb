"""Hiding a secret NPC for as long as nothing that a player knows of names them."""

from campaigns.actions.writer import AFTER_ACTION, Writer
from campaigns.models import Character
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import visible, with_ids
from campaigns.queries.secret_npcs import any_player, unmet
from campaigns.rules.words import some_names


def _only_rolled_in_the_open(writer: Writer) -> bool:
    """Whether the action did nothing but roll for characters who are no secret, and so cannot show or hide anyone."""
    if writer.concerns_everyone or not writer.logged:
        return False
    if not all(KINDS[each.kind].is_roll or KINDS[each.kind].follows for each in writer.logged):
        return False
    cast = writer.rows.some(Character, {pk for each in writer.logged for pk in each.everyone})
    return not any(each.hidden for each in cast)


def npcs_given_away(writer: Writer) -> list[str]:
    """A warning for a GM, if the action makes a hidden NPC known without having been asked to.

    An action that rolls is asked about only for who takes part in it. What the dice reveal stands, since asking would
    throw them away and roll again.
    """
    if not writer.viewer.is_gm or writer.campaign.pk is None or _only_rolled_in_the_open(writer):
        return []
    hidden = [each for each in writer.rows.all(Character) if each.hidden and each.secret and each.npc]
    at_risk = [each for each in hidden if each.pk not in writer.introduced]
    if at_risk and (rolls := [each.pk for each in writer.logged if KINDS[each.kind].is_roll]):
        in_sight = visible(any_player(writer.viewer)).filter(with_ids(rolls))
        cast = set(in_sight.values_list("parts__character", flat=True))
        at_risk = [each for each in at_risk if each.pk in cast]
    still_hidden = unmet(writer.viewer, at_risk) if at_risk else set()
    names = [each.name for each in at_risk if each not in still_hidden]
    return [f"Every player will know of {some_names(names)}, hidden from them until now."] if names else []


def review_secret_npcs(writer: Writer) -> None:
    """Bring each character's `hidden` up to date. It is stored so that a player's page need not work it out."""
    if _only_rolled_in_the_open(writer):
        return
    characters = writer.rows.all(Character)
    secret = [each for each in characters if each.secret]
    hidden = unmet(writer.viewer, secret) if secret else set()
    for character in characters:
        if character.hidden != (character in hidden):
            character.hidden = not character.hidden
            writer.save(character, ["hidden"])


AFTER_ACTION.append(review_secret_npcs)
