"""The general algorithm: carry the chance of every pair of successes and insight forward, attempt by attempt.

Only a box around the likely pairs is kept. What falls outside it is added up, and if that could show in the answer the
work is done again with a wider box.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from research.rules.odds.curves import NEGLIGIBLE, SETTLED, Curves
from research.rules.odds.step_chances import NOTHING, Chances, StepChances
from research.rules.odds.turns import TurnOrder

# The box is fitted again after this many attempts, and half as often in a long run, where it changes slowly.
BLOCK, LONG_RUN = 8, 256
# NumPy copies rows that are shorter than its buffer before it multiplies them, which only slows these down.
BUFFER = 64
# The box leaves out a row or column with less than this: for a figure to be read, and for the mean to 1e-9.
FAINT, FAINTER = 1e-13, 1e-18


class _Move(NamedTuple):
    """A move's chances, which are 0 outside the insights from `first` to `last`."""

    successes: int
    insight: int
    chances: Chances
    first: int
    last: int


class _Run(NamedTuple):
    # [n, s] is the chance of exactly s successes after n attempts; the last column is for all that are needed.
    held: Chances
    undecided: float
    dropped: float


def grid(tables: Sequence[StepChances], order: TurnOrder, needed: int, *, remote: bool, goal_only: bool) -> Curves:
    """Work out the curves. With `remote`, even a vanishing chance is right to many digits, as the conditional mean
    needs.

    With `goal_only`, no curve is kept for fewer successes than are needed.
    """
    # errstate keeps the buffer's size to this block and this thread.
    with np.errstate():
        np.setbufsize(BUFFER)
        run = _carry(tables, order, needed, FAINTER if remote else FAINT, goal_only)
        chance = float(run.held[-1, needed])
        if remote and run.dropped * len(run.held) > chance * SETTLED:
            run = _carry(tables, order, needed, chance * FAINTER, goal_only)
    held = run.held
    return Curves(lambda successes: held[:, successes:].sum(axis=1), truncated=run.undecided > SETTLED)


def _carry(tables: Sequence[StepChances], order: TurnOrder, needed: int, faint: float, goal_only: bool) -> _Run:
    moves = [_moves(table) for table in tables]
    moving_until = _moving_until(tables, order)
    moves_from = [min((move.first for move in each[1:]), default=inf) for each in moves]
    succeeds_from = [min((move.first for move in each if move.successes), default=inf) for each in moves]
    most_steps = max(max(table.repeats) for table in tables)
    leap = max(successes for table in tables for successes, _ in table.moves)
    climb = max(insight for table in tables for _, insight in table.moves)

    held = np.zeros((len(order.turns) + 1, needed + 1))
    held[0, 0] = 1
    # The box starts at `fewest` successes and `lowest` insight.
    box, fewest, lowest = np.ones((1, 1)), 0, 0
    by_insight = np.ones(1)
    made, finished, dropped = 0, 0.0, 0.0
    while True:
        undecided = float(by_insight[moving_until[lowest : lowest + len(by_insight)] > made].sum())
        if made == len(order.turns) or undecided <= finished * NEGLIGIBLE:
            break
        turns = order.turns[made : made + (BLOCK if made < LONG_RUN else 2 * BLOCK)]
        width = min(box.shape[1] + len(turns) * most_steps * climb, len(moving_until) - lowest)
        growth = sum(most_steps * leap for turn in turns if succeeds_from[turn] < lowest + width)
        rows = min(len(box) + growth, needed - fewest)
        # Rows past `rows` catch what finishes. One more takes the zeros that a shift in insight pushes off the end.
        before, after, spare = np.zeros((3, rows + leap + climb, width))
        before[: len(box), : box.shape[1]] = box
        by_successes = np.zeros((len(turns), len(before)))
        ones, spare, summed = np.ones(width), spare[:rows], slice(rows if goal_only else 0, None)
        for turn, sums in zip(turns, by_successes, strict=True):
            if moves_from[turn] >= lowest + width:
                # This worker can do nothing yet, so nothing moves and nothing finishes.
                sums[:rows] = 0 if goal_only else np.vecdot(before[:rows], ones)
                continue
            if most_steps == 1:
                _step(before[:rows], after, spare, moves[turn], lowest)
            else:
                _steps(before[:rows], after, moves[turn], lowest, tables[turn].repeats)
            # A row at a time is too little for BLAS to start its threads.
            np.vecdot(after[summed], ones, sums[summed])
            before, after = after, before
        record = held[made + 1 : made + 1 + len(turns)]
        record[:, fewest : fewest + rows] = by_successes[:, :rows]
        record[:, needed] = finished + by_successes[:, rows:].sum(axis=1).cumsum()
        made, finished = made + len(turns), float(record[-1, needed])

        box = before[:rows]
        by_row, by_column = np.vecdot(box, ones), np.einsum("si->i", box)
        kept_rows, kept_columns = (by_row > faint).nonzero()[0], (by_column > faint).nonzero()[0]
        if not len(kept_rows) or not len(kept_columns):
            undecided, dropped = 0.0, dropped + float(by_row.sum())
            break
        box = box[kept_rows[0] : kept_rows[-1] + 1, kept_columns[0] : kept_columns[-1] + 1]
        by_insight = by_column[kept_columns[0] : kept_columns[-1] + 1]
        fewest, lowest = fewest + int(kept_rows[0]), lowest + int(kept_columns[0])
        dropped += float(by_row[by_row <= faint].sum() + by_column[by_column <= faint].sum())
    return _Run(held[: made + 1], undecided, dropped)


