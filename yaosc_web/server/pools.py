"""A thread pool that is shared fairly: no one visitor or campaign can take all of its threads."""

import asyncio
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

MAX_YIELD_SECONDS = 0.05


class KeyedSemaphore:
    """One semaphore for each key, kept only while it is in use. With no key or no limit, nothing waits."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._semaphores = WeakValueDictionary[str, asyncio.Semaphore]()

    def __getitem__(self, key: str) -> AbstractAsyncContextManager[None]:
        if not key or self._limit is None:
            return nullcontext()
        return self._semaphores.setdefault(key, asyncio.Semaphore(self._limit))


class Pool:
    """Runs blocking jobs for the event loop.

    `per_visitor` and `per_campaign` are how many threads one of those may use at once. Their further jobs wait on the
    event loop, so someone else's job goes ahead of them. The two `max_pending` limits count running and waiting jobs,
    and only decide what `is_full` answers.

    Before each job, a pool that `yields_to` another gives that one a moment to become idle. A write releases the GIL at
    every query, so beside a busy thread it would hold the database's lock many times as long.
    """

    def __init__(
        self,
        name: str,
        *,
        threads: int,
        per_visitor: int,
        per_campaign: int | None = None,
        max_pending_per_visitor: float = float("inf"),
        max_pending: float = float("inf"),
        yields_to: "Pool | None" = None,
    ) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._visitors = KeyedSemaphore(per_visitor)
        self._campaigns = KeyedSemaphore(per_campaign)
        self._max_pending_per_visitor = max_pending_per_visitor
        self._max_pending = max_pending
        self._yields_to = yields_to
        self.pending = Counter[str]()
        self.idle = threading.Event()
        self.idle.set()

    def is_full(self, visitor: str) -> bool:
        return self.pending[visitor] >= self._max_pending_per_visitor or self.pending.total() >= self._max_pending

    async def run(self, job: Callable[[], T], visitor: str, campaign: str = "") -> T:
        """Waits for a thread, and returns the job's result. If it is cancelled before the job starts, drops the job."""
        self.pending[visitor] += 1
        self.idle.clear()
        try:
            async with self._visitors[visitor], self._campaigns[campaign]:
                return await self._run_on_thread(job)
        finally:
            self.pending[visitor] -= 1
            if not self.pending[visitor]:
                del self.pending[visitor]
            if not self.pending:
                self.idle.set()

    async def _run_on_thread(self, job: Callable[[], T]) -> T:
        future = self._executor.submit(self._yield_then_run, job)
        result = asyncio.wrap_future(future)
        try:
            return await asyncio.shield(result)
        except asyncio.CancelledError:
            # A running thread cannot be stopped. Wait for it, or hanging up would be a way to take more threads.
            if not future.cancel():
                await asyncio.wait([result])
            raise

    def _yield_then_run(self, job: Callable[[], T]) -> T:
        if self._yields_to:
            self._yields_to.idle.wait(MAX_YIELD_SECONDS)
        return job()

    async def close(self) -> None:
        """Waits for the pending jobs, then ends the threads."""
        while self.pending:
            await asyncio.sleep(0.05)
        self._executor.shutdown()
