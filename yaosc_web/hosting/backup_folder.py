"""The data folder's backups: listing them, and adding one without filling the disk."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from filelock import FileLock, Timeout

from yaosc_web.hosting.backups import STAMP, backup, dated_file
from yaosc_web.hosting.environment import private_folder

MEGABYTE = 1024 * 1024
LEAST_LEFT_FREE = 100 * MEGABYTE
DAILY, WEEKLY, BY_HAND = "daily", "weekly", "yaosc"
BEFORE_UPGRADE, MID_UPGRADE, BEFORE_RESTORE = "before-upgrade", "mid-upgrade", "before-restore"
KINDS = {
    DAILY: "Daily",
    WEEKLY: "Weekly",
    BY_HAND: "Made by hand",
    BEFORE_UPGRADE: "Before an upgrade",
    MID_UPGRADE: "Part-way through an upgrade",
    BEFORE_RESTORE: "Before a restore",
}
NAME = re.compile(rf"({'|'.join(KINDS)})-(\d{{8}}-\d{{6}}-\d{{6}})\.sqlite3")


@dataclass(frozen=True)
class Backup:
    file: Path
    label: str
    made: datetime
    size: int

    @property
    def kind(self) -> str:
        return KINDS[self.label]


def folder() -> Path:
    return settings.DATA_DIR / "backups"


def listed(*labels: str) -> list[Backup]:
    """The backups with these labels, or with any, newest first. A file that the host has named is never among them."""
    found = []
    for file in folder().glob("*.sqlite3"):
        if (name := NAME.fullmatch(file.name)) and name[1] in (labels or KINDS) and not file.is_symlink():
            # Its digits may be no date, or another thread may have just deleted it.
            with suppress(ValueError, FileNotFoundError):
                made = datetime.strptime(name[2], STAMP).replace(tzinfo=UTC)
                found.append(Backup(file, name[1], made, file.stat().st_size))
    return sorted(found, key=lambda each: each.made, reverse=True)


def database_size() -> int:
    on_sqlite = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with connection.cursor() as cursor:
        cursor.execute(on_sqlite if connection.vendor == "sqlite" else "SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0]


def free_space() -> int:
    # The host may have mounted another disk there.
    return shutil.disk_usage(folder() if folder().exists() else settings.DATA_DIR).free


def room_needed() -> int:
    """Room for one backup, and as much again for play to go on and for the copy that an upgrade makes."""
    size = database_size()
    return size + max(size, LEAST_LEFT_FREE)


@contextmanager
def locked(*, wait: float) -> Iterator[None]:
    """Hold the lock on the backups' folder, against other threads and servers. Waits up to `wait` seconds for it."""
    try:
        lock = FileLock(settings.DATA_DIR / "backups.lock", mode=0o600).acquire(timeout=wait)
    except Timeout:
        raise CommandError("Another backup is being made. Try again in a minute.") from None
    with lock:
        yield


def add(label: str, *, expendable: Sequence[Backup] = ()) -> Path:
    """Make a backup. If the disk is short of room, delete the first few `expendable` ones. Hold the folder's lock."""
    workspace = private_folder(folder()) / ".unfinished"
    # Clear what a server that was stopped in the middle of a backup has left.
    shutil.rmtree(workspace, ignore_errors=True)
    _make_room(expendable)
    destination = dated_file(label)
    workspace.mkdir(mode=0o700)
    try:
        return backup(workspace / destination.name).replace(destination)
    finally:
        shutil.rmtree(workspace)


def _make_room(expendable: Sequence[Backup]) -> None:
    short = room_needed() - free_space()
    if short > sum(each.size for each in expendable):
        raise CommandError(
            f"The disk needs {short // MEGABYTE + 1:,} MB more free, so no backup was made. "
            "Delete old backups, or give it more room."
        )
    for each in expendable:
        if short > 0:
            each.file.unlink()
            short -= each.size
