"""A scenario's odds as views, with their sentences. Whoever calls these has settled who may see the scenario."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from campaigns.queries.viewer import View, pick
from campaigns.rules.time import span
from research.rules.methods import METHODS
from research.rules.odds import proposals
from research.rules.odds.comparison import under_each_method
from research.rules.odds.forecast import Forecast
from research.rules.odds.party import Scenario
from research.rules.odds.turns import MOST_ATTEMPTS
from research.rules.odds.warnings import cautions, too_late
from research.rules.odds.wording import count, percent, setting
from research.rules.terms import RANGES

# A lucky table, an ordinary one and an unlucky one.
QUANTILES = {"p10": 0.1, "median": 0.5, "p90": 0.9}
MOST_LANDMARKS = 100


class Landmark(NamedTuple):
    kind: str
    at: int
    title: str


def waymarks(scenario: Scenario, step_name: str) -> list[Landmark]:
    """The first step and the quarters of the way, for a project that has nothing written along it yet."""
    goal = scenario.terms.goal
    steps = sorted({1, (goal + 2) // 4, (goal + 1) // 2, (3 * goal + 2) // 4})
    return [Landmark("step", at, step_name) for at in steps if scenario.start.successes < at < goal]


def _quantiles(scenario: Scenario, forecast: Forecast) -> View:
    """The attempts that get there, and the time that those attempts take."""
    view: View = {"chance": forecast.chance}
    for name, chance in QUANTILES.items():
        attempts = forecast.attempts_for(chance)
        view |= {name: attempts, f"{name}_time": None if attempts is None else scenario.time(attempts)}
    return view


def sentence(scenario: Scenario, unit: str) -> str:
    half, most, forecast = scenario.span(0.5), scenario.span(0.9), scenario.forecast
    attempt = "team roll" if scenario.terms.team_only else "attempt"
    if half and not half.attempts:
        return "No more attempts are needed."
    if not scenario.members:
        return "There is nobody to work on it yet."
    horizon = f" within {MOST_ATTEMPTS:,} attempts" if forecast.truncated else ""
    if not half:
        if not forecast.chance:
            return f"This party cannot finish{horizon}."
        return f"This party's chance of finishing{horizon} is {percent(forecast.chance)}."
    time = f" (about {span(half.time, unit)})" if half.time else ""
    opening = f"Half of the time this party finishes within {count(half.attempts, attempt)}{time}"
    if not most:
        return f"{opening}; its chance of finishing{horizon or ' at all'} is {percent(forecast.chance)}."
    return f"{opening}; nine times in ten within {most.attempts:,}."


def outlook(scenario: Scenario, *, unit: str, landmarks: Sequence[Landmark] = ()) -> View:
    goal = scenario.terms.goal
    ahead = sorted((each for each in landmarks if each.at <= goal), key=lambda each: each.at)[:MOST_LANDMARKS]
    reached = {at: _quantiles(scenario, scenario.forecasts.reaching(at)) for at in {each.at for each in ahead}}
    return {
        **_quantiles(scenario, scenario.forecast),
        **pick(scenario.forecast, ("mean", "by_attempt", "truncated")),
        "summary": sentence(scenario, unit),
        "time_unit": unit,
        "milestones": [each._asdict() | reached[each.at] for each in ahead],
    }


def budgets(scenario: Scenario, *, today: int, deadline: int | None, warn: bool) -> View:
    """The chance of finishing before the clock next moves, and by the deadline. Warnings are the GM's to act on."""
    by_deadline = None
    if deadline is not None:
        earned = float(scenario.start.successes >= scenario.terms.goal)
        by_deadline = scenario.chance_on_downtime(advance=deadline - today) if today <= deadline else earned
    view: View = {"chance_on_downtime": scenario.chance_on_downtime(), "chance_by_deadline": by_deadline}
    if warn:
        late = too_late(scenario, chance=by_deadline, today=today)
        view["warnings"] = [caution._asdict() for caution in late] + warning_views(scenario)
    return view


def warning_views(scenario: Scenario, ranges: Mapping[str, tuple[int, int]] = RANGES) -> list[View]:
    return [caution._asdict() for caution in cautions(scenario, ranges)]


def method_views(scenario: Scenario) -> list[View]:
    return [
        {
            "method": other.terms.method,
            "title": METHODS[other.terms.method].title,
            "chosen": other is scenario,
            "truncated": forecast.truncated,
            **_quantiles(other, forecast),
        }
        for other in under_each_method(scenario)
        for forecast in [scenario.forecast if other is scenario else other.rough_forecast()]
    ]


def proposal_views(scenario: Scenario, wish: proposals.Wish) -> list[View]:
    return [
        {"summary": setting(proposal.name, proposal.settings), "settings": proposal.settings, "chance": proposal.chance}
        for proposal in proposals.proposals(scenario, wish)
    ]
