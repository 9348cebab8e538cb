"""How long learning is expected to take: reading plans, lessons, and what a library lacks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from campaigns.rules.lessons import Classroom
from campaigns.rules.sheets import HIGHEST_SCORE
from campaigns.rules.study import Book


class Shelved(NamedTuple):
    """A text that a character can use, and the points in this skill that they have already had from it."""

    book: Book
    points_had: int = 0


class Stage(NamedTuple):
    """Raising a score from `score` by 1, with the text at `text` on the shelf."""

    score: int
    text: int
    chance: float
    cost: int

    @property
    def time(self) -> float:
        return self.cost / self.chance


@dataclass(frozen=True)
class Plan:
    """A reading plan. `stages` go as far as the texts allow, and `stuck_at` is where they fall short."""

    stages: list[Stage]
    stuck_at: int | None

    @property
    def time(self) -> float:
        return sum(stage.time for stage in self.stages)

    @property
    def periods(self) -> float:
        return sum(1 / stage.chance for stage in self.stages)


def reading_plan(shelf: Sequence[Shelved], *, score: int, wanted: int) -> Plan:
    """The texts that reach the wanted score in the least expected time.

    A failed period changes nothing, so each point is a wait of its own, and the best text with a die can be chosen for
    each score apart. Texts with points run out, so they are shared out among the scores where they save the most.
    """
    rolled: dict[int, Stage] = {}
    for at in range(score, wanted):
        options = [
            Stage(at, index, book.chance(at), book.cost)
            for index, (book, _) in enumerate(shelf)
            if book.points is None and at < book.top and book.chance(at)
        ]
        if options:
            rolled[at] = min(options, key=lambda stage: (stage.time, -stage.chance))
    points = [
        index
        for index, (book, had) in sorted(enumerate(shelf), key=lambda item: item[1].book.cost)
        if book.top > score
        for _ in range((book.points or 0) - had)
    ]

    # A score that no die serves needs a point. The lowest top that will do leaves the most for higher scores.
    tops = sorted(shelf[index].book.top for index in points)
    reached, taken = score, 0
    while reached < wanted:
        if reached not in rolled:
            while taken < len(tops) and tops[taken] <= reached:
                taken += 1
            if taken == len(tops):
                break
            taken += 1
        reached += 1

    times = {at: rolled[at].time if at in rolled else inf for at in range(score, reached)}
    given = _share_points(times, [(index, shelf[index].book) for index in points])
    stages = [Stage(at, given[at], 1.0, shelf[given[at]].book.cost) if at in given else rolled[at] for at in times]
    return Plan(stages, reached if reached < wanted else None)


def _share_points(times: Mapping[int, float], points: Sequence[tuple[int, Book]]) -> dict[int, int]:
    """The text with points to use at each score, where one saves time. `points` has the cheapest first.

    This is a matching of least cost, grown one best swap at a time. A point serves every score below its text's top, so
    a set of scores and points can be paired off when, at every level, the points above it are no fewer than the scores.
    """
    scores: set[int] = set()
    used: list[tuple[int, Book]] = []
    unused = list(points)
    # For each score, how many more points than scores have been chosen from there up.
    spare = dict.fromkeys(times, 0)
    while True:
        best: tuple[int, int] | None = None
        best_saving = (0.0, 0.0)
        cheapest = 0
        for at, time in times.items():
            # The new point must reach above the highest level, up to this score, that has none to spare.
            while not spare[at] and cheapest < len(unused) and unused[cheapest][1].top <= at:
                cheapest += 1
            if cheapest == len(unused) or at in scores:
                continue
            cost = unused[cheapest][1].cost
            saving = (1.0, -cost) if time == inf else (0.0, time - cost)
            if saving > best_saving:
                best, best_saving = (at, cheapest), saving
        if best is None:
            break
        chosen, place = best
        scores.add(chosen)
        used.append(unused.pop(place))
        for at in spare:
            spare[at] += (at < used[-1][1].top) - (at <= chosen)
    used.sort(key=lambda point: (point[1].top, point[0]))
    return {at: index for at, (index, _) in zip(sorted(scores), used, strict=True)}


def expected_lessons(room: Classroom) -> float | None:
    """The expected number of lessons up to and including the next point. None where lessons can give no more."""
    if room.refusal() or room.teacher < 1:
        return None
    lessons, still_waiting = 0.0, 1.0
    while room.student_target < room.die:
        point, momentum = room.chances()
        lessons += still_waiting / (point + momentum)
        still_waiting *= momentum / (point + momentum)
        room = replace(room, momentum=room.momentum + 1)
    # From here the student always passes, and only the teacher's roll is in doubt.
    return lessons + still_waiting / room.chances()[0]


class Gap(NamedTuple):
    """No text with a die raises `score`. If `points`, a text with points does, for as long as they last."""

    score: int
    points: bool


def gaps(books: Sequence[Book]) -> list[Gap]:
    """Where a reader who starts from 0 runs out of texts: at the start, for want of a primer, and at the top."""

    def served(score: int, *, by_points: bool = False) -> bool:
        return any(book.refusal(score) is None for book in books if (book.die is None) == by_points)

    ends = {0, *(book.top for book in books if book.die)} - {HIGHEST_SCORE}
    return [Gap(score, served(score, by_points=True)) for score in sorted(ends) if not served(score)]
