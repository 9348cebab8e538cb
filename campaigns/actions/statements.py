"""The INSERTs and UPDATEs of every roll, written only once. Django takes longer to write one than to run it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

M = TypeVar("M", bound=Model)


@cache
def _insert(model: type[Model]) -> tuple[str, list[Any]]:
    quote, fields = connections[DEFAULT_DB_ALIAS].ops.quote_name, model._meta.concrete_fields[1:]
    columns, marks = ", ".join(quote(field.column or "") for field in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks}) RETURNING id", list(fields)


@cache
def _update(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns = ", ".join(f"{quote(field.column)} = %s" for field in fields)
    return f"UPDATE {quote(model._meta.db_table)} SET {columns} WHERE id = %s", fields


def insert(row: M) -> M:
    """As `save` does for a new row."""
    database, (sql, fields) = connections[DEFAULT_DB_ALIAS], _insert(type(row))
    row._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
    with database.cursor() as cursor:
        cursor.execute(sql, [each.get_db_prep_save(each.pre_save(row, add=True), database) for each in fields])
        [[row.pk]] = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(changed: Mapping[M, Collection[str]]) -> None:
    """Save the named fields of each row. An advance changes every character, so like rows go together."""
    database, values = connections[DEFAULT_DB_ALIAS], defaultdict[str, list[list[Any]]](list)
    for row, names in changed.items():
        sql, fields = _update(type(row), tuple(sorted(names)))
        values[sql].append([*(each.get_db_prep_save(getattr(row, each.attname), database) for each in fields), row.pk])
    with database.cursor() as cursor:
        for sql, rows in values.items():
            cursor.executemany(sql, rows) if rows[1:] else cursor.execute(sql, rows[0])
