"""The result of a roll, or of a run of rolls, as the page animates it."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from campaigns.models import Entry
from campaigns.queries.kinds import KINDS, Mood
from campaigns.queries.log import EntryInfo
from campaigns.queries.options import Again
from campaigns.queries.sketches import Sketch
from campaigns.queries.viewer import Viewer

BEST_FIRST: tuple[Mood, ...] = ("success", "progress", "", "miss")


class Moment(TypedDict):
    # For a run: all that came of it, in a line.
    line: str
    mood: Mood
    sketch: Sketch
    again: NotRequired[Again]


def moment_of(viewer: Viewer, entries: Sequence[Entry], infos: Sequence[EntryInfo]) -> Moment:
    """Build the moment for one roll or one run. `entries` are oldest first, and their infos are in the same order."""
    kind = KINDS[entries[-1].kind]
    return {
        "line": kind.sum_up(viewer, entries) if len(entries) > 1 else "",
        "mood": min((info["mood"] for info in infos), key=BEST_FIRST.index),
        "sketch": kind.sketch(viewer, entries),
    }
