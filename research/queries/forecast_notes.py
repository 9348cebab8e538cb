"""The sentences that go with a forecast: on fees, approaches, the cap and who is away."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from campaigns.models import Character
from campaigns.queries.tabs import fees_expected
from campaigns.rules.amounts import has_dice
from campaigns.rules.time import span
from campaigns.rules.words import some_names
from research.rules.odds.scenario import Scenario
from research.rules.odds.turns import fees_due

BEST_APPROACH = "Each researcher takes the approach with the most progress to be expected, of those not used up."
BETTER_WITH_LESS_TIME = (
    "The chance of finishing has everyone take turns to the end. "
    "It is higher when time is counted, since whoever runs out of time loses no more ground."
)


def fees_of(scenario: Scenario, fee: str, attempts: int | None) -> str:
    return fees_expected([(fee, fees_due(scenario.team, attempts or 0, together=scenario.terms.team_only))])


def cap_note(scenario: Scenario, unit: str) -> str:
    over = scenario.over_the_cap
    if not over:
        return ""
    whose = "" if len(over) == len(scenario.party) else f" for {some_names([member.name for member in over])}"
    cause = f"An attempt{whose} takes more than the downtime cap of {span(scenario.downtime_cap or 0, unit)}"
    if scenario.terms.team_only:
        return f"{cause}, and team rolls cannot be standing work, so only downtime that the GM grants can pay for one."
    return f"{cause}, so it needs standing work (“Keep at it”)."


def fee_note(fee: str, usual: str, high: str) -> str:
    if not usual:
        return ""
    if has_dice(fee):
        usual, high = f"about {usual}", high and f"about {high}"
    if usual == high:
        return f"The fees come to {usual}."
    return f"The fees usually come to {usual}" + (f", and for an unlucky table to {high}." if high else ".")


def fees_met(scenario: Scenario, fee: str) -> set[str]:
    """The fees of the approaches that the party may come to take, or else the project's own."""
    taken = (scenario.terms.approaches[each.place] for choices in scenario.choices.values() for each in choices)
    return {each.fee or fee for each in taken} or {fee}


def approach_notes(scenario: Scenario, fees: set[str]) -> Iterator[str]:
    takers = defaultdict(list)
    for member, worker in zip(scenario.party, scenario.team, strict=True):
        if worker.left != 0 and (approach := scenario.first_choice(member)):
            takers[approach.name].append(member.name)
    if takers:
        now = "; ".join(f"“{name}” for {some_names(names)}" for name, names in takers.items())
        yield f"{BEST_APPROACH} For now that is {now}."
    if len(fees) > 1:
        yield "The fees depend on the approaches taken, so they are not added up."


def away_notes(team: Sequence[Character], expected: Sequence[Character]) -> Iterator[str]:
    left_out = [each.name for each in expected if each.away and each not in team]
    counted = [each.name for each in team if each.away]
    for names, then in ((left_out, "so this leaves them out"), (counted, "and can do nothing until they are back")):
        if names:
            yield f"{some_names(names)} {'is' if len(names) == 1 else 'are'} away, {then}."


def alone_note(scenario: Scenario) -> str:
    if not scenario.alone or not scenario.party:
        return ""
    note = f"Each character works alone on a copy, so these figures are for {scenario.who}"
    return f"{note}, whose Intelligence makes the goal {scenario.terms.goal}." if scenario.shorter else f"{note}."
