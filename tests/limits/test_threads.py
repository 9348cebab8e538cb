"""One person's long requests leave threads for the rest."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

from yaosc_web.server import threads


def test_a_login_has_two_threads_of_a_lane_even_after_hanging_up(monkeypatch):
    monkeypatch.setattr(threads, "RIGHT_OF_WAY", 0)
    started, finish = [], threading.Event()

    def long():
        started.append(True)
        finish.wait(20)

    async def crowd(lane):
        for _ in range(4):
            request = asyncio.create_task(lane.run(long, "anna"))
            assert await lane.run(finish.is_set, "bert") is False
            request.cancel()
        assert len(started) == 2
        finish.set()
        assert await lane.run(finish.is_set, "anna")

    with ThreadPoolExecutor(4) as pool:
        asyncio.run(crowd(threads.Lane(pool, 4)))
