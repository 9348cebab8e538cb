"""What others have done since a member last looked."""

from collections.abc import Iterator, Sequence
from typing import Annotated, TypedDict, TypeVar

from django.db.models import Q, QuerySet

from campaigns.models import Character, Entry, Lesson, Request
from campaigns.queries.advances import deadlines_within
from campaigns.queries.characters import mine
from campaigns.queries.kinds import BY_ITSELF, KINDS, Feat, ran_by_itself
from campaigns.queries.log import EntryInfo, entries_where, entry_infos, visible, with_casts
from campaigns.queries.runs import MOST_FOLDED, LogRow, bookkeeping_folded, folded, is_routine, outlines
from campaigns.queries.time_lost import losses_in_words, lost_in, own_losses
from campaigns.queries.viewer import Viewer

Row = TypeVar("Row", bound=EntryInfo)

NEWS_READ = 40
NEWS_SHOWN, NEWS_ON_HOME = 5, 12
# These are reported on the card of the character whom they concern.
REPORTS = Q(Q(auto=True) | Q(kind__in=("work_ended", "work_deleted", "auto_stopped")), voided_by=None)
ANSWERS = Q(kind="answer", voided_by=None)
AUTO_LESSONS = Q(kind="lesson", auto=True, voided_by=None)
ADVANCES = Q(kind="advance", voided_by=None)
LOSSES = Q(kind__in=("advance", "time_lost"), data__lost__gt=0, voided_by=None)


class NewsInfo(TypedDict):
    entries: Annotated[list[EntryInfo], f"At most {NEWS_SHOWN}, newest first."]
    more: Annotated[bool, "The log has others that are new."]
    latest: Annotated[int | None, "POST this as `seen`. Null if all has been seen."]


class ShortNews(TypedDict):
    entries: list[LogRow]
    # How many of them are not bookkeeping.
    count: int
    feats: list[Feat]
    # All the time that the viewer's characters lost as time passed. The entries do not tell it again.
    losses: list[str]
    # The titles of what has expired meanwhile.
    expired: list[str]
    more: bool
    # One of the entries, other than bookkeeping and routine turns, names a character of the viewer's.
    own: bool
    # So may one of those that were left out.
    more_own: bool
    latest: int | None


def work_key(character_id: int | None) -> str:
    return f"work {character_id}"


def report_key(entry: Entry) -> str:
    """The key in `Member.dismissed` of the report that holds this entry: one answer, or one character's work."""
    return f"answer {entry.request_id}" if entry.request_id else work_key(entry.character_id)


def _seen(viewer: Viewer) -> int:
    return viewer.member.seen if viewer.member else 0


def reported_entries(viewer: Viewer) -> list[Entry]:
    """What has come of the viewer's requests, and of their own characters' work, oldest first.

    The turns of a project that runs by itself are left out, unless one of them brought news.
    """
    seen, own = _seen(viewer), [each.pk for each in mine(viewer)]
    dismissed = viewer.member.dismissed if viewer.member else {}
    after = max(seen, min((dismissed.get(work_key(pk), 0) for pk in own), default=0))
    work = entries_where(viewer, REPORTS, after=after, character__in=own)
    answers = entries_where(viewer, ANSWERS, after=seen, request__author=viewer.user_id or 0)
    work, answers = ([e for e in found if e.pk > dismissed.get(report_key(e), 0)] for found in (work, answers))
    eventful = {each.project_id for each in work if ran_by_itself(each) and not is_routine(viewer, [each])}
    work = [each for each in work if not ran_by_itself(each) or each.project_id in eventful]
    return sorted([*work, *answers], key=lambda entry: entry.pk)


def reported_teaching(viewer: Viewer) -> dict[int, list[Entry]]:
    """For each of the viewer's teachers, the automatic lessons that other players' characters took, oldest first."""
    own, dismissed = {each.pk for each in mine(viewer)}, viewer.member.dismissed if viewer.member else {}
    teaching = {}
    for teacher in own & {each.teacher_id for each in viewer.rows.all(Lesson)}:
        after = max(_seen(viewer), dismissed.get(work_key(teacher), 0))
        lessons = entries_where(viewer, AUTO_LESSONS, after=after, character=teacher)
        if given := [each for each in lessons[::-1] if each.character_id not in own]:
            teaching[teacher] = given
    return teaching


def _unseen(viewer: Viewer) -> tuple[QuerySet[Entry], int | None]:
    """The unseen entries by other people, newest first, and the id of the newest unseen one by anybody."""
    unseen = visible(viewer).filter(pk__gt=_seen(viewer)).order_by("-pk")
    latest = unseen.values_list("pk", flat=True).first()
    return unseen.filter(pk__lte=latest or 0).exclude(actor=viewer.user_id), latest


def _foremost(rows: Sequence[Row], most: int) -> list[Row]:
    """If there are too many, discoveries and the like come before plain rolls, and those before what ran by itself."""
    kept = sorted(rows, key=lambda row: (not row["news"], row["by_itself"]))[:most]
    return [row for row in rows if row in kept]


