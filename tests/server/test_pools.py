"""A pool's threads are shared fairly."""

import asyncio
import threading

import pytest

from yaosc_web.server.pools import Pool


class Jobs:
    """Jobs that run until they are let go."""

    def __init__(self, pool):
        self.pool, self.started, self.finish, self.tasks = pool, [], threading.Event(), []

    async def add(self, visitor, campaign=""):
        def job():
            self.started.append(visitor)
            self.finish.wait(60)

        self.tasks.append(asyncio.create_task(self.pool.run(job, visitor, campaign)))
        await asyncio.sleep(0)
        return self.tasks[-1]

    async def running(self, count):
        async with asyncio.timeout(30):
            while len(self.started) < count:
                await asyncio.sleep(0.001)

    async def leave_a_thread_free(self):
        async with asyncio.timeout(30):
            return await self.pool.run(lambda: True, "someone else", "another campaign")


def with_jobs(scenario, **limits):
    async def run():
        jobs = Jobs(Pool("test", **limits))
        try:
            await scenario(jobs)
        finally:
            jobs.finish.set()
            await jobs.pool.close()
        return jobs.started

    return asyncio.run(run())


def test_hanging_up_gives_a_visitor_no_more_threads():
    async def scenario(jobs):
        for number in range(1, 6):
            task = await jobs.add("anna")
            await jobs.running(min(number, 2))
            task.cancel()
            assert await jobs.leave_a_thread_free()

    assert with_jobs(scenario, threads=3, per_visitor=2) == ["anna"] * 2


def test_a_campaigns_players_together_leave_a_thread_for_other_campaigns():
    async def scenario(jobs):
        for visitor in ("anna", "bert", "cleo", "dara"):
            await jobs.add(visitor, "7")
        await jobs.running(3)
        assert await jobs.leave_a_thread_free()
        assert len(jobs.started) == 3

    assert len(with_jobs(scenario, threads=4, per_visitor=2, per_campaign=3)) == 4


def test_a_newcomer_goes_ahead_of_another_visitors_backlog():
    async def scenario(jobs):
        for visitor in ("anna", "anna", "anna", "bert"):
            await jobs.add(visitor)

    assert with_jobs(scenario, threads=1, per_visitor=1) == ["anna", "bert", "anna", "anna"]


@pytest.mark.parametrize(("visitors", "full_for"), [("a", ""), ("aa", "a"), ("ab", ""), ("abc", "abcd")])
def test_a_pool_is_full_for_one_visitor_or_for_all_only_while_their_jobs_are_pending(visitors, full_for):
    async def scenario(jobs):
        for visitor in visitors:
            await jobs.add(visitor)
        assert "".join(filter(jobs.pool.is_full, "abcd")) == full_for
        jobs.finish.set()
        await asyncio.wait(jobs.tasks)
        assert not any(map(jobs.pool.is_full, "abcd"))

    with_jobs(scenario, threads=1, per_visitor=1, max_pending_per_visitor=2, max_pending=3)


def test_a_pool_that_yields_starts_a_job_only_once_the_other_is_idle(monkeypatch):
    monkeypatch.setattr("yaosc_web.server.pools.MAX_YIELD_SECONDS", 60)

    async def scenario(jobs):
        await jobs.add("anna")
        await jobs.running(1)
        yielding = Pool("yielding", threads=1, per_visitor=1, yields_to=jobs.pool)
        saw_it_finished = asyncio.create_task(yielding.run(jobs.finish.is_set, "bert"))
        for _ in range(20):
            await jobs.leave_a_thread_free()
        jobs.finish.set()
        assert await saw_it_finished
        await yielding.close()

    with_jobs(scenario, threads=2, per_visitor=1)
