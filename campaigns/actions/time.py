"""Granting and spending downtime, and advancing the clock."""

from collections.abc import Sequence
from typing import Literal

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.auto_rolls import finish_earlier_rolls, queue_run
from campaigns.actions.days import bring_back, clock_at
from campaigns.actions.input import require_within
from campaigns.actions.paying import require_arrived
from campaigns.actions.work import set_resting
from campaigns.actions.writer import Writer
from campaigns.entries.time import Advanced, Granted
from campaigns.models import Character, Entry
from campaigns.models.work import MOST_IN_A_RUN, Turn
from campaigns.queries.advances import Advance
from campaigns.queries.characters import named_characters, own_character, party, work_row
from campaigns.queries.work import ready_task, room_for
from campaigns.rules import rolling
from campaigns.rules.cap import Held
from campaigns.rules.refusals import Refused
from campaigns.rules.time import MOST_AT_ONCE, MOST_IN_ALL, span
from campaigns.rules.words import and_list

# The rolls that one advance may be expected to make, which can still be undone together.
MOST_ROLLS_AHEAD = 45_000
# One of over ten years of days is likelier to be a slip, and must not hold the campaign for more than a few seconds.
VERY_LONG, MOST_ROLLS_IF_VERY_LONG = 3660, 3000


class TooManyRolls(Refused):
    def __init__(self, rolls: int, most: int) -> None:
        too_many = f"That could take {rolls:,} rolls, and an advance this long makes at most {most:,}."
        super().__init__("too_much", f"{too_many} Let the time pass in shorter parts.")


def _require_countable(*totals: int) -> None:
    if max(totals) > MOST_IN_ALL:
        raise ValidationError({"amount": f"That would take a total past {MOST_IN_ALL:,}."})


def grant_downtime(
    writer: Writer, *, character_ids: Sequence[int], amount: int, note: str = "", spending: bool = False
) -> Entry:
    """Change characters' downtime. A positive amount is a GM's grant.

    A negative one is spent by the characters or, if a GM is not `spending` it for them, taken away.
    """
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
    only_npcs = all(character.npc for character in characters)
    if not only_npcs and (hidden := next((each for each in characters if each.hidden), None)):
        raise ValidationError({"characters": f"{hidden.name} is secret, and players would see this. Leave them out."})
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
        require_arrived(writer, character, -amount)
        _require_countable(character.downtime + amount)
        writer.add(character, "downtime", amount)
    entry = writer.log(Granted(amount, taken), cast={"subject": characters}, note=note, gm_only=only_npcs)
    if amount > 0:
        for character in characters:
            set_resting(writer, character, resting=False)
        if names := [each.name for each in characters if ready_task(viewer, each)]:
            writer.warnings.append(f"This sets off the automatic rolls of {and_list(names)}.")
    return entry


def _give_under_cap(writer: Writer, character: Character, amount: int) -> int:
    """Give time to someone who spends none of it as it arrives. Returns how much they lose."""
    work, room = work_row(writer.viewer, character), room_for(writer.viewer, character)
    before = Held(character.downtime, work.set_aside)
    held = before.after(amount, writer.campaign.downtime_cap, room).trimmed(room)
    writer.set(work, "set_aside", held.set_aside)
    writer.set(character, "downtime", held.balance)
    return sum(before) + amount - sum(held)


def advance_clock(
    writer: Writer,
    *,
    amount: int,
    note: str = "",
    downtime: bool = True,
    character_ids: Sequence[int] | None = None,
    open_table: bool = False,
) -> Entry:
    """Move the clock on, and queue the rolls that its days bring.

    The time goes to the party, or to those of it who are named, or without `downtime` to nobody. With `open_table`,
    a closed table is opened first, and the rolls that were waiting for that are made before any time passes.
    """
    viewer, campaign = writer.viewer, writer.campaign
    viewer.require_gm()
    require_within("amount", amount, 1, MOST_AT_ONCE)
    finish_earlier_rolls(writer)
    if opens := open_table and not campaign.rolls_open:
        campaign.rolls_open = True
        writer.save(campaign, ["rolls_open"])
    everyone = party(viewer)
    named = set(everyone if character_ids is None else named_characters(viewer, character_ids, "characters"))
    ahead = Advance(viewer, amount, named.intersection(everyone) if downtime else (), at_once=opens)
    gains = {each: ahead.gain(each) for each in writer.rows.all(Character)}
    characters = [each for each in everyone if gains[each].amount]
    _require_countable(ahead.end, *(each.downtime + amount for each in characters if campaign.downtime_cap is None))
    rolls, most = ahead.most_rolls(), MOST_ROLLS_IF_VERY_LONG if amount > VERY_LONG else MOST_ROLLS_AHEAD
    if rolls > most:
        raise TooManyRolls(rolls, most)
    writer.warnings += ahead.foresight()
    spenders, lost = ahead.spenders(), 0

    writer.add(campaign, "today", amount)
    for character in characters:
        if character in spenders:
            writer.add(character, "downtime", gains[character].amount)
        else:
            lost += _give_under_cap(writer, character, gains[character].amount)
    to: Literal["all", "some", "none"] = (
        "all" if characters == everyone and downtime else "some" if characters else "none"
    )
    missed = sum(amount - gains[each].amount for each in characters)
    data = Advanced(amount, campaign.downtime_cap, to, lost, missed)
    entry = writer.log(data, cast={"subject": characters}, note=note)
    for character in sorted(filter(ahead.comes_back, gains), key=lambda each: gains[each].since):
        # A run brings them back as it reaches their day, so that the log is in the order of the days.
        if not (spenders or rolls) or gains[character].since == ahead.start:
            with clock_at(writer, gains[character].since):
                bring_back(writer, character, entry.pk)
    if spenders or rolls:
        turns = (Turn(each.pk, MOST_IN_A_RUN, *gains[each]) for each in spenders)
        queue_run(writer, turns, entry, day=ahead.start + (not opens), routines_run=ahead.start)
    return entry
