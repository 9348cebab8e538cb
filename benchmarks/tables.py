"""A search for the table whose whole forecast takes longest: `python -m benchmarks.tables [how many]`.

Each answer is what the designer works out: the odds, four points along the way, warnings with fixes, and proposals.
The figures are CPU time, with nothing cached.
"""

import os
import random
import sys
import time

import django

from benchmarks.harness import note, verdict
from campaigns.rules.sheets import Sheet
from research.rules.methods import terms_for
from research.rules.odds.budget import TooManyCombinations
from research.rules.odds.forecast import Start
from research.rules.odds.proposals import Wish
from research.rules.odds.scenario import PartyMember, Scenario
from research.rules.rows import read_roll, read_rows
from research.rules.terms import ApproachTerms, CheckTerms

SKILLS = [f"skill {number}" for number in range(6)]
STEPS = ([-1, 0, 1, 2], [0, 0, 0, 1], range(-10, 11), range(-10, 101), [-10] * 10 + [100], [0] * 30 + [1, 100], [1])


def random_scenario(seed: int) -> Scenario:
    """A table and a party, drawn mostly from the ends of what is allowed."""
    rng = random.Random(seed)
    roll, steps = rng.choice(["1d20", "1d100", "10d100", "d66"]), rng.choice(STEPS)
    dice, sides = read_roll(roll)
    totals = range(-20, dice * sides + 90)
    starts = [None, *sorted(rng.sample(totals, rng.choice([3, 19, 99])))]
    approaches = tuple(
        ApproachTerms(
            str(number),
            tuple(CheckTerms(skill, rng.randint(0, 20)) for skill in rng.sample(SKILLS, rng.choice([1, 6]))),
            most=rng.choice([None, 2, 5, 10, 50, 1000]),
        )
        for number in range(rng.choice([0, 0, 0, 2, 4, 8]))
    )
    terms = terms_for(
        "table",
        goal=rng.choice([20, 100, 100, 101, 1000, 5000, 5000]),
        roll=roll,
        skills=SKILLS[:1],
        outcomes=read_rows([{"from": start, "steps": rng.choice(steps)} for start in starts]),
        approaches=approaches,
        limit=rng.choice(["none", "none", "skill"]),
        **{name: rng.random() < 0.25 for name in ("against_dc", "counts_total", "roll_under", "pool")},
    )
    party = [
        PartyMember(str(number), Sheet({skill: rng.randint(-20, 80) for skill in SKILLS}, {}, 0), downtime=900)
        for number in range(rng.choice([1, 4, 100, 100]))
    ]
    return Scenario(terms, party, Start(), deadline=rng.choice([None, 30, 3000]))


def answer(scenario: Scenario) -> bool:
    """Work out all that the designer shows. Returns whether there was a forecast."""
    from research.queries import outlooks

    try:
        _ = scenario.forecast, scenario.chance_on_downtime(), scenario.chance_by_deadline
        outlooks.outlook(scenario, unit="days", landmarks=outlooks.waymarks(scenario, "step"))
        outlooks.warnings(scenario, "days")
        outlooks.proposals(scenario, Wish(0.9, 500), "days")
    except TooManyCombinations:
        return False
    return True


def timed(seed: int) -> tuple[float, int, bool]:
    scenario, start = random_scenario(seed), time.process_time()
    given = answer(scenario)
    return time.process_time() - start, seed, given


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "yaosc_web.settings")
    django.setup()
    many = int(sys.argv[1]) if sys.argv[1:] else 200
    timed(0)
    results = sorted(map(timed, range(many)), reverse=True)
    for seconds, seed, given in results[:5]:
        terms, party = (scenario := random_scenario(seed)).terms, len(scenario.party)
        table = f"{terms.roll}, {len(terms.outcomes)} rows, goal {terms.goal}, {len(terms.approaches)} approaches"
        note(f"seed {seed}, {table}, party of {party}: {1000 * seconds:.0f} ms{'' if given else ', too many'}")
    note(f"{sum(not given for *_, given in results)} of {many} had too many combinations")
    sys.exit(not verdict("the slowest table", 1000 * results[0][0], 1000, "", " ms"))


if __name__ == "__main__":
    main()
