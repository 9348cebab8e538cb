"""Doing a long action on a private copy of its campaign, and then saving the difference in one short transaction.

SQLite has one writer for all campaigns, but writing to a connection's temporary tables takes no lock. Such a table
hides the real one of the same name, so the action runs as it is, and reads what it has written.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.db.models import Model

from campaigns.models import Campaign
from campaigns.queries.belongings import belonging_to, parents

# New rows get their real ids, since the log names them. So many are set aside in each table, and the rest given back.
IDS_SET_ASIDE = 10_000_000


def _run(sql: str, *values: Any) -> list[Any]:
    with connection.wrap_database_errors:
        return connection.connection.execute(sql, values).fetchall()


def _only_the_copy(action: int, table: str | None, column: str | None, schema: str | None, trigger: str | None) -> int:
    """A write to any other table would take the lock, and be kept even if the rehearsal were not."""
    writes = action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
    # A connection's first `json_each` declares its columns, which SQLite reports as a change to its schema.
    return sqlite3.SQLITE_DENY if writes and schema == "main" and table != "sqlite_master" else sqlite3.SQLITE_OK


class Rehearsal:
    def __init__(self, campaign_id: int, source_id: int) -> None:
        """Make it in a transaction, with foreign keys off, and close the connection when done with it."""
        self.campaign_id, self.source_id, self.statements = campaign_id, source_id, list[str]()
        self.version = self._version()
        models: list[type[Model]] = [Campaign, *parents()]
        self.models = {model._meta.db_table: model for model in models}
        last_ids = dict(_run("SELECT name, seq FROM main.sqlite_sequence"))
        self.last_ids = {table: last_ids.get(table, 0) for table in self.models}
        for table, last in self.last_ids.items():
            self._set_last_id("main", table, last + IDS_SET_ASIDE)

    def _version(self) -> list[Any]:
        return _run(f"SELECT version FROM {Campaign._meta.db_table} WHERE id = ?", self.campaign_id)

    def _set_last_id(self, schema: str, table: str, last: int) -> None:
        _run(f"DELETE FROM {schema}.sqlite_sequence WHERE name = ?", table)
        _run(f"INSERT INTO {schema}.sqlite_sequence VALUES (?, ?)", table, last)

    @contextmanager
    def on_a_copy(self) -> Iterator[None]:
        database: Any = connection
        database.transaction_mode = "DEFERRED"
        try:
            with transaction.atomic():
                _run("CREATE TEMP TABLE touched (name, id, PRIMARY KEY (name, id)) WITHOUT ROWID")
                for table, model in self.models.items():
                    self._copy(table, model)
                connection.connection.set_authorizer(_only_the_copy)
                yield
                self._check_keys()
                for table, model in self.models.items():
                    self._note_difference(table, model)
                    _run(f"DROP TABLE temp.{table}")
        finally:
            connection.connection.set_authorizer(None)
            database.transaction_mode = "IMMEDIATE"

    def _copy(self, table: str, model: type[Model]) -> None:
        schema = "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND sql NOT NULL ORDER BY type = 'index'"
        definition, *indexes = (sql for [sql] in _run(schema, table))
        _run(definition.replace("TABLE", "TEMP TABLE", 1))
        key = parents().get(model)
        ours = f"{key.column} IN (SELECT id FROM temp.{key.related_model._meta.db_table})" if key else "id IN (?, ?)"
        ids = [] if key else [self.campaign_id, self.source_id]
        _run(f"INSERT INTO temp.{table} SELECT * FROM main.{table} WHERE {ours}", *ids)
        self._set_last_id("temp", table, self.last_ids[table])
        for index in indexes:
            _run(index.replace("INDEX ", "INDEX temp.", 1))
        for event in ("UPDATE", "DELETE"):
            note = f"INSERT OR IGNORE INTO touched VALUES ('{table}', old.id)"
            _run(f"CREATE TEMP TRIGGER {event}_{table} AFTER {event} ON temp.{table} BEGIN {note}; END")

    def _check_keys(self) -> None:
        """All but those to users, which a temporary table cannot see. A member who goes spoils the rehearsal."""
        for table, _, parent, _ in connection.connection.execute("PRAGMA temp.foreign_key_check"):
            if parent in self.models:
                raise IntegrityError(f"A row of {table} names none of {parent}.")

    def _note_difference(self, table: str, model: type[Model]) -> None:
        """Only what changed is written. That spares indexes, and what an outbox has written meanwhile to that row."""
        last, touched = self.last_ids[table], f"SELECT id FROM touched WHERE name = '{table}'"
        _run(f"CREATE TEMP TABLE new_{table} AS SELECT * FROM temp.{table} WHERE id > {last} OR id IN ({touched})")
        _run(f"CREATE TEMP TABLE old_{table} AS SELECT * FROM main.{table} WHERE id <= {last} AND id IN ({touched})")
        for age in ("old", "new"):
            _run(f"CREATE INDEX temp.{age}_ids_{table} ON {age}_{table} (id)")
        both = f"new_{table} new JOIN old_{table} old USING (id)"
        columns = [f'"{field.column}"' for field in model._meta.fields]
        differs = ", ".join(f"MAX(new.{column} IS NOT old.{column})" for column in columns)
        [flags] = _run(f"SELECT {differs} FROM {both}")
        gone = f"{touched} AND id <= {last} EXCEPT SELECT id FROM new_{table}"
        if _run(f"{gone} LIMIT 1"):
            self.statements.append(f"DELETE FROM {table} WHERE id IN ({gone})")
        if changed := [column for column, flag in zip(columns, flags, strict=True) if flag]:
            cells = ", ".join(f"CASE WHEN new.{x} IS old.{x} THEN {table}.{x} ELSE new.{x} END" for x in changed)
            names, values = ", ".join(changed), f"SELECT {cells} FROM {both} WHERE new.id = {table}.id"
            self.statements.append(f"UPDATE {table} SET ({names}) = ({values}) WHERE id IN ({touched})")
        if _run(f"SELECT 1 FROM new_{table} WHERE id > {last} LIMIT 1"):
            self.statements.append(f"INSERT INTO {table} SELECT * FROM new_{table} WHERE id > {last}")

    def is_current(self) -> bool:
        """Whether the campaign is still as it was copied. A phone that starts to follow it raises no version."""
        present = dict(_run("SELECT name, seq FROM main.sqlite_sequence"))
        return self._version() == self.version and not any(
            belonging_to(self.campaign_id, self.models[table]).filter(pk__gt=last).exists()
            for table, last in self.last_ids.items()
            if present[table] != last + IDS_SET_ASIDE
        )

    def save(self) -> None:
        for statement in self.statements:
            _run(statement)

    def give_back_ids(self) -> None:
        """In each table where nobody has taken a later one."""
        present = dict(_run("SELECT name, seq FROM main.sqlite_sequence"))
        for table, last in self.last_ids.items():
            if present[table] == last + IDS_SET_ASIDE:
                [[highest]] = _run(f"SELECT MAX(id) FROM {table}")
                self._set_last_id("main", table, max(last, highest or 0))
