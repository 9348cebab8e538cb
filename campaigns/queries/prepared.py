"""Prepared queries: each is compiled to SQL once. Django takes several times as long to compile one as to run it.

They halve the time of a page, and only `rows.py` and `log.py` use them. Everything else uses the ORM.
"""

from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeVar

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import JSONField, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL

M = TypeVar("M", bound=Model)

# A number or a text, or a list of ids.
Value = int | str | Collection[int]
# A list is sent as JSON. As one parameter, it lets SQLite keep the statement for the next time.
LISTS = {
    "sqlite": "SELECT value FROM json_each(%s)",
    "postgresql": "SELECT unnest(translate(%s, '[]', '{}')::bigint[])",
}


class Placeholder(NamedTuple):
    name: str


class CompiledQuery(NamedTuple):
    sql: str
    params: tuple[Any, ...]
    # For each column that needs them, the functions that turn its values into Python's.
    converters: Any
    model: type[Model]
    names: list[str]


def any_of(ids: Collection[int]) -> RawSQL:
    """A list of ids for an `__in` lookup, as raw SQL. Django would otherwise prepare each of thousands in turn."""
    return RawSQL(",".join(f"{pk:d}" for pk in ids) or "0", ())


def _read_json(text: str | None, *_: object) -> Any:
    """Decode a JSON column. This is several times as quick as Django's converter, and an entry has four."""
    return text and msgspec.json.decode(text)


@lru_cache(maxsize=1024)
def _compile(
    build: Callable[..., QuerySet[Any]], constants: tuple[Any, ...], *placeholders: tuple[str, bool]
) -> CompiledQuery:
    a_list = LISTS[connection.vendor]
    marks = {name: RawSQL("%s" if single else a_list, [Placeholder(name)]) for name, single in placeholders}
    rows = build(*constants, **marks)
    compiler = rows.query.get_compiler(rows.db)
    sql, params = compiler.as_sql()
    converters = compiler.get_converters([column for column, *_ in compiler.select])
    for position, (_, column) in converters.items():
        if isinstance(getattr(column, "target", None), JSONField):
            converters[position] = [_read_json], column
    return CompiledQuery(
        sql, tuple(params), converters, rows.model, [each.attname for each in rows.model._meta.concrete_fields]
    )


def _run(
    build: Callable[..., Any], constants: tuple[Any, ...], values: dict[str, Value]
) -> tuple[CompiledQuery, list[Any]]:
    query = _compile(build, constants, *[(name, isinstance(value, int | str)) for name, value in values.items()])
    values = {name: each if isinstance(each, int | str) else str(list(each)) for name, each in values.items()}
    params: list[Any] = [values[each.name] if isinstance(each, Placeholder) else each for each in query.params]
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(query.sql, params)
        found = cursor.fetchall()
    if query.converters:
        found = list(map(list, found))
    for position, (functions, column) in query.converters.items():
        for convert, row in product(functions, found):
            row[position] = convert(row[position], column, database)
    return query, found


def fetch_values(build: Callable[..., QuerySet[Any, Any]], *constants: Any, **values: Value) -> list[Any]:
    """Run the `values_list` query that `build(*constants, **values)` returns.

    `build` is called once for each set of constants and of names. It gets expressions in place of the values, and must
    depend on nothing else.
    """
    return _run(build, constants, values)[1]


def fetch(build: Callable[..., QuerySet[M]], *constants: Any, **values: Value) -> list[M]:
    """Like `fetch_values`, but for model instances.

    They are built as unpickling does it: `from_db` is five times slower.
    """
    query, found = _run(build, constants, values)
    rows: list[Any] = []
    for columns in found:
        row, state = object.__new__(query.model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        row.__dict__ = dict(zip(query.names, columns, strict=True), _state=state)
        rows.append(row)
    return rows


def _matching(model: type[M], **values: Any) -> QuerySet[M]:
    return model._default_manager.filter(**values).order_by("pk")


def rows_where(model: type[M], **values: Value) -> list[M]:
    """The rows that `filter` would give, in order of id."""
    return fetch(_matching, model, **values) if all(each != [] for each in values.values()) else []
