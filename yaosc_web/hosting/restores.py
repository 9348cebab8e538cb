"""Putting a backup in place of the present data, which is saved first."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError
from django.db import DatabaseError, connection, connections, transaction

from yaosc_web.hosting.backup_folder import BEFORE_RESTORE
from yaosc_web.hosting.backups import backup, copy_sqlite, dated_file, known_migrations, put_in_place, scratch_file
from yaosc_web.hosting.copying import copy_rows, data_models, sqlite_file
from yaosc_web.hosting.upgrades import upgrade, upgrade_lock

NEEDS_CONSENT = "The database already holds data. To replace it, add --replace: it is saved in the data folder first."
IN_USE = "The database is in use. Stop the server, then restore. Nothing was changed."


def restore(source: Path, *, replace: bool) -> Path | None:
    """Restore a backup, and return where the present data was saved, if there was any. The backup is only read."""
    live = Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None
    with scratch_file(live.parent if live else settings.DATA_DIR) as file:
        _check_and_upgrade(source, file)
        with upgrade_lock():
            return _replace_sqlite(live, file, replace) if live else _replace_postgresql(file, replace)


def _waiting_file() -> Path:
    return settings.DATA_DIR / "restore-at-restart.sqlite3"


def restore_at_restart(source: Path, *, replace: bool) -> Path:
    """Checks a backup and leaves a copy for `finish_restore`. It is for a shell that stops with the server."""
    with scratch_file(settings.DATA_DIR) as file:
        _check_and_upgrade(source, file)
        if not replace and _holds_data():
            raise CommandError(NEEDS_CONSENT)
        put_in_place(file, _waiting_file())
    return _waiting_file()


def finish_restore(*, report: Callable[[str], None]) -> None:
    """Restores the backup that waits for this start, if there is one."""
    if _waiting_file().exists():
        saved = restore(_waiting_file(), replace=True)
        _waiting_file().unlink()
        report("Restored the backup." + (f" What was there before is saved in {saved}" if saved else ""))


def _check_and_upgrade(source: Path, file: Path) -> None:
    if not source.is_file():
        raise CommandError(f"There is no file at {source}.")
    try:
        copy_sqlite(source, file)
        with sqlite_file(file) as database:
            if ("hosting", "0001_initial") not in known_migrations(database):
                raise CommandError(f"{source} is not a backup of YAOSC Downtime. Nothing was changed.")
            upgrade(database)
            database.check_constraints()
    except (sqlite3.Error, DatabaseError) as error:
        raise CommandError(f"{source} is damaged, or is not a backup ({error}). Nothing was changed.") from error


def _holds_data() -> bool:
    users = get_user_model()
    return users._meta.db_table in connection.introspection.table_names() and users.objects.exists()


def _replace_sqlite(live: Path, file: Path, replace: bool) -> Path | None:
    try:
        holds_data = _holds_data()
    except DatabaseError:
        holds_data = True  # A damaged database is the usual reason to restore, and may yet be mended.
    connection.close()
    if holds_data and not replace:
        raise CommandError(NEEDS_CONSENT)
    _refuse_if_open(live)
    saved = dated_file(BEFORE_RESTORE) if holds_data else None
    for side in ("", "-wal", "-shm"):
        part = Path(f"{live}{side}")
        if saved and part.exists():
            shutil.move(part, f"{saved}{side}")
        part.unlink(missing_ok=True)
    put_in_place(file, live)
    return saved


def _refuse_if_open(live: Path) -> None:
    """Refuse if a server has the SQLite file open, even an idle one.

    It would go on writing to the file that was moved.
    """
    try:
        with closing(sqlite3.connect(live, timeout=1)) as database:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise CommandError(IN_USE) from error


def _refuse_if_connected() -> None:
    """Refuse if a server is connected to PostgreSQL, even an idle one.

    One that starts later waits for the upgrade lock.
    """
    with connection.cursor() as cursor:
        # PostgreSQL's own workers have no user.
        cursor.execute(
            "SELECT DISTINCT usename FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL"
        )
        if roles := [name for (name,) in cursor.fetchall()]:
            raise CommandError(f"{IN_USE} Still connected: {', '.join(roles)}.")


def _replace_postgresql(file: Path, replace: bool) -> Path | None:
    if _holds_data() and not replace:
        raise CommandError(NEEDS_CONSENT)
    _refuse_if_connected()
    target = connections["default"]
    upgrade(target)
    with transaction.atomic():
        # Locked before it is saved, so that a roll made meanwhile cannot fall between the two.
        tables = ", ".join(target.ops.quote_name(model._meta.db_table) for model in data_models(apps))
        with target.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {tables}")
        saved = backup(dated_file(BEFORE_RESTORE)) if _holds_data() else None
        with sqlite_file(file) as source:
            copy_rows(apps, source=source, target=target)
    return saved
