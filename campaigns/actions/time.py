"""Granting and spending downtime, and advancing the clock."""

from collections.abc import Sequence
from typing import Literal

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.auto_rolls import finish_earlier_rolls, queue_rolls, will_roll
from campaigns.actions.input import require_within
from campaigns.actions.work import most_set_aside
from campaigns.actions.writer import Writer
from campaigns.entries.time import Advanced, Granted
from campaigns.models import Entry
from campaigns.queries.characters import named_characters, own_character, party, work_row
from campaigns.queries.work import Task
from campaigns.rules import rolling
from campaigns.rules.refusals import Refused
from campaigns.rules.time import MOST_AT_ONCE, MOST_IN_ALL, balance_after_advance, span
from campaigns.rules.words import and_list


def _require_countable(*totals: int) -> None:
    if max(totals) > MOST_IN_ALL:
        raise ValidationError({"amount": f"That would take a total past {MOST_IN_ALL:,}."})


def _set_off(writer: Writer, tasks: Sequence[Task], cause: Entry) -> None:
    if names := [task.character.name for task in tasks if not task.waiting()]:
        writer.warnings.append(f"This sets off the automatic rolls of {and_list(names)}.")
    queue_rolls(writer, tasks, cause)


def grant_downtime(
    writer: Writer, *, character_ids: Sequence[int], amount: int, note: str = "", spending: bool = False
) -> Entry:
    """A positive amount is a GM's grant. A negative one is spent, or taken by a GM who is not `spending` for them."""
    viewer = writer.viewer
    if amount > 0 and not viewer.is_gm:
        raise PermissionDenied("Only a GM can grant downtime.")
    if amount > 0:
        finish_earlier_rolls(writer)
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
    taken, unit = amount < 0 and viewer.is_gm and not spending, writer.campaign.time_unit
    for character in characters:
        if taken and character.downtime < -amount:
            short = f"{character.name} has only {span(character.downtime, unit)}, so nothing was taken from anyone."
            raise Refused("no_downtime", short)
        if refusal := viewer.worded(rolling.no_downtime(character, -amount, unit)):
            raise refusal
        _require_countable(character.downtime + amount)
        writer.add(character, "downtime", amount)
    only_npcs = all(character.npc for character in characters)
    entry = writer.log(Granted(amount, taken), cast={"subject": characters}, note=note, gm_only=only_npcs)
    _set_off(writer, will_roll(writer, characters) if amount > 0 else [], entry)
    return entry


def advance_clock(
    writer: Writer, *, amount: int, note: str = "", downtime: bool = True, character_ids: Sequence[int] | None = None
) -> Entry:
    """The time goes to the party, or to those of it who are named, or without `downtime` to nobody."""
    viewer, campaign = writer.viewer, writer.campaign
    viewer.require_gm()
    require_within("amount", amount, 1, MOST_AT_ONCE)
    finish_earlier_rolls(writer)
    everyone = party(viewer)
    named = set(everyone if character_ids is None else named_characters(viewer, character_ids, "characters"))
    characters = [each for each in everyone if downtime and each in named and not each.away]
    _require_countable(
        campaign.today + amount, *(each.downtime + amount for each in characters if campaign.downtime_cap is None)
    )
    writer.add(campaign, "today", amount)
    lost = 0
    for character in characters:
        balance = balance_after_advance(character.downtime, amount, campaign.downtime_cap)
        if over := character.downtime + amount - balance:
            work = work_row(viewer, character)
            # Automatic work may spend it all, and gives up what is left when its rolling is over.
            room = over if work.auto and work.is_set else max(most_set_aside(viewer, character) - work.set_aside, 0)
            writer.add(work, "set_aside", min(over, room))
            lost += over - min(over, room)
        writer.set(character, "downtime", balance)
    to: Literal["all", "some", "none"] = (
        "all" if characters == everyone and downtime else "some" if characters else "none"
    )
    entry = writer.log(Advanced(amount, campaign.downtime_cap, to, lost), cast={"subject": characters}, note=note)
    _set_off(writer, will_roll(writer, characters), entry)
    return entry
