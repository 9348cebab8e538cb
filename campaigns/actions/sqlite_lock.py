"""Queueing for SQLite's one write lock."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from django.db import OperationalError, connection, transaction

# SQLite makes other writers sleep and retry. Queueing them here is far quicker.
_WRITER = threading.Lock()
# A thread holds this while it waits for `_WRITER`, so one that writes batch after batch cannot keep going first.
_NEXT_IN_LINE = threading.Lock()
# In seconds: the shortest wait, the longest of a hurried transaction, and the longest for another program's lock.
A_MOMENT, HURRIED_WAIT, WAIT_FOR_OTHER_PROGRAM = 0.02, 0.25, 3
# When another process was first found to hold the lock. All queued writers time out together, counted from then.
_locked_out_since: float | None = None


def _queue_for(lock: threading.Lock, *, hurried: bool) -> None:
    wait = A_MOMENT if _locked_out_since else HURRIED_WAIT
    if not lock.acquire(timeout=wait if hurried else -1):
        raise OperationalError("database is locked")


def _begin(held: ExitStack, seconds: float) -> None:
    """Begin a transaction that lasts as long as `held`, waiting only so long for another program's lock."""
    connection.ensure_connection()
    usual = connection.settings_dict["OPTIONS"]["timeout"]
    connection.connection.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")
    try:
        held.enter_context(transaction.atomic())
    finally:
        connection.connection.execute(f"PRAGMA busy_timeout = {int(1000 * usual)}")


@contextmanager
def sqlite_transaction(*, hurried: bool) -> Iterator[None]:
    """A transaction that waits for this process's other writers, however long they take, unless it is `hurried`."""
    global _locked_out_since
    with ExitStack() as held:
        _queue_for(_NEXT_IN_LINE, hurried=hurried)
        try:
            _queue_for(_WRITER, hurried=hurried)
        finally:
            _NEXT_IN_LINE.release()
        held.callback(_WRITER.release)
        try:
            _begin(held, A_MOMENT if _locked_out_since else HURRIED_WAIT)
        except OperationalError:
            _locked_out_since = _locked_out_since or monotonic()
            if hurried:
                raise
            _begin(held, max(0, _locked_out_since + WAIT_FOR_OTHER_PROGRAM - monotonic()))
        _locked_out_since = None
        yield
