"""The forecast of a table with approaches, against rolling every face."""

import random
import re
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from campaigns.rules.dice import Dice
from campaigns.rules.sheets import Sheet
from research.rules import limits
from research.rules.approaches import stances, terms_by
from research.rules.method import Position
from research.rules.methods import METHODS, terms_for
from research.rules.odds.forecast import Start, forecasts
from research.rules.odds.turns import Worker
from research.rules.rows import read_roll
from research.rules.terms import ApproachTerms, CheckTerms
from tests.research.odds.reference import random_table
from tests.research.outcome_tables import DEGREES, rows, table

SKILLS, ATTEMPTS = ("Lore", "Charm"), 9


def every_face(terms, approach, sheet):
    """The steps that each way for the dice to fall gives."""
    own, (dice, sides) = terms_by(terms, approach, sheet), read_roll(terms.roll)
    at = Position(0, limits.mod(own, sheet))
    throws = product(range(1, sides + 1), repeat=dice)
    return [METHODS["table"].attempt(own, at, Dice(list(faces))).successes for faces in throws]


def rolled_curve(terms, sheets, start, goal):
    throws = [[every_face(terms, each, sheet) for each in terms.approaches] for sheet in sheets]
    states, curve = Counter({(start, tuple(each.gained for each in terms.approaches)): 1.0}), [0.0]
    for made in range(ATTEMPTS):
        after, own = Counter(), throws[made % len(sheets)]
        for (progress, gained), chance in states.items():
            rooms = [replace(each, gained=steps).room for each, steps in zip(terms.approaches, gained, strict=True)]
            place = max((n for n, room in enumerate(rooms) if room != 0), key=lambda n: sum(own[n]), default=None)
            if progress >= goal or place is None:
                after[progress, gained] += chance
                continue
            for steps, ways in Counter(own[place]).items():
                kept = steps if rooms[place] is None else min(steps, rooms[place])
                now = tuple(old + max(kept, 0) * (n == place and bool(rooms[n])) for n, old in enumerate(gained))
                after[min(max(progress + kept, 0), goal), now] += chance * ways / len(own[place])
        states = after
        curve.append(sum(chance for (progress, _), chance in states.items() if progress >= goal))
    return curve


@pytest.mark.parametrize("seed", range(60))
def test_the_forecast_is_what_rolling_every_face_gives(seed):
    rng = random.Random(seed)
    approaches = tuple(
        ApproachTerms(
            str(number),
            tuple(CheckTerms(skill, rng.randint(0, 9)) for skill in rng.sample(SKILLS, rng.randint(0, 2))),
            bonus=rng.randint(-2, 4),
            most=rng.choice([None, 1, 3, 5, 5, 12]),
            gained=rng.choice([0, 0, 2]),
        )
        for number in range(rng.randint(1, 4))
    )
    settings = random_table(rng) | {"pool": False, "dc": 4, "goal": rng.choice([4, 9, 9, 120])}
    terms, start = terms_for("table", approaches=approaches, skills=["Lore"], **settings), rng.randint(0, 2)
    sheets = [Sheet({name: rng.randint(-2, 12) for name in SKILLS}, {}, 0) for _ in range(rng.randint(1, 3))]
    team = [Worker(0, ATTEMPTS, stances=stances(terms, sheet)) for sheet in sheets]
    ahead = forecasts(terms, team, Start(0, start))
    for goal in (3, terms.goal):
        exact = [ahead.reaching(goal).within(made) for made in range(ATTEMPTS + 1)]
        assert exact == pytest.approx(rolled_curve(terms, sheets, start, goal), abs=1e-12)


def test_the_forecast_says_which_approach_it_takes_and_counts_its_fee(game):
    game.character()
    approaches = [{"name": "Alone"}, {"name": "With a bribe", "bonus": 20, "fee": "50 gp"}]
    project = table(game, rows((None, 0), (20, 1)), goal=3, approaches=approaches)
    odds = game.gm.get(f"{project}outlook/")
    assert (odds["median"], odds["median_fees"], odds["rows"][1]["chance"]) == (3, "150 gp", 1)
    assert "“With a bribe” for Ilse" in odds["notes"][0]
    assert "most progress to be expected" in game.gm.get(f"{project}odds/")["assumes"]


def test_the_designer_warns_when_the_approaches_cannot_reach_the_goal(game):
    odds = game.gm.post("designer/", method="table", goal=10, approaches=[{"name": "The stacks", "most": 5}])
    assert (odds["chance"], odds["truncated"]) == (0, False)
    assert "only 5 more sections" in odds["warnings"][0]["cause"]


def test_too_many_combinations_still_leave_the_table_on_its_page(game):
    approaches = [{"name": str(n), "checks": [{"skill": f"Skill {n}", "dc": 15}], "most": 20} for n in range(8)]
    for n in range(8):
        game.character(name=f"Reader {n}", **{f"Skill {n}": 5})
    project = table(game, DEGREES, against_dc=True, approaches=approaches)
    assert game.gm.get(f"{project}outlook/", expect=409)["code"] == "too_many_combinations"
    page = game.gm.browser().get(game.gm.page(f"{project}odds/")).text
    assert "too many combinations" in page
    assert "+2 sections" in page
    assert re.findall(r'<td class="figure">(.*?)</td>', page) == ["0%", "45%", "50%", "5%"]


def test_rows_have_no_chances_once_every_approach_is_used_up(game):
    project = table(game, DEGREES, against_dc=True, approaches=[{"name": "The stacks", "most": 1}])
    game.gm.post(f"{project}attempts/", character=game.character(), approach="The stacks", dice=[20])
    odds = game.gm.get(f"{project}outlook/")
    assert odds["rows"] == []
    assert odds["warnings"][0]["cause"] == "Finishing is impossible: every approach is used up."
    page = game.gm.browser().get(game.gm.page(f"{project}odds/")).text
    assert ("+2 sections" in page, 'class="figure"' in page) == (True, False)


def test_a_small_table_is_forecast_even_for_someone_who_mostly_loses_steps(game):
    game.character(Lore=-2)
    approaches = [{"name": "The stacks", "most": 4, "bonus": 1}, {"name": "Gossip"}]
    odds = game.gm.get(f"{table(game, DEGREES, against_dc=True, goal=10, approaches=approaches)}outlook/")
    assert odds["truncated"]
    assert 0 < odds["chance"] < 1


def test_the_warning_blames_lost_steps_where_the_approaches_have_few_to_spare(game):
    game.character(Lore=0)
    project = table(game, rows((None, -1), (11, 1)), goal=6, approaches=[{"name": "The stacks", "most": 7}])
    [warning] = game.gm.get(f"{project}outlook/")["warnings"]
    assert "only 7 more sections, and some will be lost" in warning["cause"]


def test_a_chance_that_is_higher_with_limited_time_is_explained(game):
    game.character(Lore=10)
    project = table(game, rows((None, -1), (11, 1)), goal=4, cost=2, approaches=[{"name": "The stacks", "most": 4}])
    assert "runs out of time" not in str(game.gm.get(f"{project}outlook/")["notes"])
    odo = game.character(name="Odo", Lore=0)
    game.gm.post("downtime/", characters=[odo], amount=-game.gm.get(f"characters/{odo}/")["downtime"])
    odds = game.gm.get(f"{project}outlook/")
    assert odds["chance"] < odds["chance_on_downtime"] == pytest.approx(1)
    assert "runs out of time" in odds["notes"][-1]
