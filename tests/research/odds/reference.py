"""A slow, obvious forecast to hold the fast one to, and random problems to try them on."""

from collections import Counter

from research.rules.method import Position
from research.rules.methods import METHODS, terms_for
from research.rules.odds.forecast import Start
from research.rules.odds.turns import Worker
from research.rules.rows import read_rows
from research.rules.teams import Teammate, team_steps


def turns(terms, team):
    """Who rolls in each attempt."""
    made = 0
    while True:
        able = [researcher for researcher in team if researcher.left is None or researcher.left > made]
        if len(able) < (2 if terms.team_only else 1):
            return
        yield from [able] if terms.team_only else [[researcher] for researcher in able]
        made += 1


def slow_curve(terms, team, start, attempts, *, goal=None):
    method, states, goal = METHODS[terms.method], Counter({start: 1.0}), goal or terms.goal

    def done():
        return sum(chance for state, chance in states.items() if state.successes >= goal)

    def step(before, rollers):
        after = Counter()
        for (insight, successes), chance in before.items():
            if terms.team_only:
                steps = team_steps(terms, insight, [Teammate(roller.mod) for roller in rollers])
            else:
                steps = method.steps(terms, Position(insight, rollers[0].mod))
            for way in steps:
                if way.chance:
                    # Having got there is for good, whatever later rolls would lose.
                    reached = goal if successes >= goal else min(max(successes + way.successes, 0), goal)
                    after[Start(insight + way.insight, reached)] += chance * way.chance
        return after

    curve = [done()]
    for _, rollers in zip(range(attempts), turns(terms, team), strict=False):
        repeats, stepped, states = method.repeats(terms, rollers[0].mod), states, Counter()
        for count in range(1, max(repeats) + 1):
            stepped = step(stepped, rollers)
            for state, chance in stepped.items():
                states[state] += chance * repeats.get(count, 0)
        curve.append(done())
    return curve


def random_table(rng):
    starts = [None, *sorted(rng.sample(range(-12, 22), rng.randint(0, 9)))]
    return {
        "roll": rng.choice(["1d20", "1d2", "1d6", "2d6", "3d4"]),
        "outcomes": read_rows([{"from": start, "steps": rng.choice([-10, -2, -1, 0, 1, 1, 2, 5])} for start in starts]),
        **{
            name: rng.random() < 0.4
            for name in ("adds_mod", "against_dc", "naturals", "pool", "roll_under", "counts_total")
        },
    }


def random_terms(rng, method):
    return terms_for(
        method,
        goal=rng.randint(1, 7),
        die=rng.choice([2, 5, 12, 20, 20]),
        dc=rng.choice([None, 5, 18, 34]),
        learning_dc=rng.choice([None, 0, 22]),
        margin=rng.choice([None, 0, 3]),
        double_margin=rng.choice([None, 0, 4]),
        difficulty=rng.choice([None, -3, 15]),
        team_only=rng.random() < 0.5,
        **(random_table(rng) if method == "table" else {}),
    )


def random_problem(rng, method):
    terms = random_terms(rng, method)
    mods = [-5, 0, 1, 30, 55, 100, 130] if METHODS[method].teamwork else range(-8, 20)
    limited = rng.random() < 0.6
    team = [Worker(rng.choice(mods), rng.randint(0, 12) if limited else None) for _ in range(rng.randint(1, 4))]
    return (
        terms,
        team,
        Start(
            rng.choice([0, 0, rng.randint(0, terms.die)]) * METHODS[method].has_insight,
            rng.choice([0, rng.randint(0, terms.goal)]),
        ),
    )
