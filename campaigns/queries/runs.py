"""Runs of like rolls, each summed up in a line."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from django.db.models import QuerySet

from campaigns.models import Entry
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import EntryView, entries_in_sight, entry_views, matching, sight, visible, with_casts
from campaigns.queries.prepared import fetch_values
from campaigns.queries.viewer import Viewer

# Of each run's rolls, and of all the entries that one advance set off.
MOST_SHOWN, MOST_READ = 20, 2000
# A page of the log looks at no more entries than this. It folds a run of at least so many, over its last few rolls.
MOST_FOLDED, SHORTEST_RUN, UNDER_A_FOLD = 200, 3, 5


class RunSummary(TypedDict):
    character: int | None
    line: str
    count: int
    # The last of them, newest first.
    entries: list[EntryView]
    # The project in which they made a discovery.
    found_in: NotRequired[int | None]


class LogRow(EntryView):
    """A line of the log. One that stands for a run is that run's last roll, with the `news` of them all."""

    run: NotRequired[RunSummary]
    first_id: NotRequired[int]
    # The lines that the player added to its rolls.
    notes: NotRequired[list[str]]


def to_fold(entries: QuerySet[Entry], most: int = MOST_FOLDED) -> QuerySet[Entry, Any]:
    columns = ("pk", "kind", "voided_by", "auto", "cause", "character", "skill", "project", "text")
    return entries.values_list(*columns)[: most + 1]


def _like_rolls(found: Sequence[Any], most: int) -> tuple[list[list[int]], int | None]:
    """Ids, in up to `most` rows, and the id to read on from. Automatic rolls take turns, so theirs are interleaved."""
    runs: dict[object, list[int]] = defaultdict(list)
    previous, stretch, rows = None, 0, 0
    for place, (pk, name, voided, auto, cause, *about) in enumerate(found):
        like = (name, auto and cause, *about) if KINDS[name].comes_in_runs and not voided else (pk,)
        stretch, previous = stretch + (like != previous), like
        key = (like, 0 if auto else stretch)
        if place == MOST_FOLDED or (rows >= most and key not in runs):
            return list(runs.values()), found[place - 1][0]
        runs[key].append(pk)
        rows += 1 if (length := len(runs[key])) < SHORTEST_RUN else 2 - length if length == SHORTEST_RUN else 0
    return list(runs.values()), None


def folded(viewer: Viewer, entries: Sequence[Any], most: int) -> tuple[list[LogRow], int | None]:
    """About `most` rows, newest first, and the `before` of the next page. `entries` is from `to_fold`."""
    groups, older = _like_rolls(entries, most)
    found = viewer.rows.named_in_log(Entry, (pk for group in groups for pk in group))
    runs = {group[0]: [found[pk] for pk in group] for group in groups if len(group) >= SHORTEST_RUN}
    alone = [pk for group in groups if group[0] not in runs for pk in group]
    # A run is summed up in the words of its first roll.
    shown = [*(found[pk] for pk in alone), *(each for run in runs.values() for each in (*run[:UNDER_A_FOLD], run[-1]))]
    views = {view["id"]: view for view in entry_views(viewer, shown)}
    rows: dict[int, LogRow] = {pk: {**views[pk]} for pk in alone}
    for pk, run in runs.items():
        kind, last = KINDS[run[0].kind], [views[each.pk] for each in run[:UNDER_A_FOLD]]
        line = kind.sum_up(viewer, run[::-1])
        rows[pk] = {
            **last[0],
            "news": kind.news_in(viewer, run),
            "run": {"character": run[0].character_id, "line": line, "count": len(run), "entries": last},
            "first_id": run[-1].pk,
            "notes": [each.note for each in run[::-1] if each.note],
        }
    return [rows[pk] for pk in sorted(rows, reverse=True)], older


def _latest(most: int, *filters: str, **values: Any) -> QuerySet[Entry, Any]:
    wanted = {name: values.pop(f"filter_{name}") for name in filters}
    return to_fold(matching(entries_in_sight(**values), **wanted), most)


def log_rows(viewer: Viewer, *, count: int, **filters: int | str) -> tuple[list[LogRow], int | None]:
    """Twice as many entries as rows are usually enough. Only long runs need more to be read."""
    values = {f"filter_{name}": value for name, value in filters.items()} | viewer.cached(sight)
    entries = fetch_values(_latest, 2 * count, *filters, **values)
    if len(entries) > 2 * count and _like_rolls(entries, count)[1] is None:
        entries = fetch_values(_latest, MOST_FOLDED, *filters, **values)
    return folded(viewer, entries, count)


def lately(viewer: Viewer, *, count: int, **filters: int) -> list[LogRow]:
    return log_rows(viewer, count=count, **filters)[0]


def summed_up(viewer: Viewer, entries: Sequence[Entry], *, shown: int = MOST_SHOWN) -> list[RunSummary]:
    """`entries` are oldest first, and none is voided. One that is no roll has a line to itself."""
    runs: dict[object, list[Entry]] = defaultdict(list)
    for each in with_casts(entries):
        like = (each.kind, each.character_id, each.skill_id, each.project_id)
        runs[like if KINDS[each.kind].is_roll else each.pk].append(each)
    views = iter(entry_views(viewer, [each for run in runs.values() for each in run[::-1][: shown or 1]]))
    summaries: list[RunSummary] = []
    for run in runs.values():
        latest, kind = [next(views) for _ in run[: shown or 1]], KINDS[run[0].kind]
        line = kind.sum_up(viewer, run) if kind.is_roll else latest[0]["summary"].removesuffix(".")
        rolls = latest[:shown] if kind.is_roll else []
        summaries.append({"character": run[0].character_id, "line": line, "count": len(run), "entries": rolls})
        if rolls and "discovery" in kind.news_in(viewer, run):
            summaries[-1]["found_in"] = run[0].project_id
    return summaries


def set_off_by(viewer: Viewer, entry_ids: Sequence[int], *, most: int = MOST_READ) -> list[Entry]:
    """Oldest first: the automatic rolls that these entries set off, and the work that those ended."""
    standing = visible(viewer).filter(voided_by=None)
    rolls = standing.filter(cause__in=entry_ids, auto=True)
    ended = standing.filter(cause__in=rolls.values("pk"), kind="work_ended")
    return sorted([*rolls[:most], *ended], key=lambda entry: entry.pk)


def what_came_of(viewer: Viewer, entry_id: int) -> list[RunSummary]:
    return summed_up(viewer, set_off_by(viewer, [entry_id]), shown=0)
