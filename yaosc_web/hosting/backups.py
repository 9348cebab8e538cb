"""Making a backup. It is one SQLite file, whichever database it came from, so any later release can migrate it."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from campaigns.actions.transactions import snapshot
from yaosc_web.hosting.copying import copy_rows, sqlite_file
from yaosc_web.hosting.environment import private_folder

STAMP = "%Y%m%d-%H%M%S-%f"


def dated_file(label: str, folder: Path | None = None) -> Path:
    folder = folder or private_folder(settings.DATA_DIR / "backups")
    return folder / f"{label}-{timezone.now():{STAMP}}.sqlite3"


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A private file that vanishes unless it is moved, so that half a backup never looks like a whole one."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as scratch:
        file = Path(scratch) / "data.sqlite3"
        file.touch(mode=0o600)
        yield file


def put_in_place(file: Path, destination: Path) -> None:
    with file.open("r+b") as opened:
        os.fsync(opened.fileno())
    file.replace(destination)


def copy_sqlite(source: Path, target: Path) -> None:
    """Copy a SQLite database, which may be in use, into one consistent file that includes its write-ahead log."""
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True, timeout=20)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        copy.execute("PRAGMA fullfsync=ON")
        original.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict)


def backup(destination: Path) -> Path:
    if destination.exists():
        raise CommandError(f"{destination} already exists. Choose another name.")
    try:
        with scratch_file(destination.parent) as file:
            if connection.vendor == "sqlite":
                copy_sqlite(Path(connection.settings_dict["NAME"]), file)
            else:
                _copy_postgresql(file)
            put_in_place(file, destination)
    except OSError as error:
        raise CommandError(f"Cannot write {destination}: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise CommandError(f"Cannot back up the database: {error}.") from error
    return destination


def _copy_postgresql(file: Path) -> None:
    source = connections["default"]
    with snapshot(), sqlite_file(file) as target:
        # The file gets the tables that the database has now, which before an upgrade are not this release's.
        applied = known_migrations(source)
        executor = MigrationExecutor(target)
        everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
        state = executor.migrate([], plan=[step for step in everything if (step[0].app_label, step[0].name) in applied])
        copy_rows(state.apps, source=source, target=target)


def known_migrations(database: BaseDatabaseWrapper) -> set[tuple[str, str]]:
    """The migrations applied to a database. Raises `CommandError` if any is from a newer release."""
    loader = MigrationExecutor(database).loader
    if unknown := sorted(loader.applied_migrations.keys() - loader.graph.nodes.keys()):
        raise CommandError(f"This data is from a newer release (it has {'.'.join(unknown[-1])}). Upgrade first.")
    return set(loader.applied_migrations)
