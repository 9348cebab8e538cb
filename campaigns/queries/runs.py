"""Folding runs of similar rolls into one line of the log.

A run is one character's rolls at one thing: those made by hand one after another, or the automatic ones that one entry
set off. Automatic rolls take turns, so their runs are interleaved. A run is always summed up whole, in the place of its
last roll, whichever page its earlier rolls would fall on. The turns of a project that runs by itself are one run for
all its characters together. A reward is told with what earned it, and has no line of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NotRequired, TypedDict

from django.db.models import Q, QuerySet

from campaigns.models import Character, Entry
from campaigns.queries.kinds import BY_ITSELF, KINDS, Feat, data_of, ran_by_itself, subject
from campaigns.queries.log import (
    EVERY_ENTRY,
    EntryInfo,
    entry_infos,
    latest_columns,
    not_voided,
    private_among,
    visible,
)
from campaigns.queries.rewards import Rewarded
from campaigns.queries.rows import LARGEST_ID
from campaigns.queries.time_lost import lost_between_rolls, lost_in
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import span
from campaigns.rules.words import count, some_names

# The fewest rolls that are folded into a line, and how many of the last ones are shown when it is opened.
SHORTEST_RUN, UNDER_A_FOLD = 3, 5
# A page begins no new row once it holds this many entries. A longer run, made by hand, comes in parts.
MOST_FOLDED = 1000
# How many lines of bookkeeping Lately looks past, to fill its rows with the story.
LOOKED_PAST = 30
# The same where an undo has left nothing else, since an advance takes all its automatic rolls with it.
UNDONE_LOOKED_PAST = 300


class RunSummary(TypedDict):
    # Only a run of turns has more than one.
    characters: list[int]
    line: str
    count: int
    # The last of them, newest first.
    entries: list[EntryInfo]
    # The project in which they made a discovery.
    found_in: NotRequired[int | None]


class LogRow(EntryInfo):
    """A line of the log. For a run, it is the info of the last roll, with the `news` of them all."""

    run: NotRequired[RunSummary]
    first_id: NotRequired[int]
    # For a run: how many of its rolls had their dice typed in.
    typed: NotRequired[int]
    # For a GM, if not every player may see it: its tag.
    secrecy: NotRequired[str]
    # The lines that the player added to its rolls.
    notes: NotRequired[list[str]]
    feats: NotRequired[list[Feat]]
    # For a single entry: its rewards, in words.
    given: NotRequired[list[str]]
    # It is bookkeeping, and this much time passed in it.
    bookkeeping: NotRequired[bool]
    time_passed: NotRequired[int]
    # The ids of the viewer's own characters from whom the cap took time in it.
    time_lost: NotRequired[list[int]]
    # It stands for all the bookkeeping in its list.
    books: NotRequired[RunSummary]


class Outline(NamedTuple):
    """The columns of an entry that tell which run it is in."""

    pk: int
    kind: str
    voided_by: int | None
    auto: bool
    cause: int | None
    character: int | None
    skill: int | None
    project: int | None
    text: int | None
    by_itself: bool | None

    @property
    def folds(self) -> bool:
        return KINDS[self.kind].comes_in_runs and not self.voided_by

    @property
    def may_be_bookkeeping(self) -> bool:
        kind = KINDS[self.kind]
        return kind.bookkeeping or bool(self.by_itself) or bool(self.voided_by and (self.auto or kind.follows))

    @property
    def set_off_by(self) -> int | None:
        return self.cause if self.auto and self.folds else None

    @property
    def likeness(self) -> tuple[object, ...]:
        who = None if self.by_itself else self.character
        return self.kind, self.voided_by, self.set_off_by, who, self.skill, self.project, self.text


COLUMNS = (*Outline._fields[:-1], "data__by_itself")


@dataclass
class Group:
    """The entries behind one line of the log: a run's ids, newest first, or a single id."""

    ids: list[int]
    in_part: bool = False
    may_be_bookkeeping: bool = False


# Given an id and a number, it returns the `outlines` of that many entries before that one, newest first.
Reader = Callable[[int, int], Iterable[Sequence[Any]]]


def outlines(entries: QuerySet[Entry]) -> QuerySet[Entry, Any]:
    return entries.values_list(*COLUMNS)


