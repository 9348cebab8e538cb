"""The exact forecast of a project, from its present state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from research.rules.methods import METHODS
from research.rules.odds.approaches import preferences, rooms_that_matter, using_up
from research.rules.odds.budget import Budget, TooManyCombinations
from research.rules.odds.curves import SETTLED, Curves
from research.rules.odds.grid import grid
from research.rules.odds.ladder import LONGEST_LADDER, ladder
from research.rules.odds.step_chances import Chances, steps_of_a_roll, tables_for
from research.rules.odds.strides import strides
from research.rules.odds.turns import MOST_ATTEMPTS, MOST_WORKERS, TurnOrder, Worker, turn_order
from research.rules.odds.walk import walk
from research.rules.terms import Terms

# Sums of floats may fall just short of a chance that is exactly a half, or exactly 1.
ROUNDING = 1e-12


class Start(NamedTuple):
    insight: int = 0
    successes: int = 0


@dataclass(frozen=True)
class Forecast:
    """`curve[n]` is the chance of having got there within n attempts. It stays level past its end."""

    curve: Chances
    truncated: bool = False

    @property
    def chance(self) -> float:
        chance = float(self.curve[-1])
        return 1.0 if chance > 1 - ROUNDING else chance

    @property
    def mean(self) -> float | None:
        """The expected number of attempts, given that it does get there."""
        return float((1 - self.curve / self.curve[-1]).sum()) if self.curve[-1] else None

    @property
    def median(self) -> int | None:
        return self.attempts_for(0.5)

    @property
    def p90(self) -> int | None:
        return self.attempts_for(0.9)

    @property
    def by_attempt(self) -> list[float]:
        end = len(self.curve) if self.truncated else int((self.chance - self.curve <= SETTLED).argmax()) + 1
        return np.minimum(self.curve[1:end], self.chance).tolist() or [self.within(1)]

    def within(self, attempts: int) -> float:
        return min(float(self.curve[attempts]), self.chance) if attempts < len(self.curve) - 1 else self.chance

    def attempts_for(self, chance: float) -> int | None:
        """The fewest attempts that get there with at least this chance."""
        enough = self.curve >= chance * (1 - ROUNDING)
        return int(enough.argmax()) if enough.any() else None


@dataclass(frozen=True)
class Forecasts:
    """A forecast for each number of successes up to the goal."""

    curves: Curves
    start: Start

    def reaching(self, successes: int) -> Forecast:
        if successes <= self.start.successes:
            return Forecast(np.ones(1))
        return Forecast(self.curves.curve(successes - self.start.successes), self.curves.truncated)


def _by_steps(
    rolls: Sequence[Mapping[int, float]], order: TurnOrder, start: Start, goal: int, budget: Budget, *, goal_only: bool
) -> Curves:
    if goal > LONGEST_LADDER:
        return strides(rolls, order, start.successes, goal, budget)
    return ladder(rolls, order, start.successes, goal, budget, goal_only=goal_only)


def _by_approaches(
    terms: Terms, team: Sequence[Worker], start: Start, horizon: int, budget: Budget, *, goal_only: bool
) -> Curves | None:
    """The curves of a table with approaches, or None if nobody can roll on it."""
    # Workers are alike if their stances are, so each is given the number of those in place of a mod.
    distinct = list(dict.fromkeys(worker.stances for worker in team))
    numbered = [worker._replace(mod=distinct.index(worker.stances)) for worker in team]
    order = turn_order(numbered, together=False, horizon=horizon)
    kinds = [preferences(terms, distinct[number], budget) for (number,) in order.kinds]
    if not order.turns or not all(kinds):
        return None
    rooms = rooms_that_matter(terms, kinds, terms.goal - start.successes)
    if all(rooms[best.place] is None for best, *_ in kinds):
        return _by_steps([best.roll for best, *_ in kinds], order, start, terms.goal, budget, goal_only=goal_only)
    return using_up(kinds, rooms, order, start.successes, terms.goal, budget)


def forecasts(
    terms: Terms,
    team: Sequence[Worker],
    start: Start,
    *,
    horizon: int = MOST_ATTEMPTS,
    remote: bool = True,
    goal_only: bool = False,
    budget: Budget | None = None,
) -> Forecasts:
    """The forecasts for every step up to the goal.

    Without `remote` it is quicker, and a chance below 1e-10 may be 0. A table that would take more than the `budget`
    raises `TooManyCombinations`.
    """
    if len(team) > MOST_WORKERS:
        raise ValueError(f"A forecast takes at most {MOST_WORKERS} researchers.")
    never = Curves(lambda successes: np.zeros(1), truncated=False)
    if terms.endless:
        return Forecasts(never, Start())
    method, needed = METHODS[terms.method], terms.goal - start.successes
    if terms.approaches and needed > 0:
        curves = _by_approaches(
            terms, team, start, min(horizon, MOST_ATTEMPTS), budget or Budget(), goal_only=goal_only
        )
        return Forecasts(curves or never, start)
    order = turn_order(team, together=terms.team_only, horizon=min(horizon, MOST_ATTEMPTS))
    if needed <= 0 or not order.turns:
        return Forecasts(never, start)
    if not method.has_insight:
        budget = budget or Budget()
        rolls = [steps_of_a_roll(terms, mod, budget) for (mod,) in order.kinds]
        return Forecasts(_by_steps(rolls, order, start, terms.goal, budget, goal_only=goal_only), start)
    if terms.goal > method.most_goal:
        # Undoing a change of method can leave a goal that could not have been set.
        raise TooManyCombinations
    tables = tables_for(method, terms, start.insight, order.kinds)
    return Forecasts(
        walk(tables, order, needed) or grid(tables, order, needed, remote=remote, goal_only=goal_only), start
    )


def forecast(terms: Terms, team: Sequence[Worker], start: Start, budget: Budget | None = None) -> Forecast:
    return forecasts(terms, team, start, goal_only=True, budget=budget).reaching(terms.goal)
