"""What happens by itself as the clock moves, and needs nobody's time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from campaigns.models import Character
from campaigns.queries.viewer import Viewer


@dataclass(frozen=True)
class Routine:
    """Something that recurs: one roll for each of its characters, `every` so many units after the reading `since`."""

    project_id: int
    title: str
    since: int
    every: int
    characters: list[Character]
    # Each fee that a roll may have.
    fees: list[str]
    deadline: int | None
    # The most turns that it has left, where that can be told. Unless it is `certain`, it may stop sooner.
    most: int | None
    certain: bool
    # The ids of the projects that must be finished before it makes any rolls.
    waits_for: frozenset[int]

    def days(self, after: int, end: int) -> range:
        """The readings at which it falls due, later than `after` and up to `end`."""
        after = max(after, self.since)
        first = after + self.every - (after - self.since) % self.every
        return range(first, min(end, end if self.deadline is None else self.deadline) + 1, self.every)[: self.most]


# Each gives the routines of its own sort that may fall due without a GM doing anything first.
ROUTINES: list[Callable[[Viewer], Iterable[Routine]]] = []


def routines(viewer: Viewer) -> list[Routine]:
    return [routine for source in ROUTINES for routine in source(viewer) if routine.characters]