def news_info(viewer: Viewer) -> NewsInfo:
    entries, latest = _unseen(viewer)
    if latest is None:
        return {"entries": [], "more": False, "latest": None}
    turns = sorted(entries.filter(BY_ITSELF)[:MOST_FOLDED], key=lambda each: is_routine(viewer, [each]))
    chosen = [*entries.exclude(BY_ITSELF)[:NEWS_READ], *turns[:NEWS_READ]]
    fresh = entry_infos(viewer, sorted(chosen, key=lambda each: -each.pk))
    return {"entries": _foremost(fresh, NEWS_SHOWN), "more": len(fresh) > NEWS_SHOWN, "latest": latest}


def _feats_among(viewer: Viewer, entries: QuerySet[Entry]) -> list[Feat]:
    """Oldest first. Only the entries that may have a feat are loaded, however many others there are."""
    families = {next(each for each in kind.__mro__ if "with_feats" in vars(each)) for kind in KINDS.values()}
    found = [entry for family in families for entry in family.with_feats(entries)]  # type: ignore[attr-defined]
    found.sort(key=lambda entry: entry.pk)
    return [each for entry in found for each in KINDS[entry.kind].feats(viewer, [entry])]


def _named_in(row: LogRow) -> set[int]:
    return set(row["run"]["characters"] if "run" in row else row["characters"])


def _unseen_losses(viewer: Viewer, latest: int) -> list[str]:
    """However many entries there are, and whoever let the time pass, so that the figure is whole."""
    if not any(viewer.owns(each) and not each.npc for each in viewer.rows.all(Character)):
        return []
    return own_losses(viewer, with_casts(entries_where(viewer, LOSSES, after=_seen(viewer), before=latest + 1)))


def _unseen_expiries(viewer: Viewer, latest: int) -> list[str]:
    """An expiry has no entry of its own, so it is read from the advances. A GM has it under Needs you."""
    passed = [] if viewer.is_gm else deadlines_within(viewer, 0, viewer.campaign.today)
    advances = entries_where(viewer, ADVANCES, after=_seen(viewer), before=latest + 1) if passed else []
    days = [range(each.today - each.data["amount"], each.today) for each in advances]
    return list(dict.fromkeys(title for title, due in passed if any(due in each for each in days)))


def _without_own_losses(viewer: Viewer, rows: Sequence[LogRow]) -> Iterator[LogRow]:
    """The rows, less what `_unseen_losses` tells."""
    for row in rows:
        if row["kind"] == "advance" and "own_words" in row:
            advance = viewer.rows.named_in_log(Entry, [row["id"]])[row["id"]]
            others = {each: time for each, time in lost_in(viewer, advance).items() if not viewer.owns(each)}
            lines = losses_in_words(viewer, others, capped=advance.data["cap"] is not None)
            yield {**row, "own_words": " ".join(f"{line}." for line in lines), "time_lost": []}
        elif not row.get("time_lost"):
            yield row


def news_in_short(viewer: Viewer, *, beside: Sequence[int]) -> ShortNews:
    """The news that still stands, with runs and bookkeeping folded.

    Its entries leave out what is reported apart: answers to the viewer, the time that their characters lost, and the
    work of the characters in `beside`.
    """
    entries, latest = _unseen(viewer)
    if latest is None:
        return {
            "entries": [],
            "count": 0,
            "feats": [],
            "losses": [],
            "expired": [],
            "more": False,
            "own": False,
            "more_own": False,
            "latest": None,
        }
    own_answers = ANSWERS & Q(request__in=Request.objects.filter(author=viewer.user_id or 0))
    others = (~Q(REPORTS, character__in=beside) | BY_ITSELF) & ~own_answers

    def reported(row: LogRow) -> bool:
        return row["by_itself"] and bool(row["news"]) and _named_in(row) <= set(beside)

    listed = outlines(entries.filter(others, voided_by=None).exclude(kind="void"))
    found, older = folded(viewer, lambda before, most: listed.filter(pk__lt=before)[:most], NEWS_READ)
    found = list(_without_own_losses(viewer, found))
    story = [row for row in found if not row.get("bookkeeping") and not reported(row)]
    kept = _foremost(story, NEWS_ON_HOME)
    books, characters = [row for row in found if row.get("bookkeeping")], {each.pk for each in mine(viewer)}
    own = [row for row in story if _named_in(row) & characters and (row["news"] or not row["by_itself"])]
    unread = entries.filter(~Q(REPORTS, character__in=beside), voided_by=None, pk__lt=older or 0)
    return {
        "entries": bookkeeping_folded(viewer, [*kept, *books], whole=older is None),
        "count": len(kept),
        "feats": [*_feats_among(viewer, unread), *(each for row in story[::-1] for each in row.get("feats", ()))],
        "losses": _unseen_losses(viewer, latest),
        "expired": _unseen_expiries(viewer, latest),
        "more": older is not None or len(story) > len(kept),
        "own": any(row in kept for row in own),
        "more_own": older is not None or any(row not in kept for row in own),
        "latest": latest,
    }
