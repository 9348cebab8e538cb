"""The threads on which Django runs, each with its own kept connection to the database, and who goes first."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")

# In seconds. A request that takes longer than this is no longer waited for.
RIGHT_OF_WAY = 0.1


class Threads:
    """Reads and writes have their own, so that slow pages hold up no roll, and a locked database no page."""

    def __init__(self) -> None:
        self.readers, self.writers = ThreadPoolExecutor(4, "reader"), ThreadPoolExecutor(4, "writer")
        self._pressing: set[asyncio.Future[Any]] = set()
        # Threads only slow each other down, unless one is waiting for PostgreSQL.
        self._turn = asyncio.Semaphore(1 if connection.vendor == "sqlite" else 2)
        self._refreshing = asyncio.Semaphore(3)

    async def now(self, job: Callable[[], T], *, writes: bool = False) -> T:
        """For what a person is waiting for."""
        loop = asyncio.get_running_loop()
        running = loop.run_in_executor(self.writers if writes else self.readers, job)
        self._pressing.add(running)
        timer = loop.call_later(RIGHT_OF_WAY, self._pressing.discard, running)
        try:
            return await running
        finally:
            timer.cancel()
            self._pressing.discard(running)

    async def in_turn(self, job: Callable[[], T]) -> T:
        """For a page that refreshes itself. On a busy server these fall behind, and rolls do not."""
        async with self._refreshing:
            async with self._turn:
                if self._pressing:
                    await asyncio.wait(self._pressing, timeout=RIGHT_OF_WAY)
                running = asyncio.get_running_loop().run_in_executor(self.readers, job)
                await asyncio.wait([running], timeout=RIGHT_OF_WAY)
            return await running

    def close(self) -> None:
        for pool in (self.readers, self.writers):
            pool.shutdown(cancel_futures=True)
