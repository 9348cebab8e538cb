"""Copying every row from one database to another, whatever the models and whichever the two engines."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import AutoField, Model
from django.db.utils import ConnectionHandler

from yaosc_web.hosting.environment import SQLITE

BATCH = 1000


@contextmanager
def sqlite_file(file: Path) -> Iterator[BaseDatabaseWrapper]:
    """A scratch SQLite file as a second database, for as long as the block lasts."""
    config = {"ENGINE": SQLITE, "NAME": str(file), "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    database = connections["file"] = ConnectionHandler({"default": {}, "file": config})["file"]
    try:
        yield database
    finally:
        database.close()
        del connections["file"]


def data_models(apps: Apps) -> list[type[Model]]:
    """The models that a backup holds: all but `hosting`'s, whose counters go stale and whose key must not be copied."""
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.app_label != "hosting"
    ]


def copy_rows(apps: Apps, *, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replaces the target's rows in one transaction. Ids are kept, since the log refers to rows by id."""
    models = data_models(apps)
    with transaction.atomic(using=target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        # Foreign keys are checked at the commit, so the order of tables does not matter.
        for model in models:
            _copy_table(model, source, target)
            if isinstance(model._meta.pk, AutoField):
                _set_last_id(model, target, _last_id(model, source))


def _copy_table(model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    # Plain INSERTs, because saving a model would stamp new times on it.
    fields = [field for field in model._meta.local_fields if field.column and not field.generated]
    quote = target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    table = model._base_manager.using(source.alias).order_by("pk")
    rows = table.values_list(*(field.attname for field in fields)).iterator(BATCH)
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(
                insert,
                [[field.get_db_prep_save(v, target) for field, v in zip(fields, row, strict=True)] for row in batch],
            )


def _last_id(model: type[Model], database: BaseDatabaseWrapper) -> int:
    """The highest id ever given out. The log may name a deleted row, so its id must never go to another."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _id_column(model, database))
        given = cursor.fetchone()[0]
    highest = model._base_manager.using(database.alias).order_by("-pk").values_list("pk", flat=True).first()
    return max(given or 0, highest or 0)


def _set_last_id(model: type[Model], database: BaseDatabaseWrapper, last: int) -> None:
    # Never lowered: PostgreSQL does not take back a sequence's change when a transaction fails.
    last = max(last, _last_id(model, database))
    if not last:
        return
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [model._meta.db_table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_id_column(model, database), last])


def _id_column(model: type[Model], database: BaseDatabaseWrapper) -> list[str]:
    return [database.ops.quote_name(model._meta.db_table), str(model._meta.pk.column)]
