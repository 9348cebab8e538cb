"""Helping and team rolls, for the methods that have teamwork."""

from collections.abc import Sequence
from typing import NamedTuple

from campaigns.rules.dice import Dice, chance_at_or_under
from research.rules.method import Outcome, Step
from research.rules.terms import Terms

SMALLEST_TEAM = 2


class Teammate(NamedTuple):
    mod: int
    help: int = 0


def passes(mod: int, dice: Dice) -> bool:
    """The skill roll of a helper or a teammate."""
    return dice.roll(100) <= mod


def team_roll(terms: Terms, insight: int, team: Sequence[Teammate], dice: Dice) -> Outcome:
    """Make a team roll. `facts["passed"]` says who passed, and the help that they held is spent."""
    passed = [passes(mate.mod, dice) for mate in team]
    facts = {"mods": [mate.mod for mate in team], "passed": passed}
    if not any(passed):
        return Outcome(facts=facts)
    held = sum(mate.help for mate, ok in zip(team, passed, strict=True) if ok)
    face = dice.roll(terms.die)
    hit = face <= insight + sum(passed) - 1 + held
    rolled = {"face": face, "insight": insight, "help": held, "hit": hit}
    return Outcome(successes=int(hit), insight=int(not hit), spent_help=True, facts={**facts, **rolled})


def team_steps(terms: Terms, insight: int, team: Sequence[Teammate]) -> list[Step]:
    """Every way in which a team roll can go."""
    # Each teammate who passes raises the target by 1 + their help, and then 1 comes off.
    raised = {0: 1.0}
    for mate in team:
        chance = chance_at_or_under(mate.mod, 100)
        onward = {total: odds * (1 - chance) for total, odds in raised.items()}
        for total, odds in raised.items():
            onward[total + 1 + mate.help] = onward.get(total + 1 + mate.help, 0.0) + odds * chance
        raised = onward
    nobody = raised.pop(0)
    hit = sum(odds * chance_at_or_under(insight + total - 1, terms.die) for total, odds in raised.items())
    miss = sum(odds * (1 - chance_at_or_under(insight + total - 1, terms.die)) for total, odds in raised.items())
    return [Step(hit, 1, 0), Step(miss, 0, 1), Step(nobody, 0, 0)]
