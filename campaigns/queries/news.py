"""What others have done since a member last looked."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypedDict

from django.db.models import Q, QuerySet

from campaigns.models import Entry, Request
from campaigns.queries.characters import mine
from campaigns.queries.log import EntryView, entries_in_sight, entry_views, sight, visible
from campaigns.queries.prepared import fetch
from campaigns.queries.runs import folded, outlines
from campaigns.queries.viewer import Viewer

NEWS_READ = 40
NEWS_SHOWN = 5
# With automatic rolls, these are reported on the card of the character whom they concern.
REPORTED = ("work_ended", "work_deleted", "auto_stopped")


class NewsView(TypedDict):
    entries: Annotated[list[EntryView], f"At most {NEWS_SHOWN}, newest first."]
    more: Annotated[bool, "The log has others that are new."]
    latest: Annotated[int | None, "POST this as `seen`. Null if all has been seen."]


def _seen(viewer: Viewer) -> int:
    return viewer.member.seen if viewer.member else 0


def _reported(characters: Any) -> Q:
    return Q(Q(auto=True) | Q(kind__in=REPORTED), character__in=characters, voided_by=None)


def _answers_to(author: Any) -> Q:
    return Q(kind="answer", request__in=Request.objects.filter(author=author), voided_by=None)


def _unseen_reports(seen: Any, characters: Any, author: Any, **ids: Any) -> QuerySet[Entry]:
    return entries_in_sight(**ids).filter(_reported(characters) | _answers_to(author), pk__gt=seen).order_by("pk")


def reported_entries(viewer: Viewer) -> list[Entry]:
    """What has come of the viewer's requests, and of their own characters' work, oldest first."""
    characters, author = [each.pk for each in mine(viewer)], viewer.user_id or 0
    return fetch(_unseen_reports, seen=_seen(viewer), characters=characters, author=author, **viewer.cached(sight))


def _news(viewer: Viewer, read: Callable[[QuerySet[Entry]], Sequence[EntryView]]) -> NewsView:
    """Discoveries and the like are kept ahead of plain rolls."""
    unseen = visible(viewer).filter(pk__gt=_seen(viewer)).order_by("-pk")
    latest = unseen.values_list("pk", flat=True).first()
    if latest is None:
        return {"entries": [], "more": False, "latest": None}
    fresh = read(unseen.filter(pk__lte=latest).exclude(actor=viewer.user_id))
    kept = sorted(fresh, key=lambda entry: not entry["news"])[:NEWS_SHOWN]
    return {"entries": [entry for entry in fresh if entry in kept], "more": len(fresh) > len(kept), "latest": latest}


def news_view(viewer: Viewer) -> NewsView:
    return _news(viewer, lambda entries: entry_views(viewer, list(entries[:NEWS_READ])))


def news_in_short(viewer: Viewer, *, beside: Sequence[int]) -> NewsView:
    """With runs folded, and without what is reported on the cards of the characters that it stands `beside`."""
    others = ~(_reported(beside) | (_answers_to(viewer.user_id or 0) & Q(character__in=beside)))

    def rows(entries: QuerySet[Entry]) -> Sequence[EntryView]:
        listed = outlines(entries.filter(others))
        return folded(viewer, lambda before, most: listed.filter(pk__lt=before)[:most], NEWS_READ)[0]

    return _news(viewer, rows)
