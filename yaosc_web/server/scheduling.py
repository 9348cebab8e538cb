"""Which thread pool serves which request. Each kind of work has its own, so a flood of one holds up no other.

The pools are small because Python runs one thread at a time, and each thread keeps a connection to the database.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.db import connection

from yaosc_web.hosting import gate
from yaosc_web.notices.discord.signatures import is_signed_by_discord
from yaosc_web.server.bodies import peek
from yaosc_web.server.pools import Pool
from yaosc_web.server.visitors import Visitor

T = TypeVar("T")

CAMPAIGN_PATH = re.compile(r"(?:/api/v1)?/campaigns/(?P<id>\d*)")
DISCORD_PATH = "/discord/interactions/"
# A signature is checked on the event loop, so only over this much. A longer body is treated as a stranger's.
MAX_DISCORD_BODY = 64 * 1024

# Requests that may be running or waiting in one pool. More are refused with a 429.
MAX_FOR_A_USER = 100
MAX_FOR_AN_ADDRESS = 40  # Enough for a large table to log in together over one Wi-Fi.
MAX_FOR_ALL_ADDRESSES = 200
RETRY_SECONDS = 10


@dataclass(frozen=True)
class Lane:
    """A pool, and whose share of it a request uses."""

    pool: Pool
    visitor: str
    campaign: str = ""

    async def run(self, job: Callable[[], T]) -> T:
        return await self.pool.run(job, self.visitor, self.campaign)


class Scheduler:
    def __init__(self) -> None:
        by_user: dict[str, Any] = {"max_pending_per_visitor": MAX_FOR_A_USER}
        by_address: dict[str, Any] = {
            "max_pending_per_visitor": MAX_FOR_AN_ADDRESS,
            "max_pending": MAX_FOR_ALL_ADDRESSES,
        }
        # Users' writes to campaigns. Those that wait for one campaign's lock always leave a thread for the others.
        self.writes = Pool("writes", threads=4, per_visitor=2, per_campaign=3, **by_user)
        # Uploads of pictures, which take seconds each and are read one at a time.
        self.pictures = Pool("pictures", threads=1, per_visitor=1, **by_user)
        # What users ask to see.
        self.reads = Pool("reads", threads=3, per_visitor=2, **by_user)
        # Pages that fetch themselves after a change. On an overloaded server these fall behind, and rolls do not.
        # A second thread only slows the first, unless it can work while the first waits for PostgreSQL.
        threads = 1 if connection.vendor == "sqlite" else 2
        self.refreshes = Pool(
            "refreshes", threads=threads, per_visitor=1, per_campaign=1, yields_to=self.writes, **by_user
        )
        # Every other write, which includes all that hash a password or send mail. Shared by address even among users,
        # since anyone can make more accounts.
        self.accounts = Pool("accounts", threads=2, per_visitor=1, **by_address)
        # What people who are not logged in ask to see, such as the calculator.
        self.public = Pool("public", threads=1, per_visitor=1, **by_address)
        # Requests that Discord has signed.
        self.discord = Pool("discord", threads=4, per_visitor=4, **by_user)
        # What takes a moment and is never refused: the health check, static files, looking up a login, and refusals.
        self.quick = Pool("quick", threads=2, per_visitor=1)
        self.pools = (
            self.writes,
            self.pictures,
            self.reads,
            self.refreshes,
            self.accounts,
            self.public,
            self.discord,
            self.quick,
        )

    def admit(self, environ: WSGIEnvironment, visitor: Visitor) -> Lane:
        """Returns the request's lane. If that is full, marks the request so that Django answers it with a 429."""
        lane = self._choose(environ, visitor)
        if settings.RATE_LIMIT and lane.pool.is_full(lane.visitor):
            environ[gate.RETRY_AFTER] = RETRY_SECONDS
        return Lane(self.quick, f"refusals {visitor.address}") if gate.RETRY_AFTER in environ else lane

    def _choose(self, environ: WSGIEnvironment, visitor: Visitor) -> Lane:
        """Chooses a pool from the request alone.

        All but a user's reads, and their writes to a campaign, get small ones.
        """
        path = environ["PATH_INFO"]
        campaign = CAMPAIGN_PATH.match(path)
        if environ["REQUEST_METHOD"] not in ("GET", "HEAD"):
            if visitor.user and gate.PICTURE_PATH.fullmatch(path):
                return Lane(self.pictures, visitor.user)
            if visitor.user and campaign:
                return Lane(self.writes, visitor.user, campaign["id"])
            if path == DISCORD_PATH and is_signed_by_discord(environ, peek(environ, MAX_DISCORD_BODY)):
                return Lane(self.discord, "discord")
            return Lane(self.accounts, visitor.address)
        if path == "/healthz":
            return Lane(self.quick, f"health {visitor.address}")
        if path.startswith(settings.STATIC_URL):
            return Lane(self.quick, f"static {visitor.address}")
        if not visitor.user:
            return Lane(self.public, visitor.address)
        if "HTTP_LIVE_REFRESH" in environ:
            return Lane(self.refreshes, visitor.user, campaign["id"] if campaign else "")
        return Lane(self.reads, visitor.user)

    async def close(self) -> None:
        for pool in self.pools:
            await pool.close()
