"""Hiding a secret NPC for as long as nothing that a player knows of names them."""

from campaigns.actions.writer import AFTER_ACTION, Writer
from campaigns.models import Character
from campaigns.queries.kinds import KINDS
from campaigns.queries.secret_npcs import unmet


def _only_rolled_in_the_open(writer: Writer) -> bool:
    """Whether the action did nothing but roll for characters who are no secret, and so cannot show or hide anyone."""
    if writer.concerns_everyone or not writer.logged:
        return False
    if not all(KINDS[each.kind].is_roll or KINDS[each.kind].follows for each in writer.logged):
        return False
    cast = writer.rows.some(Character, {pk for each in writer.logged for pk in each.everyone})
    return not any(each.hidden for each in cast)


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
