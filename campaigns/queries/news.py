"""What others have done since a member last looked."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypedDict

from django.db.models import Q, QuerySet

from campaigns.models import Entry, Request
from campaigns.queries.characters import mine
from campaigns.queries.kinds import BY_ITSELF, ran_by_itself
from campaigns.queries.log import EntryInfo, entries_where, entry_infos, visible
from campaigns.queries.runs import MOST_FOLDED, LogRow, folded, is_routine, outlines
from campaigns.queries.viewer import Viewer

NEWS_READ = 40
NEWS_SHOWN = 5
# These are reported on the card of the character whom they concern.
REPORTS = Q(Q(auto=True) | Q(kind__in=("work_ended", "work_deleted", "auto_stopped")), voided_by=None)
ANSWERS = Q(kind="answer", voided_by=None)


class NewsInfo(TypedDict):
    entries: Annotated[list[EntryInfo], f"At most {NEWS_SHOWN}, newest first."]
    more: Annotated[bool, "The log has others that are new."]
    latest: Annotated[int | None, "POST this as `seen`. Null if all has been seen."]


def _seen(viewer: Viewer) -> int:
    return viewer.member.seen if viewer.member else 0


def reported_entries(viewer: Viewer) -> list[Entry]:
    """What has come of the viewer's requests, and of their own characters' work, oldest first.

    The turns of a project that runs by itself are left out, unless one of them brought news.
    """
    seen = _seen(viewer)
    work = entries_where(viewer, REPORTS, after=seen, character__in=[each.pk for each in mine(viewer)])
    answers = entries_where(viewer, ANSWERS, after=seen, request__author=viewer.user_id or 0)
    eventful = {each.project_id for each in work if ran_by_itself(each) and not is_routine(viewer, [each])}
    work = [each for each in work if not ran_by_itself(each) or each.project_id in eventful]
    return sorted([*work, *answers], key=lambda entry: entry.pk)


def _news(viewer: Viewer, read: Callable[[QuerySet[Entry]], Sequence[EntryInfo]]) -> NewsInfo:
    """The newest unseen entries by other people.

    If there are too many, discoveries and the like come before plain rolls, and those before what ran by itself.
    """
    unseen = visible(viewer).filter(pk__gt=_seen(viewer)).order_by("-pk")
    latest = unseen.values_list("pk", flat=True).first()
    if latest is None:
        return {"entries": [], "more": False, "latest": None}
    fresh = read(unseen.filter(pk__lte=latest).exclude(actor=viewer.user_id))
    kept = sorted(fresh, key=lambda entry: (not entry["news"], entry["by_itself"]))[:NEWS_SHOWN]
    return {"entries": [entry for entry in fresh if entry in kept], "more": len(fresh) > len(kept), "latest": latest}


def news_info(viewer: Viewer) -> NewsInfo:
    def rows(entries: QuerySet[Entry]) -> Sequence[EntryInfo]:
        turns = sorted(entries.filter(BY_ITSELF)[:MOST_FOLDED], key=lambda each: is_routine(viewer, [each]))
        chosen = [*entries.exclude(BY_ITSELF)[:NEWS_READ], *turns[:NEWS_READ]]
        return entry_infos(viewer, sorted(chosen, key=lambda each: -each.pk))

    return _news(viewer, rows)


def news_in_short(viewer: Viewer, *, beside: Sequence[int]) -> NewsInfo:
    """The news with runs folded, less what is already reported on the cards of the characters in `beside`."""
    own_answers = ANSWERS & Q(request__in=Request.objects.filter(author=viewer.user_id or 0))
    others = ~Q(REPORTS | own_answers, character__in=beside) | BY_ITSELF

    def on_a_card(row: LogRow) -> bool:
        whose = row["run"]["characters"] if "run" in row else row["characters"]
        return row["by_itself"] and bool(row["news"]) and set(whose) <= set(beside)

    def rows(entries: QuerySet[Entry]) -> Sequence[EntryInfo]:
        listed = outlines(entries.filter(others))
        found, _ = folded(viewer, lambda before, most: listed.filter(pk__lt=before)[:most], NEWS_READ)
        return [row for row in found if not on_a_card(row)]

    return _news(viewer, rows)
