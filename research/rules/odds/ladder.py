"""The algorithm for a method with no insight, where a roll may lose steps as well as gain them.

Having reached a step is then not the same as standing on it, so each step is a target with chances of its own: those
of standing on each lower step without having reached it yet. Neighbouring targets are carried forward together.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from research.rules.odds.budget import Budget
from research.rules.odds.curves import NEGLIGIBLE, SETTLED, Curves
from research.rules.odds.step_chances import Chances
from research.rules.odds.turns import TurnOrder

LONGEST_LADDER = 100
WORK_OF_A_TURN = 5000
# So few targets at a time are too little for BLAS to start its threads.
TOGETHER = 25
CHECK_EVERY = 8
# A chance below this counts as 0, since arithmetic is very slow near the smallest floats.
VANISHING = 1e-200


def ladder(
    rolls: Sequence[Mapping[int, float]], order: TurnOrder, start: int, goal: int, budget: Budget, *, goal_only: bool
) -> Curves:
    """`rolls` has, for each kind of turn, the chance of each number of steps."""
    gaining = {turn for turn, roll in enumerate(rolls) if max(roll) > 0}
    goes_on = bool(gaining & order.later)
    last = max((made for made, turn in enumerate(order.turns, start=1) if turn in gaining), default=0)
    turns, together = order.turns if goes_on else order.turns[:last], 1 if goal_only else TOGETHER

    @cache
    def band(top: int) -> Chances:
        return _carry(rolls, turns, start, range(top, max(top - together, start), -1), budget)

    def curve(successes: int) -> Chances:
        below = (goal - start - successes) % together
        return band(start + successes + below)[:, below]

    return Curves(curve, truncated=goes_on and 1 - float(curve(goal - start)[-1]) > SETTLED)


def _transitions(roll: Mapping[int, float], top: int) -> Chances:
    """[a, b] is the chance of going from step a to step b. Step `top` stands for all above it, and leads nowhere."""
    steps, chances = np.array(list(roll.items())).T
    here = np.arange(top)[:, None]
    cells = here * (top + 1) + np.clip(here + steps.astype(int), 0, top)
    summed = np.bincount(cells.ravel(), np.tile(chances, top), (top + 1) ** 2)
    return np.asarray(summed, float).reshape(top + 1, top + 1)


def _carry(
    rolls: Sequence[Mapping[int, float]], turns: Sequence[int], start: int, targets: range, budget: Budget
) -> Chances:
    """[n, t] is the chance of having reached `targets[t]` within n attempts. The highest target comes first."""
    top = targets[0]
    budget.spend(sum(10 * WORK_OF_A_TURN + 10 * top * len(rolls[turn]) for turn in set(turns)))
    transitions = {turn: _transitions(rolls[turn], top) for turn in set(turns)}
    there = (np.arange(top + 1) >= np.array(targets)[:, None]).astype(float)
    short = 1 - there
    held, arrivals = np.zeros_like(there), np.zeros((len(turns) + 1, len(targets)))
    held[:, start] = 1
    made = 0
    for made, turn in enumerate(turns, start=1):
        held = held.dot(transitions[turn])
        np.vecdot(held, there, arrivals[made])
        held *= short
        if made % CHECK_EVERY == 0:
            budget.spend(CHECK_EVERY * (WORK_OF_A_TURN + top * top * (len(targets) + 4) // 25))
            held[held < VANISHING] = 0
            if held[0].sum() < NEGLIGIBLE:
                break
    return arrivals[: made + 1].cumsum(axis=0)
