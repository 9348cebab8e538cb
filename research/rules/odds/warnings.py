"""What a GM should know about a project's terms before anyone rolls: the cause, and a fix."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from research.rules import limits
from research.rules.methods import METHODS
from research.rules.odds import proposals
from research.rules.odds.party import Scenario
from research.rules.odds.tables import NOTHING, tables_for
from research.rules.odds.turns import MOST_ATTEMPTS
from research.rules.odds.wording import count, listed, percent, setting
from research.rules.teams import SMALLEST_TEAM
from research.rules.terms import RANGES

# A fix aims at this chance.
COMFORTABLE = 0.9


class Caution(NamedTuple):
    """`settings` carries out the fix, where one change of the project's terms can. None unsets a setting."""

    code: str
    cause: str
    fix: str
    settings: Mapping[str, int | str | None] = {}


def cautions(scenario: Scenario, ranges: Mapping[str, tuple[int, int]] = RANGES) -> list[Caution]:
    """A fix keeps within `ranges`."""
    if scenario.start.successes >= scenario.terms.goal:
        return []
    return [
        *_unlikely(scenario, proposals.Wish(COMFORTABLE, ranges=ranges)),
        *_bystanders(scenario),
        *_idle_settings(scenario),
    ]


def too_late(scenario: Scenario, *, chance: float | None, today: int) -> list[Caution]:
    """For a project that the party would finish, but for its deadline. `chance` is that of finishing by then."""
    enough = scenario.span(COMFORTABLE) or scenario.span(0.5)
    if chance is None or chance >= 0.5 or enough is None or not enough.attempts:
        return []
    in_hand = min((member.downtime for member in scenario.members if member.downtime is not None), default=0)
    # Downtime in hand cannot be spent ahead of a pace, and today's share of that may be gone.
    advance = max(enough.time - in_hand, 0) if scenario.pace is None else enough.time + 1
    deadline, then = today + advance, scenario.chance_on_downtime(advance=advance)
    cap = scenario.downtime_cap
    if then < 0.5 and cap is not None and any(researcher.cost > cap for researcher in scenario.team):
        cause = (
            "Finishing in time is less likely than not: an attempt costs more than the downtime cap lets anyone save."
        )
        return [Caution("too_late", cause, "Lower the cost, raise the campaign's cap, or grant downtime.")]
    cause = "Finishing in time is less likely than not: the deadline comes too soon."
    fix = f"A deadline of {deadline:,} brings the chance to {percent(then)}."
    return [Caution("too_late", cause, fix, {"deadline": deadline})]


def _unlikely(scenario: Scenario, wish: proposals.Wish) -> Iterator[Caution]:
    terms, forecast = scenario.terms, scenario.forecast
    if forecast.median is not None or not scenario.members:
        return
    odds = "Finishing is less likely than not" if forecast.chance else "Finishing is impossible"
    working = [researcher for researcher in scenario.team if researcher.left != 0]
    if terms.team_only and len(scenario.members) < SMALLEST_TEAM:
        cause = f"{odds}: a team roll takes {SMALLEST_TEAM} or more."
        yield Caution("unlikely", cause, "Add a researcher, or allow solo attempts.", {"team_only": False})
        return
    if terms.limit != "none" and not forecast.truncated and (fix := proposals.limit(scenario, wish)):
        attempts = count(sum(researcher.left or 0 for researcher in working), "attempt")
        cause = f"{odds}: the limit leaves the party {attempts} in all."
    else:
        fix = proposals.hardness(scenario, wish) or proposals.goal(scenario, wish)
        cause = f"{odds}: nobody has the skill to get far enough."
        if forecast.truncated:
            cause = f"The work is too slow: it is unlikely to be over within {MOST_ATTEMPTS:,} attempts."
        elif not working:
            cause = f"{odds}: nobody may make an attempt."
        elif terms.limit != "none" and forecast.chance:
            cause = f"{odds}: the party gets too little done before its attempts run out."
    if fix is None:
        yield Caution("unlikely", cause, "Bring in a more skilled researcher, or ease the project's terms.")
    else:
        advice = f"{setting(fix.name, fix.settings)} brings the chance to {percent(fix.chance)}."
        yield Caution("unlikely", cause, advice, fix.settings)


def _bystanders(scenario: Scenario) -> Iterator[Caution]:
    terms, method = scenario.terms, METHODS[scenario.terms.method]
    pairs = list(zip(scenario.members, scenario.team, strict=True))
    if barred := [member for member, _ in pairs if limits.below_minimum(terms, member.sheet)]:
        lowest = min(limits.skill(terms, member.sheet) for member in barred)
        cause = f"{listed([member.name for member in barred])} cannot take part: the minimum skill is too high."
        yield Caution("below_minimum", cause, f"A minimum of {lowest} lets everyone in.", {"minimum_skill": lowest})
    if spent := [member.name for member, researcher in pairs if researcher.left == 0 and member not in barred]:
        cause = f"The limit leaves {listed(spent)} no attempts."
        yield Caution("no_attempts", cause, "Raise the limit, or give them extra attempts.")

    # Someone who can do nothing today may still be of use once the others have brought more insight.
    mods = list({researcher.mod for researcher in scenario.team if researcher.left != 0})
    solo = scenario.changed(team_only=False).terms
    tables = tables_for(method, solo, scenario.start.insight, [(mod,) for mod in mods])
    if not any(move != NOTHING and chances[0] for table in tables for move, chances in table.moves.items()):
        useless = set(mods)
    else:
        useless = {
            mod
            for mod, table in zip(mods, tables, strict=True)
            if not any(move != NOTHING and chances.any() for move, chances in table.moves.items())
        }
    if names := [member.name for member, researcher in pairs if researcher.left != 0 and researcher.mod in useless]:
        cause = f"{listed(names)} can never gain a success or insight here, whatever the dice show."
        easier = "Lower the DC, add" if "dc" in method.settings else "Add"
        yield Caution("no_contribution", cause, f"{easier} a bonus, or list a skill that they have.")


def _idle_settings(scenario: Scenario) -> Iterator[Caution]:
    terms, method = scenario.terms, METHODS[scenario.terms.method]
    if terms.par_skill is not None and terms.cost <= 1:
        cause = "Par skill does nothing while attempts are free."
        if terms.cost:
            cause = "At a cost of 1, par skill speeds nobody up: an attempt never takes less than 1."
        yield Caution("idle_par_skill", cause, "Raise the cost, or do without a par skill.", {"par_skill": None})
    reads_skill = "bonus" in method.settings or terms.limit in ("skill", "all_skills") or terms.par_skill is not None
    if reads_skill and not terms.skills:
        cause = "No skills are listed, so everyone's skill counts as 0."
        yield Caution("no_skills", cause, "List the skills that apply.")
    if "learning_dc" in method.settings and terms.learning_dc >= terms.dc:
        cause = "The learning DC is no lower than the DC, so no miss can teach anything."
        yield Caution("idle_learning_dc", cause, "Leave it empty for 20 below the DC.", {"learning_dc": None})
    lefts = [researcher.left for researcher in scenario.team]
    if scenario.pace is not None and any(lefts) and all(left is not None and left <= scenario.pace for left in lefts):
        cause = "The pace holds nobody back: the limit stops them first."
        yield Caution("idle_pace", cause, "Lower the pace, or do without one.", {"pace": None})
