"""A player's line about what their character did in a roll."""

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.input import assign
from campaigns.actions.writer import Writer
from campaigns.models import Entry
from campaigns.queries.log import find_entry, is_own, takes_a_line
from campaigns.queries.viewer import Viewer
from campaigns.rules.refusals import Refused

LONGEST_LINE = 280


def roll_to_describe(viewer: Viewer, entry_id: int) -> Entry:
    entry = find_entry(viewer, entry_id)
    if not viewer.is_gm and not is_own(viewer, entry):
        raise PermissionDenied("Only the player whose roll this is, or a GM, can add a line to it.")
    return entry


def describe_roll(writer: Writer, *, entry_id: int, note: str) -> Entry:
    """Set the note on a roll's entry. A note is not a figure, so it can be edited and undo leaves it alone."""
    entry = roll_to_describe(writer.viewer, entry_id)
    if not takes_a_line(entry):
        raise ValidationError({"note": "A line goes with study, a lesson or work on a project."})
    if entry.voided_by_id:
        raise Refused("already_voided", "This roll has been undone.")
    writer.save(entry, assign(entry, {"note": " ".join(note.split())}, ("note",)))
    return entry
