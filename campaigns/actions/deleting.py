"""Deleting a text, a project or a character that no roll names, and its traces in the log."""

from collections.abc import Sequence

import msgspec
from django.apps import apps
from django.db.models import DO_NOTHING, Model

from campaigns.actions.work import end_deleted_work
from campaigns.actions.writer import Writer
from campaigns.entries.tidying import Deleted, LeftBehind
from campaigns.entries.undo import Voided
from campaigns.models import Entry, Part
from campaigns.queries.deleting import Deletion, batches, links_of, title_of
from campaigns.queries.kinds import KINDS


def _rewrite(deletion: Deletion, entry: Entry, what: str) -> None:
    """Take what is being deleted out of an entry that must stay in the log.

    An entry's links decide who sees it, so one that loses a link becomes visible to GMs only.
    """
    about = entry.pk in deletion.about
    if about:
        entry.gm_only = True
        for link in links_of(Entry):
            if getattr(entry, link.attname) in deletion.going[link.related_model]:
                setattr(entry, link.attname, None)
    if voided := deletion.voided_by(entry):
        entry.data = msgspec.to_builtins(Voided(voided[0], len(voided) - 1))
    elif about and KINDS[entry.kind].outlives_links:
        entry.skill_id = None
    elif about:
        entry.kind, entry.data = LeftBehind.name, msgspec.to_builtins(LeftBehind(what))
        Part.objects.filter(entry=entry).delete()
    entry.save()


def _drop_entries(ids: set[int]) -> None:
    """Delete entries and the rows that refer to them. Those foreign keys are DO_NOTHING, so nothing cascades."""
    links = [link for model in apps.get_models() if model is not Entry for link in links_of(model)]
    links = [link for link in links if link.related_model is Entry and link.remote_field.on_delete is DO_NOTHING]
    for batch in batches(ids):
        for link in links:
            link.model._default_manager.filter(**{f"{link.name}__in": batch}).delete()
        Entry.objects.filter(cause__in=batch).update(cause=None)
        Entry.objects.filter(pk__in=batch).delete()


def delete_unused(writer: Writer, row: Model, also: Sequence[str] = ()) -> Entry:
    """Delete a row that no roll refers to, and log that. `also` lists further effects to mention in the entry."""
    deletion = Deletion(writer.viewer, row)
    record = Deleted(f"the {row._meta.verbose_name} {title_of(row)}", [*deletion.effects(), *also])
    for parent, switch, _ in list(deletion.closing()):
        setattr(parent, switch, True)
        writer.save(parent, [switch])
    for entry in deletion.kept:
        _rewrite(deletion, entry, record.what)
    _drop_entries(deletion.dropped)
    writer.delete(row)
    for work in deletion.work:
        end_deleted_work(writer, work)
    return writer.log(record)
