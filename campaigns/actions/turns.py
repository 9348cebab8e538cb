"""Taking turns at SQLite's one write lock."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from django.db import OperationalError, connection, transaction

# SQLite makes other writers sleep and retry. Queueing them here is far quicker.
_WRITER = threading.Lock()
# Whoever waits for it holds this, so a thread that writes batch after batch cannot keep going first.
_NEXT_IN_LINE = threading.Lock()
# In seconds: how long another process has the lock before it is said to keep it, and the shortest wait.
KEPT_AFTER, A_MOMENT = 0.25, 0.02
# Those who queue behind a kept lock share one wait, or they would use up the threads that readers need.
_kept_since: float | None = None


def _queue_for(lock: threading.Lock, *, hurried: bool) -> None:
    while not lock.acquire(timeout=A_MOMENT if hurried else -1):
        if _kept_since:
            raise OperationalError("database is locked")


def _begin(held: ExitStack, seconds: float, usual: float) -> None:
    connection.connection.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")
    try:
        held.enter_context(transaction.atomic())
    finally:
        connection.connection.execute(f"PRAGMA busy_timeout = {int(1000 * usual)}")


@contextmanager
def sqlite_transaction(*, hurried: bool) -> Iterator[None]:
    """A `hurried` one does not wait for a lock that another process keeps."""
    global _kept_since
    with ExitStack() as held:
        _queue_for(_NEXT_IN_LINE, hurried=hurried)
        try:
            _queue_for(_WRITER, hurried=hurried)
        finally:
            _NEXT_IN_LINE.release()
        held.callback(_WRITER.release)
        connection.ensure_connection()
        usual = float(connection.settings_dict["OPTIONS"]["timeout"])
        try:
            _begin(held, A_MOMENT if _kept_since else KEPT_AFTER, usual)
        except OperationalError:
            _kept_since = _kept_since or monotonic()
            if hurried:
                raise
            _begin(held, max(0, _kept_since + usual - monotonic()), usual)
        _kept_since = None
        yield
