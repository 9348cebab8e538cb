"""A player's line about what their character did in a roll."""

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.input import assign
from campaigns.actions.writer import Writer
from campaigns.models import Entry, Telling
from campaigns.queries.log import find_entry, is_own, takes_a_line
from campaigns.queries.viewer import Viewer
from campaigns.rules.refusals import Refused

LONGEST_LINE = 280


def roll_to_describe(viewer: Viewer, entry_id: int) -> Entry:
    entry = find_entry(viewer, entry_id)
    if not viewer.is_gm and not is_own(viewer, entry):
        raise PermissionDenied("Only the player whose roll this is, or a GM, can add a line to it.")
    return entry


def _owe_to_recaps(entry: Entry) -> None:
    """Put a roll's new line in the next recap of everyone who has told the roll already."""
    passed = Telling.objects.filter(member__campaign=entry.campaign_id, through__gte=entry.pk)
    owing = [each for each in passed if entry.pk not in (*each.withheld, *each.late_lines)]
    for each in owing:
        each.late_lines = sorted([*each.late_lines, entry.pk])
    Telling.objects.bulk_update(owing, ["late_lines"])


def describe_roll(writer: Writer, *, entry_id: int, note: str) -> Entry:
    """Set the note on a roll's entry. A note is not a figure, so it can be edited and undo leaves it alone."""
    entry = roll_to_describe(writer.viewer, entry_id)
    if not takes_a_line(entry):
        raise ValidationError({"note": "A line goes with study, a lesson or work on a project."})
    if entry.voided_by_id:
        raise Refused("already_voided", "This roll has been undone.")
    had_a_line = bool(entry.note)
    writer.save(entry, assign(entry, {"note": " ".join(note.split())}, ("note",)))
    if entry.note and not had_a_line:
        _owe_to_recaps(entry)
    return entry
