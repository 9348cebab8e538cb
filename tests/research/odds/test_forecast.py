import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

from campaigns.rules.dice import Dice
from campaigns.rules.sheets import Sheet
from research.rules.method import Position
from research.rules.methods import METHODS, terms_for
from research.rules.odds import forecast as forecasting
from research.rules.odds.forecast import Start, forecast, forecasts
from research.rules.odds.scenario import PartyMember, Scenario
from research.rules.odds.turns import MOST_ATTEMPTS, MOST_WORKERS, Worker
from research.rules.teams import Teammate, team_roll
from research.rules.terms import MOST_INSIGHT
from tests.research.odds.reference import random_problem, slow_curve, turns

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())


@pytest.fixture(params=["quickest way", "general way"])
def either_way(request, monkeypatch):
    if request.param == "general way":
        monkeypatch.setattr(forecasting, "walk", lambda *problem: None)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['project']['method']}-{case['team']}")
def test_the_worked_cases_hold(case):
    settings = dict(case["project"])
    start = Start(settings.pop("head_start", 0))
    party = [PartyMember("Ada", Sheet({"Lore": score}, intelligence=3)) for score in case["team"]]
    scenario = Scenario(terms_for(**settings), party, start)
    odds = forecast(scenario.terms, scenario.team, start)
    assert odds.chance == pytest.approx(case["chance"], abs=1e-9)
    assert odds.mean == pytest.approx(case["mean"], abs=1e-9)
    assert (odds.median, odds.p90, odds.truncated) == (case["median"], case["p90"], False)
    assert odds.by_attempt[-1] == pytest.approx(odds.chance, abs=1e-10)
    for attempts, chance in case["within"].items():
        assert odds.by_attempt[int(attempts) - 1] == pytest.approx(chance, abs=1e-9)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("method", METHODS)
def test_the_forecast_agrees_with_the_slow_reference(method):
    rng = random.Random(method)
    for _ in range(25):
        terms, team, start = random_problem(rng, method)
        ahead, milestone = forecasts(terms, team, start), rng.randint(1, terms.goal)
        for goal in {milestone, terms.goal}:
            slow, odds = slow_curve(terms, team, start, 48, goal=goal), ahead.reaching(goal)
            assert [odds.within(n) for n in range(len(slow))] == pytest.approx(slow, abs=1e-12), (terms, team, start)
        if team[0].left is not None and goal == terms.goal:
            mean = sum(1 - chance / slow[-1] for chance in slow) if slow[-1] else None
            assert odds.mean == pytest.approx(mean, abs=1e-9)


def play(terms, team, rng):
    """The attempts that one game takes under the real rules, or None if the party runs out."""
    method, insight, successes, crossed = METHODS[terms.method], 0, 0, frozenset()
    for made, rollers in enumerate(turns(terms, team), start=1):
        if terms.team_only:
            outcome = team_roll(terms, insight, [Teammate(roller.mod) for roller in rollers], Dice(source=rng))
        else:
            outcome = method.attempt(terms, Position(insight, rollers[0].mod, crossed), Dice(source=rng))
        insight, successes, crossed = (
            insight + outcome.insight,
            max(successes + outcome.successes, 0),
            crossed | outcome.crossed,
        )
        if successes >= terms.goal:
            return made
    return None


@pytest.mark.parametrize(("method", "together"), [*((name, False) for name in METHODS), ("percentile", True)])
def test_seeded_play_through_the_real_rules_follows_the_forecast(method, together):
    terms, rng, games = terms_for(method, goal=4, double_margin=4, team_only=together), random.Random(4), 1500
    mods = (70, 45, 30) if METHODS[method].teamwork else (9, 2, 5)
    team = [Worker(mod, left) for mod, left in zip(mods, (30, 16, 3), strict=True)]
    odds, played = forecast(terms, team, Start()), [play(terms, team, rng) for _ in range(games)]
    gap = max(abs(sum(made is not None and made <= n for made in played) / games - odds.within(n)) for n in range(50))
    # Fair games stray this far from the true curve once in a thousand runs.
    assert gap < 1.95 / games**0.5


