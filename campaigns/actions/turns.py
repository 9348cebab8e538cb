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
# In seconds: the wait of a write that is no more than a side effect, and of any while the lock is known to be kept.
BRIEFLY, HARDLY = 0.25, 0.02
# Since when another process has kept the lock. Those who queue share one wait, or they would use up the threads.
_kept_since: float | None = None


def _wait_at_most(seconds: float) -> None:
    connection.connection.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")


@contextmanager
def sqlite_transaction(*, hurried: bool) -> Iterator[None]:
    global _kept_since
    in_line = (HARDLY if _kept_since else BRIEFLY) if hurried else -1
    with ExitStack() as held:
        if not _NEXT_IN_LINE.acquire(timeout=in_line):
            raise OperationalError("database is locked")
        try:
            if not _WRITER.acquire(timeout=in_line):
                raise OperationalError("database is locked")
        finally:
            _NEXT_IN_LINE.release()
        held.callback(_WRITER.release)
        connection.ensure_connection()
        usual, began = connection.settings_dict["OPTIONS"]["timeout"], _kept_since or monotonic()
        _wait_at_most(in_line if hurried else max(HARDLY, began + usual - monotonic()))
        try:
            held.enter_context(transaction.atomic())
        except OperationalError:
            _kept_since = began
            raise
        finally:
            _wait_at_most(usual)
        _kept_since = None
        yield
