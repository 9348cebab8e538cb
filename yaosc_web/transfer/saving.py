"""Saving a checked file's rows under new ids, in many short transactions: SQLite has one writer, and others play."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from django.db import IntegrityError, models
from django.utils import timezone

from campaigns.actions.clearing import UNFINISHED
from campaigns.actions.space import require_disk
from campaigns.actions.transactions import writing
from campaigns.files import Unreadable
from campaigns.models import Campaign, Character, Entry, Part, Skill
from campaigns.models.figures import score_gained
from campaigns.models.log import player_named_in
from campaigns.rules.sheets import skill_key
from yaosc_web.transfer.checking import called, place, typed_rows
from yaosc_web.transfer.layout import FileSection, Row, sections
from yaosc_web.transfer.models import FormerPlayer
from yaosc_web.transfer.scanning import Document

# A transaction ends at so many rows, or so many characters of the file, whichever comes first.
BATCH_ROWS = 500
BATCH_SIZE = 1_000_000


def _instance(model: type[models.Model], row: Row) -> models.Model:
    """An unsaved row, with no id of its own yet. What the file leaves out gets its default."""
    fields = (field for field in model._meta.fields if field is not model._meta.auto_field)
    return model(**{field.attname: row[field.name] for field in fields if field.name in row})


def _refused(model: type[models.Model], where: str, error: IntegrityError) -> Unreadable:
    rules = [rule for rule in model._meta.constraints if isinstance(rule, models.CheckConstraint)]
    broken = [f"breaks the rule “{rule.name.replace('_', ' ')}”" for rule in rules if rule.name in str(error)]
    return Unreadable(f"In {where}: it {broken[0] if broken else 'has something that is there twice'}.")


def still_saving(campaign: Campaign) -> None:
    """Mark the import as alive. Refuses if it has been silent for so long that it was taken to be abandoned."""
    if not Campaign.objects.filter(pk=campaign.pk, version=UNFINISHED).update(created=timezone.now()):
        raise Unreadable("The import was held up for too long, so nothing was saved. Try again.")


class Saver:
    def __init__(self, document: Document, campaign: Campaign, named_entries: set[int]) -> None:
        self.document, self.campaign, self.named_entries = document, campaign, named_entries
        self.ids: dict[type[models.Model], dict[Any, int]] = defaultdict(dict)
        # By section and column, the rows that name what was not saved yet: each one's new id, and what it names.
        self.later: dict[tuple[FileSection, str], list[tuple[int, Any]]] = defaultdict(list)

    def save(self) -> None:
        for section in sections().values():
            self._save_section(section)
        for (section, name), waiting in self.later.items():
            self._fill_in(section, name, waiting)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        require_disk(BATCH_SIZE)
        with writing():
            still_saving(self.campaign)
            yield

    def _in_batches(self, save: Callable[[list[Any]], object], rows: Iterable[models.Model]) -> None:
        waiting = iter(rows)
        while batch := list(islice(waiting, BATCH_ROWS)):
            with self._writing():
                save(batch)

    def _batches(self, section: FileSection) -> Iterator[list[Row]]:
        batch, length = [], 0
        for row, size in typed_rows(self.document, section):
            batch.append(row)
            if len(batch) == BATCH_ROWS or (length := length + size) >= BATCH_SIZE:
                yield batch
                batch, length = [], 0
        if batch:
            yield batch

    def _ready(self, section: FileSection, row: Row, postponed: list[str]) -> Row:
        row = row | {name: [] if name in section.listings else None for name in postponed}
        section.renumber(row, lambda model, name: self.ids[model][name])
        if section.model is Entry:
            row["gain"] = score_gained(row["changes"])
            row["player"] = player_named_in(row["data"])
        elif section.model is Skill:
            row["key"] = skill_key(row["name"])
        return row | dict.fromkeys(section.owners, self.campaign.pk)

    def _save_section(self, section: FileSection) -> None:
        model, done = section.model, 0
        saved_before = list(sections())[: list(sections()).index(model)]
        postponed = [*section.listings, *(name for name, to in section.keys.items() if to not in saved_before)]
        for batch in self._batches(section):
            ready = [self._ready(section, row, postponed) for row in batch]
            pks = [self.campaign.pk] if model is Campaign else self._insert(section, ready, done)
            for row, pk in zip(batch, pks, strict=True):
                if model is not Entry or row["id"] in self.named_entries:
                    self.ids[model][called(section, row)] = pk
                for name in filter(row.get, postponed):
                    self.later[section, name].append((pk, row[name]))
            self._save_people(model, dict(zip(pks, ready, strict=True)))
            done += len(batch)

    def _insert(self, section: FileSection, rows: list[Row], done: int) -> list[int]:
        """Save a batch that follows `done` others of its section, and return its new ids."""
        instances = [_instance(section.model, row) for row in rows]
        try:
            with self._writing():
                return [each.pk for each in section.model._default_manager.bulk_create(instances)]
        except IntegrityError:
            # Again, one by one, to find the row at fault.
            with writing():
                for position, row in enumerate(rows, start=done + 1):
                    try:
                        _instance(section.model, row).save(force_insert=True)
                    except IntegrityError as error:
                        raise _refused(section.model, place(section, position), error) from None
            raise

    def _save_people(self, model: type[models.Model], rows: dict[int, Row]) -> None:
        if model is Entry:
            parts = [
                Part(entry_id=pk, character_id=character, role=role)
                for pk, row in rows.items()
                for character, role in zip(row["cast"], row["roles"] or ["subject"] * len(row["cast"]), strict=True)
            ]
            self._in_batches(Part.objects.bulk_create, parts)
        elif model is Character:
            played = {pk: row["player"] for pk, row in rows.items() if row["player"] and not row["npc"]}
            with writing():
                FormerPlayer.objects.bulk_create(FormerPlayer(character_id=pk, username=played[pk]) for pk in played)

    def _fill_in(self, section: FileSection, name: str, waiting: list[tuple[int, Any]]) -> None:
        """Set a list or a link that had to wait until the rows that it names were saved."""
        link = section.listings.get(name)
        try:
            if link:
                ids, parent, target = self.ids[link.target.related_model], link.parent.attname, link.target.attname
                items = (link.model(**{parent: pk, target: ids[each]}) for pk, named in waiting for each in named)
                self._in_batches(link.model._default_manager.bulk_create, items)
            else:
                ids, column = self.ids[section.keys[name]], section.columns[name].attname
                rows = (section.model(pk=pk, **{column: ids[named]}) for pk, named in waiting)
                self._in_batches(partial(section.model._default_manager.bulk_update, fields=[name]), rows)
        except IntegrityError as error:
            raise _refused(link.model if link else section.model, f"“{section.name}”, “{name}”", error) from None
