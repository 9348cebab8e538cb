"""The WAL-reset bug needs a write to overlap a checkpoint. These show that the two never meet."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.db.backends.signals import connection_created

from yaosc_web.hosting.checkpoints import checkpoint

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has this log."),
]


def pragma(name):
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {name}").fetchone()[0]


def test_a_commit_asks_the_drive_to_empty_its_cache():
    assert pragma("fullfsync") == 1


def test_no_commit_checkpoints_by_itself_however_large():
    file = Path(connection.settings_dict["NAME"])
    checkpoint()
    before = file.stat().st_size
    session = SessionStore()
    session.create()
    with connection.cursor() as cursor:
        # SQLite's own habit is to checkpoint after 1,000 pages.
        size = before + 1100 * pragma("page_size")
        cursor.execute("UPDATE django_session SET session_data = hex(zeroblob(%s))", [size // 2])
    assert file.stat().st_size == before
    checkpoint()
    assert file.stat().st_size > size


def test_no_other_connection_can_write_during_a_checkpoint():
    outcomes = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
                try:
                    other.execute("DELETE FROM django_session")
                    outcomes.append("written")
                except sqlite3.OperationalError as error:
                    outcomes.append(error.sqlite_errorname)

    def watch(connection, **_):
        connection.connection.set_trace_callback(try_to_write)

    connection.ensure_connection()
    connection_created.connect(watch)
    try:
        checkpoint()
    finally:
        connection_created.disconnect(watch)
    assert outcomes == ["SQLITE_BUSY"]
