"""The open streams of server-sent events, and the one task that polls the database for all of them.

Polling means that actions announce nothing, and that a change made by another copy or by a command is seen as soon.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

from django.db import Error, connection, connections

from yaosc_web.server.pulse import StreamLogin, Versions, campaign_versions, ended_logins, event

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
POLLS_BETWEEN_LOGIN_CHECKS = 20
# Keeps proxies from timing out. pulse.js takes two missed heartbeats for a dead connection.
HEARTBEAT_SECONDS = 20
MAX_FOR_A_USER = 20


class Stream:
    """One open stream. It holds only the latest versions, so nothing piles up behind a burst or a slow client."""

    def __init__(self, login: StreamLogin) -> None:
        self.login = login
        # None until the first poll, and again once there is nothing more to send.
        self.versions: Versions | None = None
        self.ending = False
        self.changed = asyncio.Event()

    def update(self, versions: Versions) -> None:
        if self.ending or versions == self.versions:
            return
        # A user who has lost a campaign gets this one last event. The page then opens a new stream.
        self.ending = any(campaign_id not in versions for campaign_id in self.versions or ())
        self.versions = versions
        self.changed.set()

    def end(self) -> None:
        self.versions, self.ending = None, True
        self.changed.set()

    async def events(self) -> AsyncGenerator[bytes]:
        """Yields an event at each change, and repeats the last one as a heartbeat."""
        await self.changed.wait()
        while self.versions is not None:
            self.changed.clear()
            is_last = self.ending
            yield event(self.versions)
            if is_last:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self.changed.wait()


def _poll(logins: Collection[StreamLogin], check_logins: bool) -> tuple[dict[int, Versions], set[StreamLogin]]:
    try:
        return campaign_versions({login.user_id for login in logins}), ended_logins(logins) if check_logins else set()
    except Error:
        connection.close()  # The next poll reconnects.
        raise


class Streams:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        # The oldest first.
        self.open: list[Stream] = []

    def has_room(self) -> bool:
        return len(self.open) < self.limit

    async def follow(self, login: StreamLogin) -> AsyncGenerator[bytes]:
        """Opens a stream and yields its events. If the user now has too many streams, ends their oldest."""
        stream = Stream(login)
        self.open.append(stream)
        theirs = [each for each in self.open if each.login.user_id == login.user_id]
        for oldest in theirs[:-MAX_FOR_A_USER]:
            oldest.end()
        try:
            async for each in stream.events():
                yield each
        finally:
            self.open.remove(stream)

    def end_all(self) -> None:
        for stream in self.open:
            stream.end()

    async def poll_forever(self) -> None:
        with ThreadPoolExecutor(1, "streams") as thread:
            try:
                for number in count():
                    await asyncio.sleep(POLL_SECONDS)
                    if self.open:
                        await self._update_all(thread, check_logins=number % POLLS_BETWEEN_LOGIN_CHECKS == 0)
            finally:
                thread.submit(connections.close_all)

    async def _update_all(self, thread: ThreadPoolExecutor, *, check_logins: bool) -> None:
        streams = list(self.open)
        logins = [stream.login for stream in streams]
        try:
            versions, ended = await asyncio.wrap_future(thread.submit(_poll, logins, check_logins))
        except Error as error:
            log.warning("Open pages must wait for the database: %s", error)
            self.end_all()
            return
        for stream in streams:
            if stream.login in ended:
                stream.end()
            else:
                stream.update(versions[stream.login.user_id])