def _automatic_runs(viewer: Viewer, rolls: Sequence[Outline], among: Q) -> dict[object, list[int]]:
    """The ids of the whole runs that these automatic rolls belong to, newest first, keyed by `likeness`."""
    causes, characters = {each.cause or 0 for each in rolls}, {each.character or 0 for each in rolls}
    kinds = [name for name, kind in KINDS.items() if kind.comes_in_runs]
    automatic = not_voided(viewer).filter(kind__in=kinds, auto=True, pk__gt=min(causes))
    theirs = Q(character__in=characters) | Q(BY_ITSELF, project__in={each.project for each in rolls if each.by_itself})
    found = outlines(automatic.filter(theirs, among, cause__in=causes))
    runs: dict[object, list[int]] = defaultdict(list)
    for row in sorted(found, reverse=True):
        runs[Outline._make(row).likeness].append(row[0])
    return runs


def _without_rewards(viewer: Viewer, batch: Sequence[Outline], among: Q) -> list[Outline]:
    """These entries, less the rewards that are told with what earned them."""
    causes = {each.pk: each.cause for each in batch if issubclass(KINDS[each.kind], Rewarded) and not each.voided_by}
    if not causes:
        return list(batch)
    earners = visible(viewer).filter(among, pk__in=set(causes.values()), voided_by=None, data__rewarded=True)
    listed = set(earners.values_list("pk", flat=True))
    return [each for each in batch if causes.get(each.pk) not in listed]


def _read_back(
    viewer: Viewer, read: Reader, among: Q, before: int, size: int
) -> Iterator[tuple[Outline, Sequence[int]]]:
    """Yield entries newest first, reading more as needed.

    An automatic roll comes with the ids of its whole run.
    """
    runs: dict[object, list[int]] = {}
    while True:
        batch = [Outline._make(row) for row in read(before, size)]
        rolls = _without_rewards(viewer, batch, among)
        if unknown := [each for each in rolls if each.set_off_by and each.likeness not in runs]:
            runs = _automatic_runs(viewer, unknown, among) | runs
        yield from ((each, runs.get(each.likeness, ())) for each in rolls)
        if len(batch) < size:
            return
        before, size = batch[-1].pk, min(5 * size, MOST_FOLDED)


def _fill_a_page(groups: Sequence[Group], most_rows: int, spare: int) -> bool:
    most_rows += min(spare, sum(group.may_be_bookkeeping for group in groups))
    sizes = [len(group.ids) for group in groups]
    return sum(size if size < SHORTEST_RUN else 1 for size in sizes) >= most_rows or sum(sizes) >= MOST_FOLDED


def _groups(
    viewer: Viewer, read: Reader, among: Q, most: int, before: int, spare: int
) -> tuple[list[Group], int | None]:
    groups: list[Group] = []
    previous: Outline | None = None
    # The last entry of the page before is read too, to tell whether this one begins in the middle of a run.
    for entry, run in _read_back(viewer, read, among, min(before + 1, LARGEST_ID), 2 * most + spare + 1):
        last, previous = previous, entry
        in_automatic_run = len(run) >= SHORTEST_RUN
        if entry.pk == before or (in_automatic_run and entry.pk != run[0]):
            continue
        goes_on = entry.folds and not entry.set_off_by and last is not None and last.likeness == entry.likeness
        if goes_on and groups and len(groups[-1].ids) < MOST_FOLDED:
            groups[-1].ids.append(entry.pk)
        elif last and _fill_a_page(groups, most, spare):
            groups[-1].in_part |= goes_on
            return groups, last.pk
        else:
            ids = list(run) if in_automatic_run else [entry.pk]
            groups.append(Group(ids, in_part=goes_on, may_be_bookkeeping=entry.may_be_bookkeeping))
    return groups, None


def _summary(run: Sequence[Entry], line: str, last: list[EntryInfo]) -> RunSummary:
    characters = sorted({each.character_id for each in run if each.character_id})
    return {"characters": characters, "line": line, "count": len(run), "entries": last}


def _only_upkeep(viewer: Viewer, run: Sequence[Entry]) -> bool:
    """Routine turns of upkeep are bookkeeping, unless someone added a line to one."""
    if not run[0].project_id or not is_routine(viewer, run) or any(each.note for each in run):
        return False
    projects: Any = Entry.project.field.related_model
    return bool(viewer.rows.one(projects, run[0].project_id).is_upkeep)


