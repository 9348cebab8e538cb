"""A venture's odds as views, with their sentences. Whoever calls these has settled who may see the venture."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from campaigns.queries.viewer import View, pick
from campaigns.rules.time import span
from research.rules.methods import METHODS
from research.rules.odds import proposals
from research.rules.odds.comparison import under_each_method
from research.rules.odds.forecast import Forecast
from research.rules.odds.party import Venture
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


def waymarks(venture: Venture, step_name: str) -> list[Landmark]:
    """The first step and the quarters of the way, for a project that has nothing written along it yet."""
    goal = venture.terms.goal
    steps = sorted({1, (goal + 2) // 4, (goal + 1) // 2, (3 * goal + 2) // 4})
    return [Landmark("step", at, step_name) for at in steps if venture.start.successes < at < goal]


def _quantiles(venture: Venture, forecast: Forecast) -> View:
    """The attempts that get there, and the time that those attempts take."""
    view: View = {"chance": forecast.chance}
    for name, chance in QUANTILES.items():
        attempts = forecast.attempts_for(chance)
        view |= {name: attempts, f"{name}_time": None if attempts is None else venture.time(attempts)}
    return view


def sentence(venture: Venture, unit: str) -> str:
    half, most, forecast = venture.span(0.5), venture.span(0.9), venture.forecast
    attempt = "team roll" if venture.terms.team_only else "attempt"
    if half and not half.attempts:
        return "No more attempts are needed."
    if not venture.members:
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


def outlook(venture: Venture, *, unit: str, landmarks: Sequence[Landmark] = ()) -> View:
    goal = venture.terms.goal
    ahead = sorted((each for each in landmarks if each.at <= goal), key=lambda each: each.at)[:MOST_LANDMARKS]
    reached = {at: _quantiles(venture, venture.prospects.reaching(at)) for at in {each.at for each in ahead}}
    return {
        **_quantiles(venture, venture.forecast),
        **pick(venture.forecast, ("mean", "by_attempt", "truncated")),
        "summary": sentence(venture, unit),
        "time_unit": unit,
        "milestones": [each._asdict() | reached[each.at] for each in ahead],
    }


def budgets(venture: Venture, *, today: int, deadline: int | None, warn: bool) -> View:
    """The chance of finishing before the clock next moves, and by the deadline. Warnings are the GM's to act on."""
    by_deadline = None
    if deadline is not None:
        earned = float(venture.start.successes >= venture.terms.goal)
        by_deadline = venture.chance_on_downtime(advance=deadline - today) if today <= deadline else earned
    view: View = {"chance_on_downtime": venture.chance_on_downtime(), "chance_by_deadline": by_deadline}
    if warn:
        late = too_late(venture, chance=by_deadline, today=today)
        view["warnings"] = [caution._asdict() for caution in late] + warning_views(venture)
    return view


def warning_views(venture: Venture, ranges: Mapping[str, tuple[int, int]] = RANGES) -> list[View]:
    return [caution._asdict() for caution in cautions(venture, ranges)]


def method_views(venture: Venture) -> list[View]:
    return [
        {
            "method": other.terms.method,
            "title": METHODS[other.terms.method].title,
            "chosen": other is venture,
            "truncated": forecast.truncated,
            **_quantiles(other, forecast),
        }
        for other in under_each_method(venture)
        for forecast in [venture.forecast if other is venture else other.rough_forecast()]
    ]


def proposal_views(venture: Venture, wish: proposals.Wish) -> list[View]:
    return [
        {"summary": setting(proposal.name, proposal.settings), "settings": proposal.settings, "chance": proposal.chance}
        for proposal in proposals.proposals(venture, wish)
    ]
