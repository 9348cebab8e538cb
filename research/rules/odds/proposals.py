"""The reverse question: which setting gives this party this chance in this much time?"""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import NamedTuple

from research.rules.limits import LIMIT_SETTINGS
from research.rules.methods import METHODS
from research.rules.odds.forecast import ROUNDING, Forecasts, forecasts
from research.rules.odds.scenario import Scenario
from research.rules.odds.turns import turn_order
from research.rules.terms import LEARNING_GAP, RANGES

# A search makes a forecast for each halving, so it looks less far ahead than a single forecast does.
MOST_SEARCHED = 1000
NEARBY = 15
HARDNESS = ("dc", "difficulty")
# A project lasts "about" the time wished for if it takes this share of it, or more.
NEAR_ENOUGH = 0.8

# Changes to a project. None unsets a setting.
SettingChanges = dict[str, bool | int | str | None]


class Wish(NamedTuple):
    """A wish to finish with `chance` within `time`, or with None in any time. A proposal stays within `ranges`."""

    chance: float
    time: int | None = None
    ranges: Mapping[str, tuple[int, int]] = RANGES


class Proposal(NamedTuple):
    """Setting `name` to `value`, along with the rest of `settings`, gives `chance` in the time wished for."""

    name: str
    value: int
    settings: SettingChanges
    chance: float


def attempts_within(scenario: Scenario, time: int | None) -> int:
    if time is None:
        return MOST_SEARCHED
    return min(scenario.attempts(time), MOST_SEARCHED)


def _ahead(scenario: Scenario, wish: Wish, *, goal_only: bool = True) -> Forecasts:
    horizon = attempts_within(scenario, wish.time)
    return forecasts(
        scenario.terms,
        scenario.team,
        scenario.start,
        horizon=horizon,
        remote=False,
        goal_only=goal_only,
        budget=scenario.budget,
    )


def _first(values: range, wish: Wish, chance_of: Callable[[int], float], *, near: int) -> tuple[int, float] | None:
    """The first of the values that grants the wish, with its chance. Each value must be at least as easy as the last.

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


def goal(scenario: Scenario, wish: Wish) -> Proposal | None:
    """The highest goal that grants the wish."""
    most = wish.ranges["goal"][1]
    if scenario.terms.goal > most or scenario.terms.counts_total:
        most = max(most, METHODS[scenario.terms.method].most_goal)
    ahead = _ahead(scenario.changed(goal=most), wish, goal_only=False)
    goals = range(most, scenario.start.successes, -1)
    found = _first(goals, wish, lambda goal: ahead.reaching(scenario.own_goal(goal)).chance, near=scenario.terms.goal)
    return found and Proposal("goal", found[0], {"goal": found[0]}, found[1])


def hardness(scenario: Scenario, wish: Wish) -> Proposal | None:
    """The highest DC, or difficulty, that grants the wish. A learning DC at its usual gap below the DC moves along."""
    terms = scenario.terms
    method = METHODS[terms.method]
    name = next((name for name in HARDNESS if name in method.settings_in_use(terms)), None)
    if name is None:
        return None
    follows = "learning_dc" in method.settings and terms.learning_dc == terms.dc - LEARNING_GAP

    def settings(value: int) -> SettingChanges:
        return {name: value, "learning_dc": None} if follows else {name: value}

    def chance_of(value: int) -> float:
        return _ahead(scenario.changed(**settings(value)), wish).reaching(terms.goal).chance

    lowest, highest = wish.ranges[name]
    found = _first(range(highest, lowest - 1, -1), wish, chance_of, near=getattr(terms, name))
    # Where even the hardest would do, this setting is not what decides the matter.
    if found is None or found[0] == highest:
        return None
    return Proposal(name, found[0], settings(found[0]), found[1])


def limit(scenario: Scenario, wish: Wish) -> Proposal | None:
    """The tightest limit that grants the wish: of the present kind if it has a base, or else the same for everyone."""
    kind = scenario.terms.limit if scenario.terms.limit in LIMIT_SETTINGS else "fixed"
    # All the limits that stop nobody in the time wished for give the same turns, and so the same chance.
    by_turns: dict[tuple[tuple[int, ...], ...], float] = {}

    def chance_of(base: int) -> float:
        limited = scenario.changed(limit=kind, limit_base=base)
        order = turn_order(limited.team, together=limited.terms.team_only, horizon=attempts_within(limited, wish.time))
        turns = tuple(order.kinds[turn] for turn in order.turns)
        if scenario.terms.approaches:
            # Workers with one mod may still differ, so only equal limits are sure to give equal turns.
            turns = tuple((min(worker.left or 0, len(turns)),) for worker in limited.team)
        if turns not in by_turns:
            by_turns[turns] = _ahead(limited, wish).reaching(scenario.terms.goal).chance
        return by_turns[turns]

    bases = range(min(MOST_SEARCHED, wish.ranges["limit_base"][1]) + 1)
    found = _first(bases, wish, chance_of, near=scenario.terms.limit_base)
    return found and Proposal("limit_base", found[0], {"limit": kind, "limit_base": found[0]}, found[1])


class Candidate(NamedTuple):
    """A proposal, the project that it makes, and the time in which that is finished with the chance wished for."""

    proposal: Proposal
    after: Scenario
    time: int

    def lasts(self, time: int) -> bool:
        return self.time >= time * NEAR_ENOUGH


def plans(scenario: Scenario, wish: Wish) -> list[Candidate]:
    """The proposals that each change one setting and finish in time.

    Some may finish far too soon: see `Candidate.lasts`.
    """
    found = []
    for proposal in filter(None, (propose(scenario, wish) for propose in (goal, hardness, limit))):
        after = scenario.changed(**proposal.settings)
        if span := after.span(wish.chance, after.rough_forecast):
            found.append(Candidate(proposal, after, span.time))
    return found
