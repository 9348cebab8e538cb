"""A method's chances, laid out as arrays over every insight that a project can still reach."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from campaigns.rules.dice import chance_at_or_under
from research.rules.head_start import most_insight
from research.rules.method import Method, Position, Step
from research.rules.methods import METHODS
from research.rules.odds.budget import Budget
from research.rules.terms import Terms

Chances = NDArray[np.float64]
# The successes and the insight that a step gives.
Move = tuple[int, int]
SUCCESS, INSIGHT, NOTHING = (1, 0), (0, 1), (0, 0)
WORK_OF_A_ROLL, WORK_OF_A_ROW = 45_000, 2500


class StepChances(NamedTuple):
    """The chances of one worker's, or one team's, attempt. Index 0 of each array is the project's present insight."""

    moves: dict[Move, Chances]
    repeats: dict[int, float]


def steps_of_a_roll(terms: Terms, mod: int, budget: Budget) -> dict[int, float]:
    """For a method with no insight: the chance of each number of steps that one roll can give."""
    steps = METHODS[terms.method].steps(terms, Position(0, mod))
    budget.spend(WORK_OF_A_ROLL + WORK_OF_A_ROW * len(steps))
    chances: dict[int, float] = {}
    for chance, successes, _ in steps:
        if chance:
            chances[successes] = chances.get(successes, 0.0) + chance
    return chances


def tabulate(steps_at: Callable[[int], list[Step]], insights: range) -> dict[Move, Chances]:
    """Each move's chance at every insight.

    Insight never makes a step worse, so steps that are the same at two insights are the same between them, and are not
    worked out again.
    """
    runs: list[list[Step]] = []
    lengths: list[int] = []
    index, size = 0, len(insights)
    while index < size:
        steps = steps_at(insights[index])
        if runs and steps == runs[-1]:
            end = size
            if steps_at(insights[-1]) != steps:
                end = bisect_left(insights, True, lo=index + 1, key=lambda insight: steps_at(insight) != runs[-1])
            lengths[-1] += end - index
            index = end
        else:
            runs.append(steps)
            lengths.append(1)
            index += 1
    moves: dict[Move, list[float]] = {}
    for run, steps in enumerate(runs):
        for chance, successes, insight in steps:
            if chance:
                if (successes, insight) not in moves:
                    moves[successes, insight] = [0.0] * len(runs)
                moves[successes, insight][run] += chance
    return dict(zip(moves, np.array(list(moves.values())).repeat(lengths, axis=1), strict=True))


def team_moves(terms: Terms, mods: Collection[int], insights: range) -> dict[Move, Chances]:
    """`teams.team_steps` for every insight at once, since a large team's are slow to ask for one by one."""
    passes = np.ones(1)
    for mod in mods:
        if chance := chance_at_or_under(mod, 100):
            passes = np.correlate(passes, (chance, 1 - chance), "full")
    hit = np.minimum(np.add.outer(insights, np.arange(len(passes) - 1)), terms.die) / terms.die
    moves = {
        SUCCESS: (hit * passes[1:]).sum(axis=1),
        INSIGHT: ((1 - hit) * passes[1:]).sum(axis=1),
        NOTHING: np.full(len(insights), passes[0]),
    }
    return {move: chances for move, chances in moves.items() if chances.any()}


def solo_moves(method: Method, terms: Terms, mods: Collection[int], insights: range) -> dict[int, dict[Move, Chances]]:
    """The moves for each mod, from as few tables as the method allows."""

    def table(mod: int, over: range = insights) -> dict[Move, Chances]:
        return tabulate(lambda at: method.steps(terms, Position(at, mod)), over)

    if not method.steps_read_mod:
        return dict.fromkeys(mods, table(0))
    if not method.insight_adds_to_mod or len(mods) < 2:
        return {mod: table(mod) for mod in mods}
    lowest = min(mods)
    shared = table(lowest, range(insights.start, insights.stop + max(mods) - lowest))
    return {
        mod: {move: own for move, chances in shared.items() if (own := chances[mod - lowest :][: len(insights)]).any()}
        for mod in mods
    }


def tables_for(method: Method, terms: Terms, insight: int, kinds: Collection[tuple[int, ...]]) -> list[StepChances]:
    """The table of each kind of turn. They stop at the highest insight that any of the turns can bring."""
    top = most_insight(method, terms.die)
    insights = range(min(insight, top), top + 1)
    if terms.team_only:
        tables = [StepChances(team_moves(terms, mods, insights), {1: 1.0}) for mods in kinds]
    else:
        by_mod = solo_moves(method, terms, {mod for (mod,) in kinds}, insights)
        tables = [StepChances(by_mod[mod], method.repeats(terms, mod)) for (mod,) in kinds]
    size = 1 + max(
        (
            int(chances.nonzero()[0][-1]) + gain
            for table in tables
            for (_, gain), chances in table.moves.items()
            if gain
        ),
        default=0,
    )
    return [
        StepChances({move: chances[:size] for move, chances in moves.items()}, repeats) for moves, repeats in tables
    ]
