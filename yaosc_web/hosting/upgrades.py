"""Bringing the database up to this release's tables."""

import filecmp
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from yaosc_web.hosting.backup_folder import BEFORE_UPGRADE, MID_UPGRADE, listed
from yaosc_web.hosting.backups import backup, dated_file, known_migrations
from yaosc_web.hosting.releases import is_whole

# Any number will do, so long as every copy uses the same one.
ADVISORY_LOCK = int.from_bytes(b"yaosc")


@contextmanager
def upgrade_lock() -> Iterator[None]:
    """A lock among all the processes that use this database. It is released if its holder dies."""
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        try:
            # SQLite gives its side files the mode of this one.
            if not file.exists():
                file.touch(mode=0o600)
        except OSError as error:
            raise CommandError(f"Cannot make the database {file}: {error.strerror}.") from error
        with FileLock(f"{file}.lock", mode=0o600):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def upgrade(database: BaseDatabaseWrapper, *, before: Callable[[], None] = lambda: None) -> None:
    """Migrates. `before` runs first, if tables that already exist are about to change."""
    applied = known_migrations(database)
    executor = MigrationExecutor(database)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if applied:
            before()
        call_command("migrate", database=database.alias, interactive=False, verbosity=0, skip_checks=True)


def _save_once(label: str) -> Path:
    """Backs up, unless the last one with this label is the same, as it is when a start keeps failing."""
    last, new = listed(label)[:1], backup(dated_file(label))
    if last and filecmp.cmp(last[0].file, new, shallow=False):
        new.unlink()
        return last[0].file
    return new


def _save_before_upgrade() -> str:
    """Back up the database, and return what to tell the host.

    A half-migrated one is saved under another label, since no release could serve it.
    """
    if is_whole(known_migrations(connections["default"])):
        return f"Upgrading the database. It is saved as it was in {_save_once(BEFORE_UPGRADE)}"
    said = (
        "Upgrading a database that is between two releases, as after an interrupted upgrade. "
        f"It is saved as it stands in {_save_once(MID_UPGRADE)}"
    )
    whole = listed(BEFORE_UPGRADE)
    return f"{said}\nTo go back, restore {whole[0].file}" if whole else said


def upgrade_safely(*, report: Callable[[str], None]) -> None:
    def keep_a_copy() -> None:
        if connection.vendor == "sqlite":
            report(_save_before_upgrade())

    with upgrade_lock():
        # SQLite would open it for reading without a word, and fail at the first roll.
        if connection.vendor == "sqlite" and not os.access(file := connection.settings_dict["NAME"], os.W_OK):
            raise CommandError(f"Cannot write to the database {file}. Make it writable.")
        upgrade(connections["default"], before=keep_a_copy)
