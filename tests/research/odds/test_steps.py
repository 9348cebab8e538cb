"""The chances that the forecast reads are those of the code that rolls."""

import random
from collections import Counter

import pytest

from campaigns.rules.dice import Dice
from research.rules.head_start import most_insight
from research.rules.method import Position
from research.rules.methods import METHODS, terms_for
from research.rules.methods.table import handful
from research.rules.odds.step_chances import tabulate, team_moves
from research.rules.teams import Teammate, team_roll, team_steps
from research.rules.terms import RANGES
from tests.research.odds.reference import random_terms


class NeedsADie(Exception):
    pass


class Scripted(Dice):
    def roll(self, sides):
        if len(self.rolled) == len(self._faces):
            raise NeedsADie(sides)
        return super().roll(sides)


def every_way(roll):
    """The chance of each gain, from rolling every face of every die that the rules ask for."""
    gains, waiting = Counter(), [((), 1.0)]
    while waiting:
        faces, chance = waiting.pop()
        try:
            outcome = roll(Scripted(faces))
        except NeedsADie as need:
            sides = need.args[0]
            waiting += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
        else:
            gains[outcome.successes, outcome.insight] += chance
    return gains


def declared(method, terms, at):
    gains, stepped, repeats = Counter(), {(0, 0): 1.0}, method.repeats(terms, at.mod)
    for count in range(1, max(repeats) + 1):
        before, stepped = stepped, Counter()
        for (successes, insight), chance in before.items():
            for step in method.steps(terms, Position(at.insight + insight, at.mod, help=at.help)):
                if step.chance:
                    stepped[successes + step.successes, insight + step.insight] += chance * step.chance
        for gain, chance in stepped.items():
            gains[gain] += chance * repeats.get(count, 0)
    return gains


def assert_same(one, other):
    for gain in one.keys() | other.keys():
        assert one.get(gain, 0) == pytest.approx(other.get(gain, 0), abs=1e-12), gain


def gathered(steps):
    return sum((Counter({(step.successes, step.insight): step.chance}) for step in steps), Counter())


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_a_method_declares_the_chances_that_its_dice_give(method):
    rng, tried = random.Random(1), 0
    while tried < (40 if method.has_insight else 300):
        terms, mod = random_terms(rng, method.name), rng.choice([*range(-8, 25), 55, 100, 120])
        dice, sides = handful(terms, mod)
        if terms.die ** max(method.repeats(terms, mod)) > 700 or sides**dice > 1300:
            continue
        tried += 1
        insight = rng.randint(0, min(most_insight(method, terms.die), 30))
        at = Position(insight, mod, frozenset(range(1, insight + 1)), rng.randint(0, 2) * method.teamwork)
        rolled = every_way(lambda dice, terms=terms, at=at: method.attempt(terms, at, dice))
        assert_same(rolled, declared(method, terms, at))
        success = sum(chance for (successes, _), chance in rolled.items() if successes > 0)
        learning = sum(chance for (_, gained), chance in rolled.items() if gained)
        assert method.chances(terms, at) == pytest.approx((success, learning), abs=1e-12)


@pytest.mark.parametrize(
    ("insight", "team"),
    [(0, [Teammate(60), Teammate(35, 2)]), (2, [Teammate(0), Teammate(99)]), (3, [Teammate(100)] * 2)],
)
def test_a_team_roll_has_the_chances_that_its_dice_give(insight, team):
    terms = terms_for("percentile", die=3)
    assert_same(
        every_way(lambda dice: team_roll(terms, insight, team, dice)), gathered(team_steps(terms, insight, team))
    )


def test_a_teams_table_is_its_steps_at_every_insight():
    rng = random.Random(2)
    for _ in range(30):
        terms = terms_for("percentile", die=rng.randint(2, 30))
        mods = [rng.randint(-10, 110) for _ in range(rng.randint(2, 9))]
        moves = team_moves(terms, mods, range(terms.die + 1))
        for insight in range(terms.die + 1):
            steps = team_steps(terms, insight, [Teammate(mod) for mod in mods])
            assert_same({move: chances[insight] for move, chances in moves.items()}, gathered(steps))


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_a_table_that_skips_level_stretches_misses_nothing(method):
    rng = random.Random(3)
    for _ in range(25):
        terms, mod = random_terms(rng, method.name), rng.randint(-60, 40)
        insights = range(min(most_insight(method, terms.die), 120) + 1)
        read = mod if method.steps_read_mod else 0
        moves = tabulate(lambda at, terms=terms, read=read: method.steps(terms, Position(at, read)), insights)
        for insight in insights:
            steps = method.steps(terms, Position(insight, mod))
            assert_same({move: chances[insight] for move, chances in moves.items()}, gathered(steps))


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_no_roll_takes_insight_past_the_end_of_the_table(method):
    terms = terms_for(method.name, dc=RANGES["dc"][1], learning_dc=-120, difficulty=RANGES["difficulty"][1])
    for mod in (-120, 50):
        steps = method.steps(terms, Position(most_insight(method, terms.die), mod))
        assert not any(step.chance and step.insight for step in steps)
