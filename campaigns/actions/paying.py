"""What a roll takes: time, and a fee on the tab."""

from django.core.exceptions import PermissionDenied

from campaigns.actions.writer import Writer
from campaigns.entries.private import Settled
from campaigns.models import AutoRolls, Character, Entry, TabLine
from campaigns.models.tabs import Charge
from campaigns.models.work import Target, Turn
from campaigns.queries.characters import find_character, own_character, set_aside_for, work_row
from campaigns.queries.tabs import may_settle, open_lines, tab_in_words, tab_info
from campaigns.rules.amounts import Amount, fee_amounts
from campaigns.rules.refusals import Refused
from campaigns.rules.tab_units import unit_key


def require_arrived(writer: Writer, character: Character, amount: int) -> None:
    """Refuse to spend, by hand and in mid-run, the part of a balance that the cap has yet to be applied to."""
    if amount <= 0 or writer.automatic or writer.campaign.downtime_cap is None:
        return
    turns = (Turn._make(turn) for run in writer.rows.all(AutoRolls) for turn in run.turns)
    to_come = sum(turn.to_come for turn in turns if turn.character == character.pk)
    if to_come and amount > character.downtime - to_come:
        raise Refused("no_downtime", "Time is still passing. Try again in a moment.")


def spend_time(writer: Writer, character: Character, cost: int, roll: Target) -> None:
    """Take a roll's cost from the character, starting with any time set aside for this work. NPCs pay nothing."""
    if not character.npc:
        aside = min(set_aside_for(writer.viewer, character, roll), cost)
        require_arrived(writer, character, cost - aside)
        if aside:
            writer.add(work_row(writer.viewer, character), "set_aside", -aside)
        writer.add(character, "downtime", aside - cost)


def put_on_tab(writer: Writer, character: Character, amount: Amount, hundredths: int) -> None:
    if not character.npc:
        lines = (line for line in writer.rows.under(character, TabLine) if unit_key(line.unit) == unit_key(amount.unit))
        line = next(lines, None) or TabLine(character_id=character.pk, unit=amount.unit, counted=amount.counted)
        writer.add(line, "hundredths", hundredths)


def pay_fee(writer: Writer, payer: Character, fee: str, earner: Character | None = None) -> None:
    if not fee.strip() or (payer.npc and (earner is None or earner.npc)):
        return
    for amount in fee_amounts(fee):
        hundredths, faces = amount.roll()
        hundredths = max(hundredths, 0)
        put_on_tab(writer, payer, amount, -hundredths)
        if earner:
            put_on_tab(writer, earner, amount, hundredths)
        writer.charges.append(Charge(amount.unit, hundredths, amount.counted, faces))


def settle(writer: Writer, *, character_id: int) -> Entry:
    viewer = writer.viewer
    character = own_character(viewer, find_character(viewer, character_id).pk)
    if not may_settle(viewer, character):
        raise PermissionDenied("In this campaign the GM keeps the sheets, and settles the tabs.")
    if not (words := tab_in_words(tab_info(viewer, character))):
        raise Refused("nothing_owed", f"{character.name}'s tab is empty.")
    for line in open_lines(viewer, character):
        writer.set(line, "hundredths", 0)
    return writer.log(Settled(words), character=character)
