"""Moving SQLite's write-ahead log into the database, at a moment when nobody can write.

SQLite would do it by itself after a commit, once it has let go of the write lock. Versions 3.7.0 to 3.51.2 can lose
commits if another connection writes just then (https://sqlite.org/wal.html#walresetbug), so our connections have that
turned off. The lock held here is SQLite's own, and so keeps out every writer in every process.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import Error, connection

from campaigns.actions.transactions import writing

logger = logging.getLogger(__name__)

SECONDS_BETWEEN = 2


def checkpoint() -> None:
    # A connection cannot checkpoint inside its own transaction. The stronger modes take the lock themselves, but carry
    # on without it when it is busy.
    with closing(connection.copy()) as second, second.cursor() as cursor, writing():
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


@contextmanager
def checkpointing() -> Iterator[None]:
    """Checkpoint every few seconds, on a thread, while the block runs.

    A short command does not need this: the last connection to close checkpoints, under an exclusive lock.
    """
    stopping = threading.Event()

    def run() -> None:
        failing = False
        while connection.vendor == "sqlite" and not stopping.wait(SECONDS_BETWEEN):
            try:
                checkpoint()
                failing = False
            except Error as error:
                if not failing:
                    logger.warning("The checkpoint must wait for the database: %s", error)
                failing = True
        connection.close()

    thread = threading.Thread(target=run, name="checkpoints", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(SECONDS_BETWEEN)
