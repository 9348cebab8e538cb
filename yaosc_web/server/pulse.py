"""The view behind `/pulse/`, and the queries that keep its stream of server-sent events up to date.

An event holds the id and version of each of the user's campaigns, and nothing else. A page that sees a version change
fetches itself again.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import Aggregate, JSONField, QuerySet
from django.db.models.functions import JSONArray
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaigns.models import Member
from campaigns.web.pages import logged_in
from yaosc_web.accounts.models import User

# The key in the environ under which the view asks the server to keep its response open.
STREAM_LOGIN = "yaosc.stream_login"

# By campaign id.
Versions = dict[int, int]


@dataclass(frozen=True)
class StreamLogin:
    """The login with which a stream was opened. The stream ends when this does."""

    user_id: int
    session_key: str = field(repr=False)
    password_hash: str = field(repr=False)


class JSONArrayAgg(Aggregate):
    function = "JSON_GROUP_ARRAY"
    output_field = JSONField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="JSONB_AGG")


def _values_in_one_row(rows: QuerySet[Any], *fields: str) -> list[Any]:
    """Returns what `values_list` would, but has the database send it as a single row.

    Python's SQLite driver releases the GIL at every row. On a busy server, getting it back 600 times takes a second.
    """
    return rows.aggregate(values=JSONArrayAgg(JSONArray(*fields)))["values"] or []


def campaign_versions(user_ids: Collection[int]) -> dict[int, Versions]:
    """Returns the versions of each of these users' campaigns."""
    versions: dict[int, Versions] = {user_id: {} for user_id in user_ids}
    members = Member.objects.filter(user_id__in=user_ids)
    for user_id, campaign_id, version in _values_in_one_row(members, "user_id", "campaign_id", "campaign__version"):
        versions[user_id][campaign_id] = version
    return versions


def ended_logins(logins: Collection[StreamLogin]) -> set[StreamLogin]:
    """Returns those that have been logged out, have expired, or were made with an earlier password."""
    sessions = Session.objects.filter(pk__in=[login.session_key for login in logins], expire_date__gt=timezone.now())
    users = User.objects.filter(pk__in=[login.user_id for login in logins], is_active=True)
    keys = {key for [key] in _values_in_one_row(sessions, "session_key")}
    hashes = dict(_values_in_one_row(users, "id", "password"))
    return {each for each in logins if each.session_key not in keys or hashes.get(each.user_id) != each.password_hash}


def event(versions: Versions) -> bytes:
    data = " ".join(sorted(f"{campaign_id}:{version}" for campaign_id, version in versions.items()))
    return f"data: {data}\n\n".encode()


@logged_in
def pulse(request: HttpRequest) -> HttpResponse:
    """Answers with one event. Under `serve` more follow, unless the page asks for it `?once`."""
    user: Any = request.user
    if "once" not in request.GET and request.method == "GET":
        request.META[STREAM_LOGIN] = StreamLogin(user.pk, request.session.session_key or "", user.password)
    versions = campaign_versions([user.pk])[user.pk]
    # The header stops nginx from holding events back.
    return HttpResponse(event(versions), "text/event-stream", headers={"X-Accel-Buffering": "no"})
