"""Saving a checked file's rows under new ids, in many short transactions: SQLite has one writer, and others play."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, connection, connections, models, transaction
from django.utils import timezone
from msgspec.json import encode

from campaigns.actions.clearing import UNFINISHED
from campaigns.actions.space import require_disk
from campaigns.actions.transactions import writing
from campaigns.files import Unreadable
from campaigns.models import Campaign, Character, Entry, Part, Skill
from campaigns.models.figures import score_gained
from campaigns.rules.sheets import skill_key
from yaosc_web.transfer.checking import called, place, typed_rows
from yaosc_web.transfer.layout import FileSection, Row, rows_of, sections
from yaosc_web.transfer.models import FormerPlayer
from yaosc_web.transfer.scanning import Document

# A transaction ends at so many rows, or so many characters of the file, whichever comes first.
BATCH_ROWS = 1000
BATCH_SIZE = 1_000_000
# Or at so many that hold only ids.
SMALL_ROWS = 5000
AS_THEY_ARE = (models.IntegerField, models.CharField, models.TextField, models.BooleanField, models.ForeignKey)


class Insert:
    """Plain INSERTs, made ready outside the transaction. Building a model for each row would cost far more."""

    def __init__(self, model: type[models.Model]) -> None:
        self.database, quote = connections["default"], connection.ops.quote_name
        self.fields: list[Any] = [field for field in model._meta.fields if field is not model._meta.auto_field]
        columns, marks = ", ".join(quote(field.column) for field in self.fields), ", ".join(["%s"] * len(self.fields))
        self.statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
        self.adapted = [(at, field) for at, field in enumerate(self.fields) if not isinstance(field, AS_THEY_ARE)]

    def values(self, row: Row) -> list[Any]:
        values = [row[field.name] if field.name in row else field.get_default() for field in self.fields]
        for at, field in self.adapted:
            as_json = isinstance(field, models.JSONField) and values[at] is not None
            values[at] = encode(values[at]).decode() if as_json else field.get_db_prep_save(values[at], self.database)
        return values


def _run(statement: str, values: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)


def _refused(model: type[models.Model], where: str, error: IntegrityError) -> Unreadable:
    rules = [rule for rule in model._meta.constraints if isinstance(rule, models.CheckConstraint)]
    broken = [f"breaks the rule “{rule.name.replace('_', ' ')}”" for rule in rules if rule.name in str(error)]
    return Unreadable(f"In {where}: it {broken[0] if broken else 'has something that is there twice'}.")


def still_saving(campaign: Campaign) -> None:
    """An import that falls silent is taken to have been cut off, and is cleared away."""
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

    def _run_all(self, statement: str, values: Sequence[Sequence[Any]]) -> None:
        for start in range(0, len(values), SMALL_ROWS):
            with self._writing():
                _run(statement, values[start : start + SMALL_ROWS])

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
        elif section.model is Skill:
            row["key"] = skill_key(row["name"])
        return row | dict.fromkeys(section.owners, self.campaign.pk)

    def _save_section(self, section: FileSection) -> None:
        model, insert, newest, done = section.model, Insert(section.model), 0, 0
        saved_before = list(sections())[: list(sections()).index(model)]
        postponed = [*section.listings, *(name for name, to in section.keys.items() if to not in saved_before)]
        for batch in self._batches(section):
            ready = [self._ready(section, row, postponed) for row in batch]
            if model is Campaign:
                pks = [self.campaign.pk]
            else:
                self._insert(section, insert.statement, [insert.values(row) for row in ready], done)
                saved = rows_of(model, self.campaign.pk).filter(pk__gt=newest).values_list("pk", flat=True)
                pks = list(saved) if model._meta.auto_field else [row[model._meta.pk.name] for row in ready]
            for row, pk in zip(batch, pks, strict=True):
                if model is not Entry or row["id"] in self.named_entries:
                    self.ids[model][called(section, row)] = pk
                for name in filter(row.get, postponed):
                    self.later[section, name].append((pk, row[name]))
            self._save_people(model, dict(zip(pks, ready, strict=True)))
            newest, done = pks[-1], done + len(batch)

    def _insert(self, section: FileSection, statement: str, values: list[list[Any]], done: int) -> None:
        try:
            with self._writing():
                _run(statement, values)
        except IntegrityError:
            # Again, one by one, to find the row at fault.
            with writing():
                for position, one in enumerate(values, start=done + 1):
                    try:
                        with transaction.atomic():
                            _run(statement, [one])
                    except IntegrityError as error:
                        raise _refused(section.model, place(section, position), error) from None

    def _save_people(self, model: type[models.Model], rows: dict[int, Row]) -> None:
        if model is Entry:
            parts = [
                (pk, character, role)
                for pk, row in rows.items()
                for character, role in zip(row["cast"], row["roles"] or ["subject"] * len(row["cast"]), strict=True)
            ]
            self._run_all(Insert(Part).statement, parts)
        elif model is Character:
            played = {pk: row["player"] for pk, row in rows.items() if row["player"] and not row["npc"]}
            with writing():
                FormerPlayer.objects.bulk_create(FormerPlayer(character_id=pk, username=played[pk]) for pk in played)

    def _fill_in(self, section: FileSection, name: str, waiting: list[tuple[int, Any]]) -> None:
        quote, meta = connection.ops.quote_name, section.model._meta
        if link := section.listings.get(name):
            insert, ids = Insert(link.model), self.ids[link.target.related_model]
            rows = ({link.parent.name: pk, link.target.name: ids[each]} for pk, items in waiting for each in items)
            statement, values = insert.statement, [insert.values(row) for row in rows]
        else:
            column, key = quote(str(section.columns[name].column)), quote(str(meta.pk.column))
            statement = f"UPDATE {quote(meta.db_table)} SET {column} = %s WHERE {key} = %s"
            values = [[self.ids[section.keys[name]][named], pk] for pk, named in waiting]
        try:
            self._run_all(statement, values)
        except IntegrityError as error:
            raise _refused(link.model if link else section.model, f"“{section.name}”, “{name}”", error) from None
