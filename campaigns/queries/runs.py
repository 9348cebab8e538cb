"""Runs of like rolls, each summed up in a line."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

from campaigns.models import Entry
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import EntryView, entry_views, visible, with_casts
from campaigns.queries.viewer import Viewer

# Of each run's rolls, and of all the entries that one advance set off.
MOST_SHOWN, MOST_READ = 20, 2000


class RunSummary(TypedDict):
    character: int | None
    line: str
    count: int
    # The last of them, newest first.
    entries: list[EntryView]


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
    return summaries


def set_off_by(viewer: Viewer, entry_ids: Sequence[int], *, most: int = MOST_READ) -> list[Entry]:
    """Oldest first: the automatic rolls that these entries set off, and the work that those ended."""
    standing = visible(viewer).filter(voided_by=None)
    rolls = standing.filter(cause__in=entry_ids, auto=True)
    ended = standing.filter(cause__in=rolls.values("pk"), kind="work_ended")
    return sorted([*rolls[:most], *ended], key=lambda entry: entry.pk)


def what_came_of(viewer: Viewer, entry_id: int) -> list[RunSummary]:
    return summed_up(viewer, set_off_by(viewer, [entry_id]), shown=0)
