"""What deleting a row would take with it, worked out from the models' own foreign keys and figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet
from django.db.models.deletion import Collector

from campaigns.models import Character, Entry, Part, Work
from campaigns.models.fields import Link
from campaigns.models.figures import Change, figures
from campaigns.queries.characters import names_of, work_row
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import BATCH, with_casts
from campaigns.queries.viewer import Viewer
from campaigns.rules.refusals import Refused
from campaigns.rules.words import and_list, some_names

# How a roll is related to a row of each of these models.
ROLLS_BY_MODEL = {"character": "parts__character", "project": "project"}


def links_of(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.fields if field.related_model]


def batches(ids: Iterable[int]) -> Iterator[list[int]]:
    ids = sorted(ids)
    return (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))


def title_of(row: Any) -> str:
    return row.name if isinstance(row, Character) else f"“{row.title}”"


def _rolls(wanted: bool) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.is_roll == wanted]


def in_use(viewer: Viewer, row: Model) -> Refused | None:
    """The refusal to delete a row that a roll refers to, or None. An undone roll counts, since it stays in the log."""
    viewer.require_gm()
    # There is no filter by campaign: with one, SQLite would scan all of the campaign's rolls.
    rolls = Entry.objects.filter(kind__in=_rolls(True))
    naming = [rolls.filter(**{link.name: row}) for link in links_of(Entry) if link.related_model is type(row)]
    if isinstance(row, Character):
        naming.append(rolls.filter(parts__character=row))
    if not any(each.exists() for each in naming):
        return None
    instead = "Retire them" if isinstance(row, Character) else "Archive it"
    return Refused("in_use", f"A roll names {title_of(row)}, and even a voided roll is kept. {instead} instead.")


class _EveryRow(Collector):
    def can_fast_delete(self, objs: Any, from_field: Any = None) -> bool:
        return False


class Deletion:
    """A plan for deleting a row: what goes with it, and how the log must change. Making the plan writes nothing.

    `going` holds ids by model, `dropped` the ids of entries to delete, and `kept` entries as they are to be saved.
    """

    def __init__(self, viewer: Viewer, row: Model) -> None:
        if refusal := in_use(viewer, row):
            raise refusal
        self.viewer, self.row = viewer, row
        collector = _EveryRow(DEFAULT_DB_ALIAS)
        collector.collect([row])
        self.going: dict[type[Model], set[int]] = defaultdict(set)
        for model, each in collector.instances_with_model():
            self.going[model].add(each.pk)
        # Entries that lose a link, or a role that their words rely on.
        self.about = self.going.pop(Entry, set())
        self.kept: list[Entry] = []
        self.dropped: set[int] = set()
        self._sort(self._entries_touched())
        # The standing work that it ends.
        self.work = [
            work
            for work in (work_row(viewer, each) for each in viewer.rows.all(Character))
            if work.is_set
            and work.character_id not in self.going[Character]
            and any(getattr(work, link.attname) in self.going[link.related_model] for link in links_of(Work))
        ]

    def _entries_touched(self) -> list[Entry]:
        """The entries that are about a row that goes, or that changed one, and those that voided them. Oldest first."""
        ids = set(self.about)
        for batch in batches(self.going[Part]):
            ids.update(Part.objects.filter(pk__in=batch).values_list("entry", flat=True))
        for candidates in (self._log().filter(kind__in=_rolls(False)), *self._related_rolls()):
            for pk, changes in candidates.values_list("pk", "changes").iterator():
                if any(self._names_what_goes(Change(*change)) for change in changes):
                    ids.add(pk)
        entries = Entry.objects.in_bulk(ids)
        voids = {entry.voided_by_id for entry in entries.values() if entry.voided_by_id}
        entries |= Entry.objects.in_bulk(voids - entries.keys())
        return [entries[pk] for pk in sorted(entries)]

    def _log(self) -> QuerySet[Entry]:
        return Entry.objects.filter(campaign=self.viewer.campaign)

    def _related_rolls(self) -> Iterator[QuerySet[Entry]]:
        """The rolls that share a character or a project with a row that goes, as a teacher's lessons do with an offer.

        No other roll can have changed such a row, so the bulk of a long log is not read.
        """
        for model in {figure.model for figure in figures().values()}:
            for link in links_of(model):
                if path := ROLLS_BY_MODEL.get(link.related_model._meta.model_name):
                    for batch in batches(self.going[model]):
                        related = model._default_manager.filter(pk__in=batch).values(link.name)
                        yield Entry.objects.filter(kind__in=_rolls(True), **{f"{path}__in": related})

    def _names_what_goes(self, change: Change) -> bool:
        figure = figures()[change.figure]
        if figure.names and self.going[figure.names] & {change.before, change.after}:
            return True
        return change.row in self.going[figure.model]

    def _changes_left(self, entry: Entry) -> Iterator[list[Any]]:
        for change in map(Change._make, entry.changes):
            figure, values = figures()[change.figure], [change.before, change.after]
            if figure.names:
                values = [None if value in self.going[figure.names] else value for value in values]
            if change.row not in self.going[figure.model] and values[0] != values[1]:
                yield [change.figure, change.row, *values]

    def _sort(self, oldest_first: list[Entry]) -> None:
        """Sort the entries into `kept` and `dropped`.

        One is kept if it changed something that stays, is still about someone, or undid an entry that is kept.
        """
        gone = self.going[Character]
        for entry in with_casts(oldest_first):
            entry.changes = list(self._changes_left(entry))
            cast = {role: [pk for pk in ids if pk not in gone] for role, ids in entry.cast.items()}
            if any(len(cast.get(role, ())) < least for role, (least, _) in KINDS[entry.kind].roles.items()):
                self.about.add(entry.pk)
            nobody_left = bool(cast) and not any(cast.values())
            tells = self.voided_by(entry) if entry.kind == "void" else not (entry.pk in self.about or nobody_left)
            if entry.changes or tells:
                self.kept.append(entry)
            else:
                self.dropped.add(entry.pk)

    def voided_by(self, entry: Entry) -> list[str]:
        """The kinds of the kept entries that this entry undid, oldest first."""
        voided = self._log().filter(voided_by=entry).values_list("pk", "kind") if entry.kind == "void" else ()
        return [kind for pk, kind in sorted(voided) if pk not in self.dropped]

    def closing(self) -> Iterator[tuple[Model, str, str]]:
        """The rows whose list would become empty, and so open them to everyone, such as a text with one holder.

        Each comes with the boolean field to turn on instead, and the word for that state.
        """
        for link in [model for model, ids in self.going.items() if ids and issubclass(model, Link)]:
            if link.IF_EMPTIED:
                [owner] = [each for each in links_of(link) if each.attname != link.TARGET]
                for parent in self.viewer.rows.all(owner.related_model):
                    items = {each.pk for each in self.viewer.rows.under(parent, link)}
                    stays = parent.pk not in self.going[type(parent)]
                    if stays and items and items <= self.going[link] and not getattr(parent, link.IF_EMPTIED[0]):
                        yield parent, *link.IF_EMPTIED

    def effects(self) -> list[str]:
        """Sentences that say what else the deletion does. They count the rows of each model that has a `CALLED`."""
        counted = [(getattr(model, "CALLED", None), len(ids)) for model, ids in self.going.items()]
        counted.append((("entry in the log", "entries in the log"), len(self.dropped)))
        things = [f"{number:,} {called[number > 1]}" for called, number in counted if called and number]
        effects = [f"Also deleted: {and_list(things)}."] if things else []
        if workers := names_of(self.viewer, [work.character_id for work in self.work]):
            effects.append(f"It ends the standing work of {some_names(workers)}.")
        return effects + [
            f"{title_of(row)} was for {title_of(self.row)} alone, so it becomes {state}."
            for row, _, state in self.closing()
        ]
