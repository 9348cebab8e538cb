"""Granting and spending downtime, and advancing the clock."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.input import require_within
from campaigns.actions.table import Table
from campaigns.entries.time import Advanced, Granted
from campaigns.models import Entry
from campaigns.queries.characters import named_characters, own_character, party
from campaigns.rules import rolling
from campaigns.rules.refusals import Refused
from campaigns.rules.time import MOST_AT_ONCE, MOST_IN_ALL, balance_after_advance, span


def _require_countable(*totals: int) -> None:
    if max(totals) > MOST_IN_ALL:
        raise ValidationError({"amount": f"That would take a total past {MOST_IN_ALL:,}."})


def grant_downtime(
    table: Table, *, character_ids: Sequence[int], amount: int, note: str = "", spending: bool = False
) -> Entry:
    """A positive amount is a GM's grant. A negative one is spent, or taken by a GM who is not `spending` for them."""
    viewer = table.viewer
    if amount > 0 and not viewer.is_gm:
        raise PermissionDenied("Only a GM can grant downtime.")
    named_characters(viewer, character_ids, "characters")
    characters = [own_character(viewer, pk, "characters") for pk in character_ids]
    if not characters:
        raise ValidationError({"characters": "Choose at least one character."})
    if not all(viewer.sees_sheet(character) for character in characters):
        raise PermissionDenied("NPCs pay no downtime.")
    require_within("amount", amount, -MOST_AT_ONCE, MOST_AT_ONCE)
    if amount == 0:
        raise ValidationError({"amount": "An amount of 0 would change nothing."})
    for character in characters:
        if (amount > 0 or not viewer.is_gm) and (refusal := viewer.worded(rolling.not_active(character))):
            raise refusal
    taken, unit = amount < 0 and viewer.is_gm and not spending, table.campaign.time_unit
    for character in characters:
        if taken and character.downtime < -amount:
            short = f"{character.name} has only {span(character.downtime, unit)}, so nothing was taken from anyone."
            raise Refused("no_downtime", short)
        if refusal := viewer.worded(rolling.no_downtime(character, -amount, unit)):
            raise refusal
        _require_countable(character.downtime + amount)
        table.add(character, "downtime", amount)
    only_npcs = all(character.npc for character in characters)
    return table.log(Granted(amount, taken), cast={"subject": characters}, note=note, gm_only=only_npcs)


def advance_clock(table: Table, *, amount: int, note: str = "") -> Entry:
    table.viewer.require_gm()
    require_within("amount", amount, 1, MOST_AT_ONCE)
    campaign, characters = table.campaign, party(table.viewer)
    table.add(campaign, "today", amount)
    for character in characters:
        table.set(character, "downtime", balance_after_advance(character.downtime, amount, campaign.downtime_cap))
    _require_countable(campaign.today, *(character.downtime for character in characters))
    return table.log(Advanced(amount, campaign.downtime_cap), cast={"subject": characters}, note=note)
