"""The quick algorithm, for a project where every roll that counts is the same tally, whoever makes it.

Workers then differ only in how many such rolls an attempt earns: none, one or many. So the chance of finishing
within so many rolls, and the chance of earning so many rolls, can be worked out apart and put together at the end.
"""

from collections.abc import Sequence

import numpy as np

from research.rules.odds.curves import NEGLIGIBLE, SETTLED, Curves
from research.rules.odds.step_chances import INSIGHT, NOTHING, SUCCESS, Chances, StepChances
from research.rules.odds.turns import TurnOrder

CHECK_EVERY = 16


def walk(tables: Sequence[StepChances], order: TurnOrder, needed: int) -> Curves | None:
    """Work out the curves, or return None if the project is not of this kind."""
    earned: list[Chances] = []
    tally: tuple[Chances, Chances] | None = None
    for moves, repeats in tables:
        idle = float(moves[NOTHING][0]) if NOTHING in moves else 0.0
        if not moves.keys() <= {SUCCESS, INSIGHT, NOTHING} or (idle and repeats != {1: 1.0}):
            return None
        if NOTHING in moves and (moves[NOTHING] != idle).any():
            return None
        if idle == 1:
            earned.append(np.ones(1))
            continue
        if SUCCESS not in moves:
            return None
        hit = moves[SUCCESS] / (1 - idle)
        if tally is None:
            tally = hit, moves.get(INSIGHT, hit * 0) / (1 - idle)
        elif (abs(hit - tally[0]) > 1e-13 * hit).any():
            return None
        counts = {0: idle, 1: 1 - idle} if idle else repeats
        earned.append(np.array([counts.get(count, 0.0) for count in range(max(counts) + 1)]))
    if tally is None:
        return Curves(lambda successes: np.zeros(1), truncated=False)

    arrivals = _arrivals(*tally, needed)
    most_rolls = needed + len(tally[0]) - 1

    def by_rolls(successes: int) -> Chances:
        exactly = np.zeros(most_rolls + 1)
        exactly[successes : successes + len(arrivals[0])] = arrivals[successes - 1]
        return exactly.cumsum()

    if all(chances.tolist() == [0, 1] for chances in earned):

        def curve(successes: int) -> Chances:
            return by_rolls(successes)[: len(order.turns) + 1]
    else:
        rolls = _rolls_earned([earned[turn] for turn in order.turns], most_rolls)

        def curve(successes: int) -> Chances:
            # einsum stays on this thread, where `@` would wake BLAS's threads to fight the server's.
            return np.einsum("ar,r->a", rolls, by_rolls(successes))

    goes_on = any(len(earned[turn]) > 1 for turn in order.later)
    return Curves(curve, truncated=goes_on and 1 - float(curve(needed)[-1]) > SETTLED)


def _arrivals(hit: Chances, miss: Chances, needed: int) -> Chances:
    """[s - 1, m] is the chance that success number s comes after exactly m misses.

    Every path with m misses makes the same misses, so their chance is a common factor. What is left is a sum over the
    insights at which the successes fell, and each further success adds one running sum.
    """
    paths = np.empty((needed, len(hit)))
    paths[0] = last = hit
    for row in paths[1:]:
        last = np.multiply(np.add.accumulate(last), hit, row)
    paths[:, 1:] *= miss[:-1].cumprod()
    return paths


def _rolls_earned(attempts: list[Chances], most: int) -> Chances:
    """[a, r] is the chance that the first a attempts earn r rolls. The last column is for `most` or more."""
    rolls = np.zeros((len(attempts) + 1, most + max(map(len, attempts), default=1)))
    rolls[0, 0] = 1
    short = rolls[0, :most]
    made = 0
    for made, earned in enumerate(attempts, start=1):
        onward = np.correlate(short, earned[::-1], "full")
        rolls[made, : len(onward)] = onward
        short = onward[:most]
        if made % CHECK_EVERY == 0 and short.sum() < NEGLIGIBLE:
            break
    rolls = rolls[: made + 1]
    rolls[:, most] = rolls[:, most:].sum(axis=1).cumsum()
    return rolls[:, : most + 1]
