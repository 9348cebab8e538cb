"""Undo: reversing the changes that an entry recorded, whatever its kind. An entry that is undone is "voided"."""

from collections.abc import Callable, Sequence
from itertools import islice

from django.core.exceptions import ValidationError

from campaigns.actions.writer import Writer
from campaigns.entries.undo import Voided
from campaigns.models import Entry
from campaigns.queries.kinds import KINDS, in_role, subject
from campaigns.queries.log import find_entry, resting_on
from campaigns.queries.undo import out_of_range, restored_figures, restored_settings
from campaigns.rules.refusals import Refused
from campaigns.rules.sizes import LONGEST_NOTE

BATCH = 500
# Hooks that are called after an undo, with the entries that it took back, newest first.
AFTER_UNDO: list[Callable[[Writer, Sequence[Entry]], None]] = []


def void_entry(
    writer: Writer, *, entry_id: int, reason: str = "", cascade: bool = False, shown: int | None = None
) -> Entry:
    """Undo an entry and, with `cascade`, the later entries that depend on it.

    `shown` is the newest of those that the GM was shown. If there is now a newer one, the undo is refused.
    """
    entry = find_entry(writer.viewer, entry_id)
    writer.viewer.require_gm()
    if len(reason) > LONGEST_NOTE:
        raise ValidationError({"reason": f"Keep it to {LONGEST_NOTE:,} characters."})
    if entry.voided_by_id:
        raise Refused("already_voided", "This entry has been voided already.")
    if not KINDS[entry.kind].voidable or KINDS[entry.kind].follows:
        raise ValidationError({"entry": "This kind of entry is a record only, and cannot be voided."})
    later = resting_on(writer.viewer, entry)
    later_ids = [each.pk for each in later]
    if not cascade and not all(KINDS[each.kind].follows for each in later):
        detail = "Later entries rest on this one. Void them first, or void them with it."
        raise Refused("not_latest", detail, later=later_ids)
    if shown is not None and max(later_ids, default=0) > shown:
        detail = "More has happened since you looked. Look over the list again before voiding."
        raise Refused("not_latest", detail, later=later_ids)
    if refusal := out_of_range(writer.viewer, [*later, entry]):
        raise refusal

    for (row, figure), value in restored_figures(writer.viewer, [*later, entry]).items():
        writer.set(row, figure.attribute, value)
    character = subject(writer.viewer, entry) if entry.character_id else None
    void = writer.log(
        Voided(entry.kind, len(later)),
        note=reason,
        character=character,
        cast={role: in_role(writer.viewer, entry, role) for role in entry.cast},
        gm_only=entry.gm_only
        or KINDS[entry.kind].private
        or KINDS[entry.kind].in_parts
        or bool(KINDS[entry.kind].shows_sheet and character and character.npc),
        **{name: getattr(entry, name) for name in ("text_id", "project_id", "roadblock_id")},
    )
    waiting = iter([*later_ids, entry.pk])
    while batch := list(islice(waiting, BATCH)):
        Entry.objects.filter(pk__in=batch).update(voided_by=void)
    for (changed, name), value in restored_settings(writer.viewer, [*later, entry]).items():
        setattr(changed, name, value)
        writer.save(changed, [name])
    for follow_up in AFTER_UNDO:
        follow_up(writer, [*later, entry])
    return void
