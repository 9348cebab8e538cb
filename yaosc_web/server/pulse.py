"""All that an open page is ever told: the id and version of each campaign that its viewer is a member of."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.contrib.sessions.models import Session
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaigns.web.pages import logged_in
from yaosc_web.accounts.models import User

# The key in the environ by which `pulse` asks the server to keep its reply open.
FOLLOW = "yaosc.follow"


@dataclass(frozen=True)
class StreamLogin:
    user_id: int
    session_key: str = field(repr=False)
    password_hash: str = field(repr=False)


def _words(word: str, source: str, parameters: Iterable[Any] = ()) -> set[str]:
    """Fetched as one row. Python's SQLite driver lets other threads in after every row, and then waits its turn."""
    join = "group_concat" if connection.vendor == "sqlite" else "string_agg"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {join}({word}, ' ') FROM {source}", tuple(parameters) or None)
        return set((cursor.fetchone()[0] or "").split())


def _listed(ids: Iterable[int]) -> str:
    return ",".join(map(str, ids))


def seats(user_ids: Iterable[int]) -> set[str]:
    """`USER/CAMPAIGN:VERSION` for each of these users' campaigns. It is asked ten times a second, so it is bare SQL."""
    tables = "campaigns_member JOIN campaigns_campaign AS campaign ON campaign.id = campaign_id"
    return _words("user_id || '/' || campaign_id || ':' || version", f"{tables} WHERE user_id IN ({_listed(user_ids)})")


def ended(logins: Collection[StreamLogin]) -> set[StreamLogin]:
    """Those that have been logged out, have expired, or were made with an earlier password."""
    keys, now = [login.session_key for login in logins], connection.ops.adapt_datetimefield_value(timezone.now())
    where = f"expire_date > %s AND session_key IN ({','.join(['%s'] * len(keys))})"
    sessions = _words("session_key", f"{Session._meta.db_table} WHERE {where}", [now, *keys])
    where = f"is_active AND id IN ({_listed(login.user_id for login in logins)})"
    users = _words("id || '/' || password", f"{User._meta.db_table} WHERE {where}")
    return {
        each
        for each in logins
        if each.session_key not in sessions or f"{each.user_id}/{each.password_hash}" not in users
    }


def event(versions: Iterable[str]) -> bytes:
    return f"data: {' '.join(sorted(versions))}\n\n".encode()


@logged_in
def pulse(request: HttpRequest) -> HttpResponse:
    """One server-sent event. Under `serve` more follow, unless the page asks for it `?once`."""
    user: Any = request.user
    if "once" not in request.GET and request.method == "GET":
        request.META[FOLLOW] = StreamLogin(user.pk, request.session.session_key or "", user.password)
    versions = (seat.partition("/")[2] for seat in seats([user.pk]))
    # The header stops nginx from holding events back.
    return HttpResponse(event(versions), "text/event-stream", headers={"X-Accel-Buffering": "no"})
