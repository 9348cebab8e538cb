"""The open streams, and the one watcher that asks the database on behalf of them all.

Only the database is asked, so a change counts alike whether this process made it, another copy, or a command.
"""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import AsyncGenerator, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count

from django.db import Error, connection, connections

from yaosc_web.server.pulse import StreamLogin, ended, event, seats

log = logging.getLogger(__name__)

# In seconds. The heartbeat keeps proxies from timing out, and live.js takes two missed ones for a dead connection.
BETWEEN_LOOKS, HEARTBEAT = 0.1, 20
LOOKS_BETWEEN_LOGIN_CHECKS = 20
MOST_FOR_A_USER = 20
# Each page that is told of a change fetches itself. A crowd is told at once too, and then rests for so long that its
# campaign asks for no more pages than this in a second.
PAGES_A_SECOND = 20


class Stream:
    """Holds only the latest versions, so a burst of changes, or a slow reader, piles nothing up."""

    def __init__(self, login: StreamLogin) -> None:
        self.login = login
        self.versions: set[str] | None = None
        self.rest = 0.0
        self.over, self.woken = asyncio.Event(), asyncio.Event()

    def tell(self, versions: set[str], rest: float) -> None:
        if self.over.is_set():
            return
        before, after = ({each.partition(":")[0] for each in told} for told in (self.versions or (), versions))
        # Someone who has lost a campaign is told that much. To follow the others they must ask anew.
        if before - after:
            self.over.set()
        self.versions, self.rest = versions, rest
        self.woken.set()

    def end(self) -> None:
        self.versions = None
        self.over.set()
        self.woken.set()


def _look(logins: Collection[StreamLogin], check_logins: bool) -> tuple[set[str], set[StreamLogin]]:
    try:
        return seats({login.user_id for login in logins}), ended(logins) if check_logins else set()
    except Error:
        connection.close()
        raise


class Streams:
    def __init__(self, most: int) -> None:
        self.most = most
        self._open: set[Stream] = set()
        self._by_user: dict[int, list[Stream]] = defaultdict(list)
        self._seats: set[str] = set()
        self._versions: dict[int, set[str]] = defaultdict(set)

    def has_room(self) -> bool:
        return len(self._open) < self.most

    async def follow(self, login: StreamLogin) -> AsyncGenerator[bytes]:
        stream, theirs = Stream(login), self._by_user[login.user_id]
        self._open.add(stream)
        theirs.append(stream)
        for oldest in theirs[:-MOST_FOR_A_USER]:
            oldest.end()
        try:
            await stream.woken.wait()
            while stream.versions is not None:
                stream.woken.clear()
                last, rest = stream.over.is_set(), stream.rest
                yield event(stream.versions)
                if last:
                    break
                rested = min(rest, HEARTBEAT)
                for awaited, seconds in ((stream.over, rested), (stream.woken, HEARTBEAT - rested)):
                    with suppress(TimeoutError):
                        async with asyncio.timeout(seconds):
                            await awaited.wait()
        finally:
            self._open.remove(stream)
            theirs.remove(stream)
            if not theirs:
                del self._by_user[login.user_id]

    def end_all(self) -> None:
        for stream in self._open:
            stream.end()

    async def watch(self) -> None:
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1, "watcher") as thread, ExitStack() as afterwards:
            afterwards.callback(thread.submit, connections.close_all)
            for looks in count():
                await asyncio.sleep(BETWEEN_LOOKS)
                if not (streams := list(self._open)):
                    continue
                logins, check_logins = [each.login for each in streams], looks % LOOKS_BETWEEN_LOGIN_CHECKS == 0
                try:
                    self._spread(streams, *await loop.run_in_executor(thread, _look, logins, check_logins))
                except Error as error:
                    log.warning("Open pages must wait for the database: %s", error)
                    self.end_all()

    def _spread(self, streams: list[Stream], now: set[str], logged_out: set[StreamLogin]) -> None:
        changed = set()
        for seat in now ^ self._seats:
            user, _, version = seat.partition("/")
            self._versions[int(user)] ^= {version}
            changed.add(int(user))
        self._seats = now
        for stream in streams if logged_out else ():
            if stream.login in logged_out:
                stream.end()
        due = [each for each in streams if each.versions is None or each.login.user_id in changed]
        # For each new version, the streams that have yet to hear of it.
        crowds = Counter(
            version for each in due if each.versions for version in self._versions[each.login.user_id] - each.versions
        )
        for stream in due:
            versions = set(self._versions.get(stream.login.user_id, ()))
            crowd = max((crowds[version] for version in versions), default=0)
            stream.tell(versions, crowd / PAGES_A_SECOND if crowd > PAGES_A_SECOND else 0)
        for user_id in changed:
            if not self._versions[user_id]:
                del self._versions[user_id]
