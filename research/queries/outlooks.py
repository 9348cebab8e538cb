"""A scenario's odds, with their sentences. These check no rights: the caller decides who may see the scenario."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple, NotRequired, TypedDict

from campaigns.queries.viewer import PageOnly
from campaigns.rules.calendar import Calendar
from campaigns.rules.time import every_in_words, span
from campaigns.rules.words import and_list, count, first_capital
from research.rules.limits import best_score
from research.rules.methods import METHODS
from research.rules.odds.budget import TooManyCombinations
from research.rules.odds.forecast import Forecast
from research.rules.odds.proposals import SettingChanges, Wish, plans
from research.rules.odds.scenario import SAMPLE_INTELLIGENCE, Scenario
from research.rules.odds.turns import MOST_ATTEMPTS
from research.rules.odds.warnings import Caution, cautions
from research.rules.odds.wording import percent_in_words, setting
from research.rules.rows import Band
from research.rules.terms import RANGES

MOST_LANDMARKS = 100


class Landmark(NamedTuple):
    kind: str
    at: int
    title: str


class Likelihood(TypedDict):
    chance: Annotated[float, "The chance of getting there at all."]
    median: Annotated[int | None, "The fewest attempts that get there with a chance of 50% or more."]
    p90: Annotated[int | None, "The same for 90%."]


class Quantiles(Likelihood):
    p10: int | None
    p10_time: int | None
    median_time: Annotated[int | None, "The time that `median` attempts take."]
    p90_time: int | None


class Distribution(TypedDict):
    mean: Annotated[float | None, "The expected attempts, given that it does finish."]
    by_attempt: Annotated[list[float], "Item n - 1 is the chance of finishing within n attempts."]
    truncated: Annotated[bool, "The figures cover the next 5,000 attempts only."]


class Milestone(Quantiles):
    kind: Annotated[str, "`discovery`, `roadblock`, or `step` in a design that has neither."]
    at: int
    title: str


class MethodOdds(Quantiles):
    method: str
    title: str
    chosen: bool
    truncated: bool
    settings: Annotated[SettingChanges, "The change to the project that gives these odds."]


class SettingsFix(TypedDict):
    settings: Annotated[SettingChanges, "The change to the project. Empty where no one change will do."]
    median: Annotated[int | None, "The usual number of attempts after that change."]
    median_time: int | None


class OddsWarning(SettingsFix):
    code: str
    cause: str
    fix: str


class ProposedChange(SettingsFix):
    summary: str
    chance: Annotated[float, "The chance of finishing in the time wished for."]
    time: Annotated[int, "The time in which it is finished with the chance wished for."]


class Proposals(TypedDict):
    proposals: list[ProposedChange]
    unmet: Annotated[str, "Why a wish has no proposal. Otherwise empty."]


class RowOdds(Band):
    chance: Annotated[float, "For a roll by any one of the party, or by the character in `rows_for`."]


class Outlook(Quantiles, Distribution):
    summary: str
    endless: Annotated[bool, "It is never finished, so only `rows` has odds."]
    rows: Annotated[list[RowOdds], "For a table. Otherwise empty."]
    rolls_dice: PageOnly[bool]
    # It runs by itself, so a page shows time in place of attempts. `time_of` gives the time that so many take.
    by_itself: PageOnly[bool]
    time_of: PageOnly[Callable[[int], int]]
    milestones: list[Milestone]
    warnings: NotRequired[Annotated[list[OddsWarning], "In a campaign, for GMs only."]]


class Comparison(Outlook):
    methods: list[MethodOdds]


def waymarks(scenario: Scenario, step_name: str) -> list[Landmark]:
    """The first step and the quarters of the way, for a project that has nothing written along it yet."""
    goal = scenario.terms.goal
    steps = sorted({1, (goal + 2) // 4, (goal + 1) // 2, (3 * goal + 2) // 4})
    return [Landmark("step", at, step_name) for at in steps if scenario.start.successes < at < goal]


def likelihood(forecast: Forecast) -> Likelihood:
    return {"chance": forecast.chance, "median": forecast.median, "p90": forecast.p90}


def distribution(forecast: Forecast) -> Distribution:
    return {"mean": forecast.mean, "by_attempt": forecast.by_attempt, "truncated": forecast.truncated}


def _quantiles(scenario: Scenario, forecast: Forecast) -> Quantiles:
    """The attempts that a lucky table, an ordinary one and an unlucky one need, and the time that those take."""
    (p10, p10_time), (median, median_time), (p90, p90_time) = (
        scenario.span(chance, forecast) or (None, None) for chance in (0.1, 0.5, 0.9)
    )
    return Quantiles(
        chance=forecast.chance,
        p10=p10,
        median=median,
        p90=p90,
        p10_time=p10_time,
        median_time=median_time,
        p90_time=p90_time,
    )


def _length(scenario: Scenario, attempts: int, unit: str) -> str:
    if scenario.rhythm:
        return span(scenario.time(attempts), unit)
    words, time = count(attempts, "team roll" if scenario.terms.team_only else "attempt"), scenario.time(attempts)
    return f"{words} (about {span(time, unit)})" if time else words


def _summary(scenario: Scenario, unit: str) -> str:
    forecast = scenario.forecast
    party = "it" if scenario.rhythm else scenario.who
    horizon = f" within {MOST_ATTEMPTS:,} attempts" if forecast.truncated else ""
    if scenario.terms.endless:
        again = f"comes round {every_in_words(scenario.rhythm.every, unit)}" if scenario.rhythm else ""
        return f"It has no end: it {again or 'can be done again and again'}."
    if forecast.median == 0:
        return "No more attempts are needed."
    if scenario.expired:
        return "The deadline has passed, so it cannot be finished unless the GM moves it."
    if not scenario.party:
        return "There is nobody to work on it yet."
    if not forecast.chance:
        return f"{first_capital(party)} cannot finish{horizon}."
    if forecast.median is None:
        whose = "Its" if scenario.rhythm else f"{first_capital(party)}'s"
        return f"{whose} chance of finishing{horizon} is {percent_in_words(forecast.chance)}."
    if not METHODS[scenario.terms.method].rolls_dice:
        work = f"It takes {party}" if scenario.alone and not scenario.rhythm else "The work ahead takes"
        return f"{work} {_length(scenario, forecast.median, unit)}."
    opening = f"Half of the time {party} finishes within {_length(scenario, forecast.median, unit)}"
    if forecast.p90 is None:
        return f"{opening}; its chance of finishing{horizon or ' at all'} is {percent_in_words(forecast.chance)}."
    return f"{opening}; nine times in ten within {_length(scenario, forecast.p90, unit)}."


def sample_party(scenario: Scenario) -> str:
    scores = scenario.sample_scores
    wits = f", and Intelligence +{SAMPLE_INTELLIGENCE}" if scenario.terms.limit == "intelligence" else ""
    party = f"{len(scores)} researchers, with skills of {and_list([str(score) for score in scores])}"
    if not any(scores):
        party = f"{len(scores)} researchers, with no skill"
    if scenario.alone:
        party = f"one researcher, with a skill of {best_score(scenario.terms, scenario.party[0].sheet)}"
    return f"The campaign has no active player characters yet, so these odds assume {scenario.who}: {party}{wits}."


def rows(scenario: Scenario) -> list[RowOdds]:
    table = scenario.terms.outcomes
    return [
        {"from": row["from"], "steps": row["steps"], "chance": chance}
        for row, chance in zip(table, scenario.row_chances, strict=False)
    ]


def outlook(scenario: Scenario, *, unit: str, landmarks: Sequence[Landmark] = ()) -> Outlook:
    goal = 0 if scenario.terms.endless else scenario.terms.goal
    ahead = sorted((each for each in landmarks if goal and each.at <= goal), key=lambda each: each.at)[:MOST_LANDMARKS]
    whole, summary, reached = scenario.forecast, _summary(scenario, unit), {}
    try:
        for at in sorted({each.at for each in ahead}):
            reached[at] = _quantiles(scenario, scenario.forecasts.reaching(at))
    except TooManyCombinations:
        ahead = [each for each in ahead if each.at in reached]
        summary += " There are too many combinations to forecast every point along the way."
    return {
        **_quantiles(scenario, whole),
        **distribution(whole),
        "summary": summary,
        "endless": scenario.terms.endless,
        "rows": rows(scenario),
        "by_itself": scenario.rhythm is not None,
        "time_of": scenario.time,
        "rolls_dice": METHODS[scenario.terms.method].rolls_dice,
        "milestones": [{"kind": kind, "at": at, "title": title, **reached[at]} for kind, at, title in ahead],
    }


def _change(after: Scenario, settings: SettingChanges) -> SettingsFix:
    median = time = None
    with suppress(TooManyCombinations):
        median, time = (after.span(0.5, after.rough_forecast) if settings else None) or (None, None)
    return {"settings": settings, "median": median, "median_time": time}


def warning(scenario: Scenario, caution: Caution, unit: str) -> OddsWarning:
    """A caution, with how long the project would take after its fix, as that may be very long."""
    after = scenario.changed(**caution.settings)
    change = _change(after, caution.settings)
    then = f" It then usually takes {_length(after, change['median'], unit)}." if change["median"] else ""
    return {"code": caution.code, "cause": caution.cause, "fix": caution.fix + then, **change}


def warnings(
    scenario: Scenario, unit: str, ranges: Mapping[str, tuple[int, int]] = RANGES, calendar: Calendar | None = None
) -> list[OddsWarning]:
    return [warning(scenario, caution, unit) for caution in cautions(scenario, ranges, calendar)]


def method_odds(scenario: Scenario, other: Scenario) -> MethodOdds:
    """The odds of `other`, which is the scenario under some method, perhaps the chosen one."""
    method, chosen = METHODS[other.terms.method], other.terms.method == scenario.terms.method
    forecast = scenario.forecast if chosen else other.rough_forecast
    # The form may hold anything in the fields that the chosen method hides.
    hidden = [name for name in method.settings if name not in METHODS[scenario.terms.method].settings]
    settings: SettingChanges = {"method": method.name, **{name: getattr(other.terms, name, None) for name in hidden}}
    return {
        "method": method.name,
        "title": method.title,
        "chosen": chosen,
        "truncated": forecast.truncated,
        "settings": {} if chosen else settings | {"dc": None, "learning_dc": None},
        **_quantiles(other, forecast),
    }


def proposals(scenario: Scenario, wish: Wish | None, unit: str) -> Proposals:
    if wish is None or wish.time is None:
        return {"proposals": [], "unmet": ""}
    if scenario.terms.endless:
        return {"proposals": [], "unmet": "It has no end, so there is no length to aim for."}
    try:
        found, wished = plans(scenario, wish), span(wish.time, unit)
    except TooManyCombinations:
        return {"proposals": [], "unmet": "There are too many combinations to search. Try a goal or a DC yourself."}
    offers: list[ProposedChange] = [
        {"summary": setting(name, settings), "chance": chance, "time": plan.time, **_change(plan.after, settings)}
        for plan in found
        if plan.lasts(wish.time)
        for name, _, settings, chance in [plan.proposal]
    ]
    if offers:
        return {"proposals": offers, "unmet": ""}
    if scenario.expired:
        unmet = "No goal, DC or limit helps while the deadline is past. Move that first."
    elif not found:
        other = "another method or head start" if METHODS[scenario.terms.method].has_insight else "a shorter attempt"
        unmet = f"No goal, DC or limit gets it done in {wished}. Allow more time, or try {other}."
    else:
        nearest = max(found, key=lambda plan: plan.time)
        unmet = (
            f"No goal, DC or limit makes it last about {wished}. "
            f"{setting(nearest.proposal.name, nearest.proposal.settings)} comes nearest, "
            f"at {span(nearest.time, unit)}. Try changing the time that an attempt takes."
        )
    return {"proposals": [], "unmet": unmet}
