"""Noting the amounts that are now read differently, and agreeing to their new reading."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError

from campaigns.actions.writer import Writer
from campaigns.rules.former_amounts import Spelling, present_reading, reads_differently
from research.models import Rereading
from research.queries.rereadings import find_rereading, reread, spelling_of


def note_rereadings(writer: Writer, spellings: Iterable[Spelling]) -> None:
    """Put amounts that come from elsewhere under Needs you, if they are now read differently."""
    for use, written in sorted(set(spellings) - reread(writer.viewer)):
        if reads_differently(use, written):
            writer.save(Rereading(campaign=writer.campaign, use=use, written=written))


def accept_rereading(writer: Writer, *, rereading_id: int) -> None:
    """Take an amount off Needs you. A reward that is no longer read at all has to be rewritten instead."""
    rereading = find_rereading(writer.viewer, rereading_id)
    if not present_reading(*spelling_of(rereading)):
        raise ValidationError(f"“{rereading.written}” is not read as an amount, so rewrite it where it is used.")
    writer.delete(rereading)
