"""The algorithm for a method with no insight and a goal too long for `ladder`'s square matrices.

It keeps only the stretch of steps on which the work may stand, and convolves that with each roll's chances. Where no
roll loses steps, one pass serves every target. Otherwise each target takes a pass of its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from research.rules.odds.budget import Budget
from research.rules.odds.curves import NEGLIGIBLE, SETTLED, Curves
from research.rules.odds.step_chances import Chances
from research.rules.odds.turns import TurnOrder

# A step at either end of the stretch is dropped once its chance is below this.
REMOTE = 1e-30
WORK_OF_A_TURN, WORK_OF_A_STEP = 20_000, 25


class Stretch(NamedTuple):
    """`chances[i]` is the chance of the number `low` + i."""

    low: int
    chances: Chances


def _stretch(roll: Mapping[int, float]) -> Stretch:
    return Stretch(min(roll), np.array([roll.get(steps, 0.0) for steps in range(min(roll), max(roll) + 1)]))


def _carry(turns: Sequence[Stretch], start: int, target: int, budget: Budget) -> Iterator[tuple[float, Stretch]]:
    """From before the first turn on: the chance of having reached the target, and where the work stands if not."""
    arrived, low, held = 0.0, start, np.ones(1)
    yield arrived, Stretch(low, held)
    for roll in turns:
        budget.spend(WORK_OF_A_TURN + len(held) * (WORK_OF_A_STEP + len(roll.chances) // 3))
        low, held = low + roll.low, np.convolve(held, roll.chances)
        if low < 0:
            low, held = 0, np.append(held[: 1 - low].sum(), held[1 - low :])
        short = max(target - low, 0)
        arrived += float(held[short:].sum())
        likely = (held[:short] > REMOTE).nonzero()[0]
        first, end = (int(likely[0]), int(likely[-1]) + 1) if len(likely) else (0, 0)
        low, held = low + first, held[first:end]
        yield arrived, Stretch(low, held)
        if held.sum() < NEGLIGIBLE:
            return


def strides(rolls: Sequence[Mapping[int, float]], order: TurnOrder, start: int, goal: int, budget: Budget) -> Curves:
    """`rolls` has, for each kind of turn, the chance of each number of steps."""
    kinds = [_stretch(roll) for roll in rolls]
    turns = [kinds[turn] for turn in order.turns] if any(max(roll) > 0 for roll in rolls) else []

    if any(kind.low < 0 for kind in kinds):

        @cache
        def curve(successes: int) -> Chances:
            return np.array([arrived for arrived, _ in _carry(turns, start, start + successes, budget)])
    else:
        arrivals, stands = zip(*_carry(turns, start, goal, budget), strict=True)
        lows, sizes = np.array([(low, len(held)) for low, held in stands]).T
        # For each turn, end to end: a 0, and then the chance of its highest step, of its highest two, and so on.
        tails = np.concatenate([part for _, held in stands for part in ([0.0], held[::-1].cumsum())])
        firsts, arrived = (sizes + 1).cumsum() - sizes - 1, np.array(arrivals)

        @cache
        def curve(successes: int) -> Chances:
            there = tails[firsts + np.clip(lows + sizes - start - successes, 0, sizes)]
            return np.maximum.accumulate(arrived + there)

    goes_on = any(max(rolls[turn]) > 0 for turn in order.later)
    return Curves(curve, truncated=goes_on and 1 - float(curve(goal - start)[-1]) > SETTLED)
