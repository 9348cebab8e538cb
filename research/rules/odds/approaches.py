"""The algorithm for a table with approaches, each researcher taking the best of those that are not used up.

The state is the progress, and the steps that each approach can still give: its room. Only the combinations of rooms
that this party can bring about are listed. The chances are held with a row for each, and a column for each step.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from research.rules.approaches import Stance, best_first
from research.rules.odds.budget import Budget
from research.rules.odds.curves import NEGLIGIBLE, SETTLED, Curves
from research.rules.odds.step_chances import Chances, steps_of_a_roll
from research.rules.odds.turns import TurnOrder
from research.rules.terms import Terms

# The room of each approach: None where it has no limit.
Rooms = tuple[int | None, ...]
WORK_OF_LISTING, WORK_OF_A_MOVE, WORK_OF_A_CELL = 1500, 12_000, 3
# A chance below this counts as 0, since arithmetic is very slow near the smallest floats.
VANISHING = 1e-200


class Choice(NamedTuple):
    """An approach, by its place in the list, with one researcher's chance of each number of steps by it."""

    place: int
    roll: Mapping[int, float]


class Move(NamedTuple):
    """Gaining `steps` by one approach leads from each of some combinations to another, with a chance for each."""

    steps: int
    sources: NDArray[np.intp]
    ends: NDArray[np.intp]
    chances: Chances


def preferences(terms: Terms, stances: Sequence[Stance], budget: Budget) -> list[Choice]:
    """The approaches that a researcher may come to take, best first. None comes after one that has no limit."""
    rolls = [steps_of_a_roll(replace(terms, dc=each.dc), each.mod, budget) for each in stances]
    choices = []
    for place in best_first([sum(steps * chance for steps, chance in roll.items()) for roll in rolls]):
        if not terms.approaches[place].used_up:
            choices.append(Choice(place, rolls[place]))
            if terms.approaches[place].room is None:
                break
    return choices


def rooms_that_matter(terms: Terms, kinds: Sequence[Sequence[Choice]], needed: int) -> Rooms:
    """Each approach's room. Where no steps can be lost, room for all that are needed is as good as no limit."""
    loses = any(min(choice.roll) < 0 for choices in kinds for choice in choices)
    return tuple(each.room if loses or (each.room or 0) < needed else None for each in terms.approaches)


def _moves(kinds: Sequence[Sequence[Choice]], first: Rooms, budget: Budget) -> tuple[int, list[list[Move]]]:
    """The number of combinations, and the moves of each kind of turn.

    Where nobody can gain a step again there are no moves, so that chance drops out.
    """
    listed, numbers = [first], {first: 0}
    found: list[dict[tuple[int, int], list[tuple[int, int, float]]]] = [defaultdict(list) for _ in kinds]
    for source, rooms in enumerate(listed):
        taken = [next((each for each in choices if rooms[each.place] != 0), Choice(0, {0: 1.0})) for choices in kinds]
        budget.spend(WORK_OF_LISTING * sum(len(roll) + 1 for _, roll in taken))
        if all(max(roll) <= 0 for _, roll in taken):
            continue
        for moves, (place, roll) in zip(found, taken, strict=True):
            room, kept = rooms[place], defaultdict[int, float](float)
            for steps, chance in roll.items():
                kept[steps if room is None else min(steps, room)] += chance
            for steps, chance in kept.items():
                after = rooms if room is None or steps <= 0 else (*rooms[:place], room - steps, *rooms[place + 1 :])
                if after not in numbers:
                    numbers[after] = len(listed)
                    listed.append(after)
                moves[place if steps > 0 else 0, steps].append((source, numbers[after], chance))
    return len(listed), [
        [Move(steps, *map(np.array, zip(*each, strict=True))) for (_, steps), each in moves.items()] for moves in found
    ]


def _turn(held: Chances, moves: Sequence[Move]) -> tuple[Chances, float]:
    """The chances after one more attempt, and the chance that it reaches the target, one past the last column."""
    after, arrived, target = np.zeros_like(held), 0.0, held.shape[1]
    for steps, sources, ends, chances in moves:
        moved, size = held[sources] * chances[:, None], min(abs(steps), target)
        if steps >= 0:
            after[ends, size:] += moved[:, : target - size]
            arrived += float(moved[:, target - size :].sum())
        else:
            after[ends, : target - size] += moved[:, size:]
            after[ends, 0] += moved[:, :size].sum(axis=1)
    after[after < VANISHING] = 0
    return after, arrived


def using_up(
    kinds: Sequence[Sequence[Choice]], rooms: Rooms, order: TurnOrder, start: int, goal: int, budget: Budget
) -> Curves:
    """`kinds` has, for each kind of turn, that researcher's `preferences`."""
    combinations, moves = _moves(kinds, rooms, budget)
    cells = [combinations + sum(len(move.sources) for move in each) for each in moves]

    @cache
    def carry(target: int) -> tuple[Chances, float]:
        """The curve of reaching a target, and the chance that is still undecided at its end."""
        budget.spend(WORK_OF_A_CELL * target * max(cells))
        held, arrivals = np.zeros((combinations, target)), [0.0]
        held[0, start] = 1
        for turn in order.turns:
            budget.spend(WORK_OF_A_MOVE * (len(moves[turn]) + 1) + WORK_OF_A_CELL * (target + 8) * cells[turn])
            held, arrived = _turn(held, moves[turn])
            arrivals.append(arrived)
            if held.sum() < NEGLIGIBLE:
                break
        return np.cumsum(arrivals), float(held.sum())

    goes_on = any(move.steps > 0 for turn in order.later for move in moves[turn])
    return Curves(lambda successes: carry(start + successes)[0], truncated=goes_on and carry(goal)[1] > SETTLED)
