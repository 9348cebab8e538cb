"""Finding out who sent a request before Django runs, so that limits are counted against the right person."""

from dataclasses import dataclass
from functools import partial
from wsgiref.types import WSGIEnvironment

from cachetools import TTLCache
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, close_old_connections
from django.http import parse_cookie

from yaosc_web.accounts.tokens import token_holder
from yaosc_web.hosting.throttles import address_key
from yaosc_web.server.pools import Pool

MAX_REMEMBERED, SECONDS_REMEMBERED = 10_000, 60


@dataclass(frozen=True)
class Visitor:
    """Who sent a request, for limits and scheduling only.

    It grants nothing: Django authenticates each request itself.
    """

    address: str
    # The user's id, or "" for a stranger. A cookie or a token that the database does not know makes a stranger.
    user: str = ""


@dataclass(frozen=True)
class Credential:
    is_token: bool
    secret: str


def _credential(environ: WSGIEnvironment) -> Credential:
    """The API takes a bearer token, and pages a session cookie."""
    if environ["PATH_INFO"].startswith("/api/"):
        scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        return Credential(True, token.strip() if scheme.lower() == "bearer" else "")
    return Credential(False, parse_cookie(environ.get("HTTP_COOKIE", "")).get(settings.SESSION_COOKIE_NAME, ""))


def _look_up_user(credential: Credential) -> str:
    close_old_connections()
    try:
        if credential.is_token:
            user = token_holder(credential.secret)
            return str(user.pk) if user else ""
        return SessionStore(credential.secret).get(SESSION_KEY, "")
    except Error:
        # Django will meet the same outage, and explain it.
        return ""
    finally:
        close_old_connections()


class Visitors:
    """Identifies visitors. It caches valid credentials for a minute, so most requests need no extra thread or query."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._users: TTLCache[Credential, str] = TTLCache(MAX_REMEMBERED, SECONDS_REMEMBERED)

    async def identify(self, environ: WSGIEnvironment) -> Visitor:
        address, credential = address_key(environ["REMOTE_ADDR"]), _credential(environ)
        user = self._users.get(credential, "")
        if credential.secret and not user:
            user = await self._pool.run(partial(_look_up_user, credential), f"lookups {address}")
            if user:
                self._users[credential] = user
        return Visitor(address, user)
