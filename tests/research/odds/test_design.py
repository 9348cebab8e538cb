"""Time, budgets, warnings and proposals."""

import random
from itertools import islice

import pytest

from campaigns.rules.sheets import Sheet
from research.rules.methods import METHODS, terms_for
from research.rules.odds import proposals
from research.rules.odds.forecast import Start
from research.rules.odds.proposals import Wish
from research.rules.odds.scenario import PartyMember, Scenario
from research.rules.odds.turns import Worker, attempts_in, time_taken
from research.rules.odds.warnings import cautions
from research.rules.odds.wording import percent_in_words
from tests.research.odds.reference import turns


def member(score, name="Ada", **rest):
    return PartyMember(name, Sheet({"Lore": score}), **rest)


def scenario(*party, pace=None, **settings):
    return Scenario(terms_for(**{"skills": ["Lore"], "goal": 13} | settings), party, Start(), pace)


def test_two_researchers_halve_the_days():
    assert scenario(member(7), member(2)).span(0.5) == (28, 14)


def test_the_time_is_that_of_the_busiest_researcher():
    rng = random.Random(5)
    for _ in range(200):
        terms = terms_for("percentile", team_only=rng.random() < 0.5)
        team = [Worker(mod, rng.choice([None, rng.randint(0, 6)]), rng.randint(0, 9)) for mod in range(4)]
        attempts, spent = rng.randint(0, 25), [0] * 4
        for _, rollers in zip(range(attempts), turns(terms, team), strict=False):
            for roller in rollers:
                spent[roller.mod] += roller.cost
        assert time_taken(team, attempts, together=terms.team_only) == max(spent)


def test_the_attempts_that_fit_in_a_time_are_the_most_that_take_no_longer():
    rng = random.Random(6)
    for _ in range(300):
        how, time = {"together": rng.random() < 0.5, "pace": rng.choice([None, 1, 3])}, rng.randint(0, 20)
        team = [Worker(0, rng.choice([None, rng.randint(0, 9)]), rng.randint(0, 5)) for _ in range(3)]
        fitting = [made for made in range(90) if time_taken(team, made, **how) <= time]
        # Attempts past the party's last are never made, so they need not be counted alike.
        last = len(list(islice(turns(terms_for("percentile", team_only=how["together"]), team), 89)))
        assert min(attempts_in(team, time, **how), last) == min(fitting[-1], last)


def test_free_attempts_still_wait_for_the_pace():
    assert scenario(member(0), cost=0, pace=4).span(0.5) == (28, 6)


def test_a_milestone_is_forecast_like_a_project_of_that_goal():
    whole, part = (scenario(member(7), member(2), method="two_dc", goal=goal) for goal in (13, 4))
    assert whole.span(0.9, whole.forecasts.reaching(4)) == part.span(0.9)


@pytest.mark.parametrize(
    ("party", "pace", "advance", "attempts"),
    [
        ([member(0, downtime=41), member(0, downtime=15)], None, 0, 27),
        ([member(0, downtime=41), member(0, downtime=15)], None, 1, 29),
        ([member(0, downtime=90, paced=2)], 3, 9, 28),
        ([member(0, downtime=0), member(0)], 27, 0, 27),
    ],
)
def test_downtime_the_clock_and_the_pace_bound_the_attempts(party, pace, advance, attempts):
    project = scenario(*party, pace=pace, cost=2)
    assert project.chance_on_downtime(advance=advance) == pytest.approx(project.forecast.within(attempts))


def test_ample_downtime_changes_nothing():
    assert scenario(member(0, downtime=500)).chance_on_downtime() == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_proposal_grants_the_wish_and_one_step_harder_does_not(method):
    skill = 55 if METHODS[method].teamwork else 5
    project = scenario(member(skill), member(skill + 3), method=method, cost=2, goal=10)
    wish = Wish(0.9, 22 if method in ("doubling", "extra_rolls") else 50)

    def chance(settings):
        return project.changed(**settings).forecast.within(wish.time)

    found = [plan.proposal for plan in proposals.plans(project, wish)]
    assert "goal" in [proposal.name for proposal in found]
    for proposal in found:
        assert chance(proposal.settings) == pytest.approx(proposal.chance)
        step = -1 if proposal.name == "limit_base" else 1
        harder = proposal.settings | {proposal.name: proposal.value + step}
        assert proposal.chance >= 0.9 > chance(harder)


def test_a_proposal_is_the_same_however_far_off_the_present_setting_is():
    def proposed(dc, base):
        project = scenario(member(5), member(8), method="falling_dc", dc=dc)
        limited = project.changed(dc=25, limit="fixed", limit_base=base)
        return proposals.hardness(project, Wish(0.9, 30)).value, proposals.limit(limited, Wish(0.9, 30)).value

    assert {proposed(dc, base) for dc, base in [(-100, 0), *((n, n) for n in range(60)), (300, 10_000)]} == {
        proposed(25, 10)
    }


def test_a_dc_method_is_offered_a_goal_a_dc_and_a_limit():
    found = proposals.plans(scenario(member(5), member(8), method="falling_dc"), Wish(0.9, 30))
    assert [plan.proposal.name for plan in found] == ["goal", "dc", "limit_base"]


def test_a_wish_that_no_setting_grants_has_no_proposal():
    assert proposals.plans(scenario(member(5)), Wish(0.9, 2)) == []


def test_the_lone_wizard_is_warned_and_the_fix_works():
    project = scenario(member(7), limit="skill")
    [caution] = cautions(project)
    assert caution.cause == "Finishing is less likely than not: the limit leaves the party 17 attempts in all."
    assert caution.fix == "A limit of 23 attempts plus skill each brings the chance to 90%."
    assert cautions(project.changed(**caution.settings)) == []


@pytest.mark.parametrize(
    ("project", "codes"),
    [
        (scenario(member(5)), []),
        (scenario(member(5), par_skill=5), ["idle_par_skill"]),
        (scenario(member(5), par_skill=5, cost=10), []),
        (scenario(member(5), member(1), minimum_skill=3), ["below_minimum"]),
        (scenario(member(60), member(0), method="percentile"), ["no_contribution"]),
        (scenario(member(-6), method="falling_dc"), ["unlikely", "no_contribution"]),
        (scenario(member(-6), member(5), method="falling_dc"), []),
        (scenario(member(30), member(-10), limit="skill"), ["no_attempts"]),
        (scenario(member(60), method="percentile", team_only=True), ["unlikely"]),
        (scenario(member(5), method="doubling", skills=[]), ["no_skills"]),
        (scenario(member(15), method="two_dc", learning_dc=30), ["idle_learning_dc"]),
        (scenario(member(5), limit="fixed", limit_base=40, pace=40), ["idle_pace"]),
    ],
)
def test_warnings_are_given_where_they_apply_and_only_there(project, codes):
    assert [caution.code for caution in cautions(project)] == codes


def test_side_by_side_keeps_the_chosen_dc_for_the_chosen_method_only():
    others = {method: scenario(member(5), method="doubling", dc=9).under(method) for method in METHODS}
    assert (others["doubling"].terms.dc, others["two_dc"].forecast.median) == (9, 37)


def test_only_the_impossible_reads_0_and_only_the_certain_100():
    assert [percent_in_words(chance) for chance in (0, 6e-9, 0.5, 0.999, 1)] == [
        "0%",
        "under 1%",
        "50%",
        "over 99%",
        "100%",
    ]
