"""The odds of tables, lost steps included."""

import random
from fractions import Fraction
from math import comb

import pytest

from research.rules.methods import WITH_INSIGHT, terms_for
from research.rules.methods.table import row_chances
from research.rules.odds.forecast import Start, forecast, forecasts
from research.rules.odds.luck import Roll, luck
from research.rules.odds.turns import Worker
from research.rules.rows import read_rows
from tests.research.odds.reference import slow_curve
from tests.research.outcome_tables import CAROUSING, DEGREES, rows, table


def terms_with(*pairs, **settings):
    return terms_for("table", outcomes=read_rows(rows(*pairs)), **settings)


def test_a_fair_walk_from_a_floor_of_0_takes_n_times_n_plus_1_attempts():
    ahead = forecasts(terms_with((None, -1), (2, 1), roll="1d2", goal=12), [Worker(0)], Start())
    assert [ahead.reaching(step).mean for step in range(1, 13)] == pytest.approx([n * (n + 1) for n in range(1, 13)])


def test_each_step_on_a_long_way_has_the_chance_of_ever_being_reached():
    terms, team, start = (
        terms_with((None, -10), (4, -1), (9, 3), (19, 30), goal=47),
        [Worker(0), Worker(2)],
        Start(0, 4),
    )
    ahead = forecasts(terms, team, start)
    for step in (5, 7, 21, 22, 23, 24, 47):
        slow = slow_curve(terms, team, start, 30, goal=step)
        assert [ahead.reaching(step).within(made) for made in range(31)] == pytest.approx(slow, abs=1e-12)


def test_the_largest_dice_are_counted_exactly():
    assert row_chances(terms_with((None, 0), (998, 1), roll="10d100"), 0)[1] == float(Fraction(comb(12, 2), 100**10))
    two_tops = 1 - Fraction(5, 6) ** 10 - 10 * Fraction(5, 6) ** 9 / 6
    assert row_chances(terms_with((None, 0), (7, 1), roll="1d6", pool=True), 12)[1] == float(two_tops)


def test_a_table_that_mostly_loses_is_cut_short_and_one_that_never_gains_is_not():
    uphill = forecast(terms_with((None, -10), (20, 1), goal=30), [Worker(0)], Start())
    flat = forecast(terms_with((None, -1), (21, 1)), [Worker(0)], Start())
    assert uphill.chance == pytest.approx(0.05**30 * (1 + 4970 * 0.95), rel=0.01, abs=0)
    assert (uphill.truncated, flat.chance, flat.truncated) == (True, 0, False)


def test_a_lost_step_is_no_luck():
    rng = random.Random(1)
    assert luck([Roll(0.5, 0, -rng.randint(1, 3), 0) for _ in range(9)])["verdict"] == "very unlucky"


def test_the_designer_gives_each_rows_chance_and_compares_only_the_methods_with_insight(game):
    game.character(Lore=4), game.character(Lore=0)
    odds = game.gm.post("designer/", method="table", skills=["Lore"], against_dc=True, outcomes=DEGREES, goal=3)
    assert [row["chance"] for row in odds["rows"]] == pytest.approx([0.15, 0.45, 0.4, 0])
    assert [each["method"] for each in odds["methods"]] == list(WITH_INSIGHT)


@pytest.mark.parametrize("against_dc", [True, False])
def test_a_dc_is_proposed_only_for_a_table_that_reads_it(game, against_dc):
    game.character()
    settings = {"method": "table", "against_dc": against_dc, "outcomes": rows((None, 0), (5, 1)), "goal": 5}
    proposals = game.gm.post("designer/", wish_time=20, **settings)["proposals"]
    assert proposals
    assert any("dc" in each["settings"] for each in proposals) == against_dc


def test_an_endless_table_has_chances_for_its_rows_and_no_finish(game):
    game.character()
    project = table(game, CAROUSING, endless=True, goal=1, deadline=1, fee="1 gp")
    odds = game.gm.get(f"{project}outlook/")
    assert [row["chance"] for row in odds["rows"]] == [0.5, 0.5]
    assert odds.items() >= {"median": None, "warnings": [], "chance_by_deadline": None, "notes": []}.items()
    assert "finish" not in game.gm.browser().get(game.gm.page(f"{project}odds/")).text


def test_a_table_with_no_step_in_reach_says_so(game):
    game.character()
    [unlikely] = game.gm.get(f"{table(game, [{'text': 'Dust'}, {'from': 21, 'steps': 1}])}outlook/")["warnings"]
    assert "no row that the party can roll gains any sections" in unlikely["cause"]


@pytest.mark.parametrize("lowest", [-3, 0, 1])
def test_each_step_of_a_long_goal_agrees_with_the_slow_forecast(lowest):
    terms, start = terms_with((None, lowest), (9, 3), (19, 30), goal=150), Start(0, 2)
    team = [Worker(0, 9), Worker(6)]
    ahead = forecasts(terms, team, start)
    for step in (3, 33, 101, 150):
        slow = slow_curve(terms, team, start, 40, goal=step)
        assert [ahead.reaching(step).within(made) for made in range(41)] == pytest.approx(slow, abs=1e-12)


def test_the_longest_steady_work_and_a_project_in_points_are_forecast(game):
    game.character(Lore=4)
    assert game.gm.get(f"{game.project(method='steady', goal=5000)}outlook/")["median"] == 5000
    odds = game.gm.post("designer/", method="table", skills=["Lore"], counts_total=True, goal=5000, wish_time=100)
    assert (odds["median"], odds["methods"]) == (345, [])
    assert 1000 < odds["proposals"][0]["settings"]["goal"] < 1450


def test_a_forecast_that_would_take_too_long_says_so(game):
    game.character()
    project = table(game, rows((None, -10), (91, 100)), roll="1d100", goal=5000)
    assert game.gm.get(f"{project}odds/", expect=409)["code"] == "too_many_combinations"
    assert "too many combinations" in game.gm.browser().get(game.gm.page(f"{project}odds/")).text


def test_a_table_with_no_steps_at_all_is_offered_as_an_endless_activity(game):
    game.character()
    project = table(game, [{"text": "Jail"}, {"from": 11, "text": "A patron"}])
    [unlikely] = game.gm.get(f"{project}outlook/")["warnings"]
    assert {"endless": True} in unlikely.values()
