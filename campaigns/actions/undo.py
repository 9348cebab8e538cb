"""Voiding: the inverse of an entry's recorded changes, whatever kind it is."""

from collections.abc import Collection, Sequence
from itertools import islice

from django.core.exceptions import ValidationError

from campaigns.actions.table import Table
from campaigns.models import Character, Entry
from campaigns.models.fields import LONGEST_NOTE
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import find_entry, resting_on
from campaigns.queries.undo import restored_figures
from campaigns.rules.refusals import Refused

BATCH = 500


def void_entry(
    table: Table, *, entry_id: int, reason: str = "", cascade: bool = False, shown: Collection[int] | None = None
) -> Entry:
    """`shown` is the later entries that the GM was shown. With it, a cascade takes back those and no others."""
    entry = find_entry(table.viewer, entry_id)
    table.viewer.require_gm()
    if len(reason) > LONGEST_NOTE:
        raise ValidationError({"reason": f"Keep it to {LONGEST_NOTE:,} characters."})
    if entry.voided_by_id:
        raise Refused("already_voided", "This entry has been voided already.")
    if not KINDS[entry.kind].voidable:
        raise ValidationError({"entry": "This kind of entry is a record only, and cannot be voided."})
    later = resting_on(table.viewer, entry)
    later_ids = [each.pk for each in later]
    if later and not cascade:
        detail = "Later entries rest on this one. Void them first, or void them with it."
        raise Refused("not_latest", detail, later=later_ids)
    if shown is not None and set(later_ids) - set(shown):
        detail = "More has happened since you looked. Look over the list again before voiding."
        raise Refused("not_latest", detail, later=later_ids)

    _take_back(table, [*later, entry])
    cast = table.rows.some(Character, entry.cast)
    void = table.log(
        "void",
        note=reason,
        cast=cast,
        gm_only=entry.gm_only or (entry.kind == "edit" and cast[0].npc),
        data={"kind": entry.kind, "later": len(later)},
        **{name: getattr(entry, name) for name in ("character_id", "text_id", "project_id", "roadblock_id")},
    )
    waiting = iter([*later_ids, entry.pk])
    while batch := list(islice(waiting, BATCH)):
        Entry.objects.filter(pk__in=batch).update(voided_by=void)
    return void


def _take_back(table: Table, newest_first: Sequence[Entry]) -> None:
    for (row, field), value in restored_figures(table.viewer, newest_first).items():
        table.set(row, field, value)
        if isinstance(row, Character) and row.downtime < 0:
            detail = f"{row.name} has already spent some of this downtime. Void what they spent it on first."
            raise Refused("no_downtime", detail)