def _run_row(viewer: Viewer, group: Group, rolls: Sequence[Entry], last: list[EntryInfo]) -> LogRow:
    """The line for a run. `rolls` are newest first, and `last` holds the infos of the first few of them."""
    kind = KINDS[rolls[0].kind]
    line = kind.sum_up(viewer, rolls[::-1]) + " (part of a longer run)" * group.in_part
    return {
        **last[0],
        "news": kind.news_in(viewer, rolls),
        "run": _summary(rolls, line, last),
        "first_id": rolls[-1].pk,
        "typed": sum(each.entered for each in rolls),
        "notes": [each.note for each in rolls[::-1] if each.note],
        "feats": kind.feats(viewer, rolls[::-1]),
        "bookkeeping": _only_upkeep(viewer, rolls),
        "time_passed": 0,
    }


def _single_row(viewer: Viewer, entry: Entry, info: EntryInfo) -> LogRow:
    row: LogRow = {**info, "given": [each["summary"] for each in info.get("rewards", ())]}
    if info["news"]:
        row["feats"] = KINDS[entry.kind].feats(viewer, [entry])
    data = data_of(entry)
    if data.is_bookkeeping(entry) or _only_upkeep(viewer, [entry]) or (info["voided"] and (entry.auto or data.follows)):
        row["bookkeeping"] = True
        row["time_passed"] = entry.data["amount"] if entry.kind == "advance" and not info["voided"] else 0
        if row["time_passed"] and entry.data["cap"] is not None:
            row["time_lost"] = [each.pk for each in lost_in(viewer, entry) if viewer.owns(each)]
        elif lost_between_rolls(entry) and entry.character_id and not info["voided"]:
            row["time_lost"] = [entry.character_id] * viewer.owns(subject(viewer, entry))
    return row


def with_secrecy(viewer: Viewer, rows: list[LogRow]) -> list[LogRow]:
    """Tag, for a GM, the rows that not every player may see."""
    private = private_among(viewer, [row["id"] for row in rows])
    for row in (each for each in rows if each["id"] in private):
        row["secrecy"] = "GMs only" if KINDS[row["kind"]].gm_only else "private"
    return rows


def folded(
    viewer: Viewer, read: Reader, most: int, before: int = LARGEST_ID, among: Q = EVERY_ENTRY, spare: int = 0
) -> tuple[list[LogRow], int | None]:
    """One page of the log with its runs folded: about `most` lines, newest first, and the `before` of the next page.

    If `read` keeps only some entries, `among` says which, so that no run reaches beyond those. Up to `spare`
    lines of bookkeeping do not count towards `most`.
    """
    groups, older = _groups(viewer, read, among, most, before, spare)
    found = viewer.rows.named_in_log(Entry, (pk for group in groups for pk in group.ids))
    # A run is summed up in the words of its first roll.
    worded = [found[pk] for group in groups for pk in {*group.ids[:UNDER_A_FOLD], group.ids[-1]}]
    infos = {info["id"]: info for info in entry_infos(viewer, worded)}
    rows: list[LogRow] = []
    for group in groups:
        last = [infos[pk] for pk in group.ids[:UNDER_A_FOLD]]
        if len(group.ids) < SHORTEST_RUN:
            rows += [_single_row(viewer, found[info["id"]], info) for info in last]
        else:
            rows.append(_run_row(viewer, group, [found[pk] for pk in group.ids], last))
    return with_secrecy(viewer, rows), older


def log_rows(
    viewer: Viewer, *, count: int, before: int = LARGEST_ID, spare: int = 0, **filters: int | str
) -> tuple[list[LogRow], int | None]:
    def read(before: int, most: int) -> list[Sequence[Any]]:
        return latest_columns(viewer, COLUMNS, most, before=before, **filters)

    among = Q(**{name: filters[name] for name in filters})
    return folded(viewer, read, count, before, among, spare)


