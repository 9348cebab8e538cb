"""The reverse question: which setting gives this party this chance in this much time?"""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import NamedTuple

from research.rules.limits import LIMIT_SETTINGS
from research.rules.methods import METHODS
from research.rules.odds.forecast import ROUNDING, Prospects, prospects
from research.rules.odds.party import Venture
from research.rules.odds.turns import attempts_in, schedule
from research.rules.terms import LEARNING_GAP, RANGES

# A search makes a forecast for each halving, so it looks less far ahead than a single forecast does.
MOST_SEARCHED = 1000
NEARBY = 15
HARDNESS = ("dc", "difficulty")


class Wish(NamedTuple):
    """`time` is None for "however long it takes". A proposal stays within `ranges`."""

    chance: float
    time: int | None = None
    ranges: Mapping[str, tuple[int, int]] = RANGES


class Proposal(NamedTuple):
    """Setting `name` to `value`, along with the rest of `settings`, gives `chance` in the time wished for."""

    name: str
    value: int
    settings: dict[str, int | str | None]
    chance: float


def attempts_within(venture: Venture, time: int | None) -> int:
    if time is None:
        return MOST_SEARCHED
    return min(attempts_in(venture.team, time, together=venture.terms.team_only, pace=venture.pace), MOST_SEARCHED)


def _ahead(venture: Venture, wish: Wish, *, goal_only: bool = True) -> Prospects:
    horizon = attempts_within(venture, wish.time)
    return prospects(venture.terms, venture.team, venture.start, horizon=horizon, remote=False, goal_only=goal_only)


def _first(values: range, wish: Wish, chance_of: Callable[[int], float], *, near: int) -> tuple[int, float] | None:
    """The first of the values that grants the wish, where each is at least as kind as the one before.

    It is usually `near` the present setting, so the search looks there first.
    """
    chances: dict[int, float] = {}

    def grants(value: int) -> bool:
        chances[value] = chance_of(value)
        return chances[value] >= wish.chance * (1 - ROUNDING)

    middle = (near - values.start) * values.step
    start, end = (min(max(place, 0), len(values)) for place in (middle - NEARBY, middle + NEARBY + 1))
    found = bisect_left(values, True, start, end, key=grants)
    if found == start:
        found = bisect_left(values, True, 0, start, key=grants)
    if found == end:
        found = bisect_left(values, True, end, key=grants)
    return (values[found], chances[values[found]]) if found < len(values) else None


def goal(venture: Venture, wish: Wish) -> Proposal | None:
    """The highest goal that grants the wish."""
    most = wish.ranges["goal"][1]
    ahead = _ahead(venture.changed(goal=most), wish, goal_only=False)
    goals = range(most, venture.start.successes, -1)
    found = _first(goals, wish, lambda goal: ahead.reaching(goal).chance, near=venture.terms.goal)
    return found and Proposal("goal", found[0], {"goal": found[0]}, found[1])


def hardness(venture: Venture, wish: Wish) -> Proposal | None:
    """The highest DC, or difficulty, that grants the wish. A learning DC at its usual gap below the DC moves along."""
    terms = venture.terms
    method = METHODS[terms.method]
    name = next((name for name in HARDNESS if name in method.settings), None)
    if name is None:
        return None
    follows = "learning_dc" in method.settings and terms.learning_dc == terms.dc - LEARNING_GAP

    def settings(value: int) -> dict[str, int | str | None]:
        return {name: value, "learning_dc": None} if follows else {name: value}

    def chance_of(value: int) -> float:
        return _ahead(venture.changed(**settings(value)), wish).reaching(terms.goal).chance

    lowest, highest = wish.ranges[name]
    found = _first(range(highest, lowest - 1, -1), wish, chance_of, near=getattr(terms, name))
    # Where even the hardest would do, this setting is not what decides the matter.
    if found is None or found[0] == highest:
        return None
    return Proposal(name, found[0], settings(found[0]), found[1])


def limit(venture: Venture, wish: Wish) -> Proposal | None:
    """The tightest limit that grants the wish: of the present kind if it has a base, or else the same for everyone."""
    kind = venture.terms.limit if venture.terms.limit in LIMIT_SETTINGS else "fixed"
    # All the limits that stop nobody in the time wished for give the same turns, and so the same chance.
    by_turns: dict[tuple[tuple[int, ...], ...], float] = {}

    def chance_of(base: int) -> float:
        limited = venture.changed(limit=kind, limit_base=base)
        order = schedule(limited.team, together=limited.terms.team_only, horizon=attempts_within(limited, wish.time))
        turns = tuple(order.kinds[turn] for turn in order.turns)
        if turns not in by_turns:
            by_turns[turns] = _ahead(limited, wish).reaching(venture.terms.goal).chance
        return by_turns[turns]

    bases = range(min(MOST_SEARCHED, wish.ranges["limit_base"][1]) + 1)
    found = _first(bases, wish, chance_of, near=venture.terms.limit_base)
    return found and Proposal("limit_base", found[0], {"limit": kind, "limit_base": found[0]}, found[1])


def proposals(venture: Venture, wish: Wish) -> list[Proposal]:
    """Each changes one thing, and grants the wish on its own."""
    return [proposal for propose in (goal, hardness, limit) if (proposal := propose(venture, wish))]