def _step(before: Chances, after: Chances, spare: Chances, moves: list[_Move], lowest: int) -> None:
    """Fill `after` with one step from `before`. `spare` is room to work in."""
    rows, width = before.shape
    highest = lowest + width
    flat = after.ravel()
    np.multiply(before, moves[0].chances[lowest:highest], after[:rows])
    after[rows:] = 0
    for successes, insight, chances, first, last in moves[1:]:
        if first >= highest or last < lowest:
            continue
        if not insight and first - lowest > width // 2:
            target = after[successes : successes + rows, first - lowest :]
            target += before[:, first - lowest :] * chances[first:highest]
        else:
            # As one run of memory, the whole box moves faster than most of its columns would.
            shift = successes * width + insight
            target = flat[shift : shift + before.size]
            target += np.multiply(before, chances[lowest:highest], spare).ravel()


def _steps(before: Chances, after: Chances, moves: list[_Move], lowest: int, repeats: dict[int, float]) -> None:
    rows, reached = len(before), np.zeros_like(after)
    reached[:rows] = before
    after[:] = 0
    for count in range(max(repeats) + 1):
        after += repeats.get(count, 0.0) * reached
        done = reached[rows:].copy()
        _step(reached[:rows].copy(), reached, np.empty_like(before), moves, lowest)
        reached[rows:] += done


def _moves(table: StepChances) -> list[_Move]:
    """A table's moves. The one that changes nothing comes first, even where it cannot happen."""
    idle = table.moves.get(NOTHING, np.zeros_like(next(iter(table.moves.values()))))
    return [_Move(*NOTHING, idle, 0, len(idle) - 1)] + [
        _Move(*move, chances, int(possible[0]), int(possible[-1]))
        for move, chances in table.moves.items()
        if move != NOTHING and len(possible := chances.nonzero()[0])
    ]


def _moving_until(tables: Sequence[StepChances], order: TurnOrder) -> Chances:
    """For each insight, the number of the last attempt that could get anywhere from there."""
    last_turn = {turn: number for number, turn in enumerate(order.turns, start=1)}
    last_turn |= dict.fromkeys(order.later, len(order.turns) + 1)
    return np.max(
        [
            (chances > 0) * (last_turn[turn] if move != NOTHING else 0)
            for turn, table in enumerate(tables)
            for move, chances in table.moves.items()
        ],
        axis=0,
    )