def bookkeeping_folded(viewer: Viewer, rows: Sequence[LogRow], *, whole: bool = False) -> list[LogRow]:
    """The rows that tell the story, and then one that holds all the bookkeeping.

    Its line says how much time passed only if the rows are the `whole` of a stretch, and not a choice from it.
    It says who lost time but not how much, since some of those days' losses may be in entries outside it.
    """
    story, books = ([row for row in rows if row.get("bookkeeping", False) is wanted] for wanted in (False, True))
    if not books:
        return story
    time = sum(row["time_passed"] for row in books)
    others = sum(not (row["time_passed"] or row.get("time_lost")) for row in books)
    said = [f"{span(time, viewer.campaign.time_unit) if whole else 'Time'} passed"] * bool(time)
    if lost := sorted({pk for row in books for pk in row.get("time_lost", ())}):
        said.append(f"{some_names([viewer.rows.one(Character, pk).name for pk in lost])} lost time to the cap")
    said += [count(others, "small change")] * bool(others)
    fold: RunSummary = {"characters": [], "line": " · ".join(said), "count": len(books), "entries": [*books]}
    return [*story, {**books[0], "books": fold}]


def lately(viewer: Viewer, *, count: int, **filters: int) -> list[LogRow]:
    """The latest `count` lines of the story, and then one for the bookkeeping among them."""
    rows, older = log_rows(viewer, count=count, spare=LOOKED_PAST, **filters)
    if "project" in filters:
        # A project's turns are its own story.
        rows = [{**row, "bookkeeping": False} if row["by_itself"] and not row["voided"] else row for row in rows]
    nothing_to_tell = all(row.get("bookkeeping") or row["voided"] or row["kind"] == "void" for row in rows)
    if older and nothing_to_tell and any(row["voided"] for row in rows):
        earlier, _ = log_rows(viewer, count=count, before=older, spare=UNDONE_LOOKED_PAST, **filters)
        rows += [row for row in earlier if not row.get("bookkeeping")]
    story = [place for place, row in enumerate(rows) if not row.get("bookkeeping")]
    return bookkeeping_folded(viewer, rows[: story[count]] if len(story) > count else rows)


def is_routine(viewer: Viewer, run: Sequence[Entry]) -> bool:
    """Whether these are turns of a project that runs by itself, and nothing in them stands out."""
    return ran_by_itself(run[0]) and not any(KINDS[each.kind].news_in(viewer, [each]) for each in run)


def summed_up(viewer: Viewer, entries: Sequence[Entry], *, shown: int) -> list[RunSummary]:
    """Sum up entries, with a line for each set of similar rolls and one for every other entry.

    `entries` are oldest first, and none is voided. What ran by itself comes last, unless it brought news.
    """
    runs: dict[object, list[Entry]] = defaultdict(list)
    for each in entries:
        like = (each.kind, None if ran_by_itself(each) else each.character_id, each.skill_id, each.project_id)
        runs[like if KINDS[each.kind].is_roll else each.pk].append(each)
    ordered = sorted(runs.values(), key=lambda run: is_routine(viewer, run))
    infos = iter(entry_infos(viewer, [each for run in ordered for each in run[::-1][: shown or 1]]))
    summaries: list[RunSummary] = []
    for run in ordered:
        latest, kind = [next(infos) for _ in run[: shown or 1]], KINDS[run[0].kind]
        line = kind.sum_up(viewer, run) if kind.is_roll else latest[0]["summary"].removesuffix(".")
        rolls = latest[:shown] if kind.is_roll else []
        summaries.append(_summary(run, line, rolls))
        if rolls and "discovery" in kind.news_in(viewer, run):
            summaries[-1]["found_in"] = run[0].project_id
    return summaries


def set_off_by(viewer: Viewer, entry_ids: Sequence[int]) -> list[Entry]:
    """Oldest first: the automatic rolls that these entries set off, and the work that those ended or stopped."""
    standing = visible(viewer).filter(voided_by=None)
    rolls = standing.filter(cause__in=entry_ids, auto=True)
    ended = standing.filter(cause__in=rolls.values("pk"), kind__in=("work_ended", "auto_stopped"))
    return sorted([*rolls, *ended], key=lambda entry: entry.pk)


def what_came_of(viewer: Viewer, entry_id: int) -> list[RunSummary]:
    return summed_up(viewer, set_off_by(viewer, [entry_id]), shown=0)
