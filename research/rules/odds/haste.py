"""The warning that one character could finish a project with the downtime that they already have."""

from collections.abc import Iterator
from dataclasses import replace

from campaigns.rules.time import span
from research.rules.odds.scenario import PartyMember, Scenario
from research.rules.odds.turns import MOST_ATTEMPTS
from research.rules.odds.warnings import Caution
from research.rules.terms import RANGES

# A smaller chance than this is not worth a warning.
NOTABLE = 0.1


def _held(member: PartyMember) -> int:
    return (member.downtime or 0) + (member.set_aside or 0)


def _front_runners(scenario: Scenario) -> Iterator[tuple[PartyMember, int]]:
    """Those whom nobody matches in both skill and attempts, with the attempts that each could make today.

    Where there are approaches, a character's skill is judged by their best one.
    """
    able = []
    for member, worker in zip(scenario.party, scenario.team, strict=True):
        if member.downtime is not None and not member.away:
            paid_for = _held(member) // worker.cost if worker.cost else None
            paced = scenario.pace and scenario.pace - member.paced
            attempts = min(each for each in (paid_for, paced, worker.left, MOST_ATTEMPTS) if each is not None)
            edges = (each.mod - each.dc * scenario.terms.against_dc for each in worker.stances)
            able.append((max(edges, default=worker.mod), attempts, member))
    most = 0
    for _, attempts, member in sorted(able, key=lambda each: each[:2], reverse=True):
        if attempts > most:
            most = attempts
            yield member, attempts


def too_quick(scenario: Scenario, unit: str) -> Caution | None:
    """Warn if someone could finish alone, today. A template, or a project that is under way, may well be meant to."""
    terms = scenario.terms
    if scenario.alone or scenario.rhythm or terms.endless or scenario.start.successes:
        return None
    quick = []
    for member, attempts in _front_runners(scenario):
        needed = replace(scenario, party=[member]).rough_forecast.attempts_for(NOTABLE)
        if needed and needed <= attempts:
            quick.append((_held(member) // needed + 1, member))
    if not quick:
        return None
    cost, member = max(quick, key=lambda each: each[0])
    who, has = ("One new character", "start with") if scenario.sample else (member.name, "have")
    cause = f"{who} could finish this alone today, with the {span(_held(member), unit)} that they {has}."
    if terms.par_skill or cost > RANGES["cost"][1]:
        return Caution("too_quick", cause, "Raise the goal or the time that an attempt takes.")
    return Caution("too_quick", cause, f"Raise the goal, or let an attempt take {span(cost, unit)}.", {"cost": cost})
