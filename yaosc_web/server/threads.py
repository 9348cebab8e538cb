"""The threads on which Django runs, each with its own kept connection to the database, and who goes first.

Threads share one interpreter, so running more at once only makes each slower. Writes therefore go first, then the pages
that people asked for, then those that refresh themselves. On a busy server the last fall behind, and rolls do not.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from django.db import connection

T = TypeVar("T")

# In seconds. A request that has run for the first is no longer waited for, and none gives way for more than the second.
RIGHT_OF_WAY, LONGEST_WAIT = 0.25, 1
# Of a lane's threads, so that one person's long requests leave some for the rest.
MOST_FOR_A_LOGIN = 2


class Lane:
    def __init__(self, pool: ThreadPoolExecutor, at_once: int, *, behind: tuple["Lane", ...] = ()) -> None:
        self._pool, self._turn, self._behind = pool, asyncio.Semaphore(at_once), behind
        self._pressing: set[asyncio.Future[None]] = set()
        self._shares = WeakValueDictionary[str, asyncio.Semaphore]()

    async def run(self, job: Callable[[], T], login: str = "") -> T:
        loop, running = asyncio.get_running_loop(), None
        await (share := self._shares.setdefault(login, asyncio.Semaphore(MOST_FOR_A_LOGIN))).acquire()
        self._pressing.add(over := loop.create_future())
        try:
            async with self._turn:
                if ahead := [request for lane in self._behind for request in lane._pressing]:
                    await asyncio.wait(ahead, timeout=LONGEST_WAIT)
                running = loop.run_in_executor(self._pool, job)
                await asyncio.wait([running], timeout=RIGHT_OF_WAY)
        finally:
            self._pressing.remove(over)
            over.set_result(None)
            # A thread goes on after its visitor has hung up.
            (running or over).add_done_callback(lambda _: share.release())
        return await asyncio.shield(running)


class Threads:
    """Each lane has its own, so that slow pages hold up no roll, and a locked database no page."""

    def __init__(self) -> None:
        self.writers, self.readers = ThreadPoolExecutor(4, "writer"), ThreadPoolExecutor(4, "reader")
        self.refreshers = ThreadPoolExecutor(2, "refresher")
        self.writes = Lane(self.writers, 4)
        # With two at once, a roll in a crowd would wait for both after each of its queries.
        self.reads = Lane(self.readers, 1, behind=(self.writes,))
        # One can work while another waits for PostgreSQL.
        at_once = 1 if connection.vendor == "sqlite" else 2
        self.refreshes = Lane(self.refreshers, at_once, behind=(self.writes, self.reads))

    def close(self) -> None:
        for pool in (self.refreshers, self.readers, self.writers):
            pool.shutdown(cancel_futures=True)