def test_the_list_of_chances_stops_at_the_first_that_is_close_enough():
    for dc in range(3, 20):
        odds = forecast(terms_for("falling_dc", dc=dc, margin=0), [Worker(0)], Start())
        assert odds.chance - odds.by_attempt[-1] <= 1e-10 < odds.chance - odds.by_attempt[-2]


@pytest.mark.parametrize("method", ["falling_dc", "two_dc"])
def test_a_novice_joins_in_once_insight_has_brought_the_dc_within_reach(method):
    terms = terms_for(method, goal=9, dc=60, learning_dc=25, margin=25)
    team = [Worker(20, 30), Worker(-5, 60), Worker(8, 60)]
    ahead = forecasts(terms, team, Start())
    for goal in (2, 9):
        slow = slow_curve(terms, team, Start(), 150, goal=goal)
        assert [ahead.reaching(goal).within(n) for n in range(len(slow))] == pytest.approx(slow, abs=1e-12)


def test_a_vanishing_chance_still_has_an_exact_mean():
    terms, team = terms_for("falling_dc", goal=40, dc=25, margin=0), [Worker(5, 41)]
    odds, hit = forecast(terms, team, Start()), Fraction(1, 20)
    first, second = hit**40, 40 * hit**40 * (1 - hit)
    assert odds.chance == pytest.approx(float(first + second), rel=1e-9, abs=0)
    assert odds.mean == pytest.approx(float((40 * first + 41 * second) / (first + second)), abs=1e-9)


@pytest.mark.parametrize(("mod", "median", "p90"), [(14, 1, 4), (22, 1, 1)])
def test_a_chance_of_exactly_a_half_or_nine_tenths_is_enough(mod, median, p90):
    odds = forecast(terms_for("falling_dc", margin=0), [Worker(mod)], Start())
    assert (odds.median, odds.p90) == (median, p90)


def test_a_half_that_floats_fall_short_of_is_enough():
    # Five of nine tosses of a coin: exactly a half.
    assert forecast(terms_for("percentile", goal=5, die=7), [Worker(50)], Start(7)).median == 9


@pytest.mark.parametrize("successes", [3, 9])
def test_a_project_at_or_past_its_goal_needs_no_attempts(successes):
    odds = forecast(terms_for(goal=3), [], Start(5, successes))
    assert (odds.chance, odds.mean, odds.median, odds.p90, odds.by_attempt) == (1, 0, 0, 0, [1])


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("terms", "team"),
    [
        (terms_for(), []),
        (terms_for(), [Worker(5, 0)]),
        (terms_for("percentile"), [Worker(0)]),
        (terms_for("percentile", team_only=True), [Worker(90)]),
        (terms_for("two_dc"), [Worker(-11)]),
    ],
)
def test_a_hopeless_project_has_no_figures_and_is_not_cut_short(terms, team):
    odds = forecast(terms, team, Start())
    assert (odds.chance, odds.mean, odds.median, odds.by_attempt, odds.truncated) == (0, None, None, [0], False)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("team", "truncated"),
    [
        ([Worker(1)], True),
        ([Worker(1, MOST_ATTEMPTS + 1)], True),
        ([Worker(1, MOST_ATTEMPTS)], False),
        ([Worker(1, 2000), Worker(0, 9000)], False),
        ([Worker(0, 2501), Worker(1, 2500)], False),
        ([Worker(0, 2501), Worker(1, 2501)], True),
        ([Worker(20)], False),
    ],
)
def test_a_forecast_is_truncated_only_when_later_attempts_could_matter(team, truncated):
    odds = forecast(terms_for("percentile", goal=30), team, Start())
    assert odds.truncated is truncated
    assert (len(odds.by_attempt) == MOST_ATTEMPTS) >= truncated


def test_insight_at_its_highest_makes_every_roll_a_success():
    assert forecast(terms_for("knowledge", goal=7), [Worker(-120)], Start(MOST_INSIGHT)).mean == 7


def test_a_team_past_the_bound_is_refused():
    with pytest.raises(ValueError, match="at most 100"):
        forecast(terms_for(), [Worker(0)] * (MOST_WORKERS + 1), Start())
