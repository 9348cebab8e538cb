"""The algorithm for a table with approaches, each researcher taking the best of those that are not used up.

The state is the progress, and the steps that each approach can still give: its room. Only the combinations of rooms
that this party can bring about are listed. The chances are held in a cell for each of those and each step.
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
WORK_OF_LISTING, WORK_OF_AN_EDGE, WORK_OF_A_TURN, WORK_OF_A_CELL = 1500, 100, 14_000, 4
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


def _edges(moves: Sequence[Move], combinations: int, target: int) -> tuple[NDArray[np.intp], NDArray[np.intp], Chances]:
    """One kind of turn, as the cells that each edge leaves and enters, and its chance. The last cell is the target."""
    here, edges = np.arange(target), [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
    for steps, sources, ends, chances in moves:
        there = np.maximum(here + steps, 0)
        entered = np.where(there < target, ends[:, None] * target + there, combinations * target)
        edges.append(((sources[:, None] * target + here).ravel(), entered.ravel(), chances.repeat(target)))
    leaving, entering, odds = map(np.concatenate, zip(*edges, strict=True))
    return leaving, entering, odds


def using_up(
    kinds: Sequence[Sequence[Choice]], rooms: Rooms, order: TurnOrder, start: int, goal: int, budget: Budget
) -> Curves:
    """`kinds` has, for each kind of turn, that researcher's `preferences`."""
    combinations, moves = _moves(kinds, rooms, budget)
    cells = [combinations + sum(len(move.sources) for move in each) for each in moves]

    @cache
    def carry(target: int) -> tuple[Chances, float]:
        """The curve of reaching a target, and the chance that is still undecided at its end."""
        budget.spend(WORK_OF_AN_EDGE * target * sum(cells) + WORK_OF_A_TURN * 2 * sum(map(len, moves)))
        edges = [_edges(each, combinations, target) for each in moves]
        held, arrivals = np.zeros(combinations * target), [0.0]
        held[start] = 1
        for turn in order.turns:
            budget.spend(WORK_OF_A_TURN + WORK_OF_A_CELL * target * cells[turn])
            leaving, entering, chances = edges[turn]
            after = np.asarray(np.bincount(entering, held.take(leaving) * chances, len(held) + 1), float)
            held = after[:-1]
            held[held < VANISHING] = 0
            arrivals.append(float(after[-1]))
            if held.sum() < NEGLIGIBLE:
                break
        return np.cumsum(arrivals), float(held.sum())

    goes_on = any(move.steps > 0 for turn in order.later for move in moves[turn])
    return Curves(lambda successes: carry(start + successes)[0], truncated=goes_on and carry(goal)[1] > SETTLED)
