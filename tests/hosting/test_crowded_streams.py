"""How often the pages of a crowded campaign are told to refresh."""

import asyncio
from types import SimpleNamespace

import pytest

from yaosc_web.server.streams import Streams


async def told_at_once(crowd):
    """For three changes in a row, the last of which removes the member: whether the first stream hears at once."""
    streams = Streams(most=crowd)
    followers = [streams.follow(SimpleNamespace(user_id=user)) for user in range(crowd)]
    coming, heard = [asyncio.ensure_future(anext(each)) for each in followers], []
    await asyncio.sleep(0)
    for version in (1, 2, 3, 4):
        seats = {f"{user}/7:{version}" for user in range(crowd) if user or version < 4}
        streams._spread(list(streams._open), seats, set())
        for _ in range(10):
            await asyncio.sleep(0)
        heard.append(coming[0].done())
        if coming[0].done() and version < 4:
            coming[0] = asyncio.ensure_future(anext(followers[0]))
    return heard[1:]


@pytest.mark.parametrize(("crowd", "heard"), [(8, [True, True, True]), (30, [True, False, True])])
def test_only_a_crowd_rests_after_a_change_and_never_when_a_member_is_removed(crowd, heard):
    assert asyncio.run(told_at_once(crowd)) == heard
