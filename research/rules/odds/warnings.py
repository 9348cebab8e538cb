"""What a GM should know about a project's terms before anyone rolls: the cause, and a fix."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from campaigns.rules.calendar import Calendar
from campaigns.rules.words import count, plural, some_names
from research.rules import limits
from research.rules.method import Position
from research.rules.methods import METHODS
from research.rules.odds import proposals
from research.rules.odds.budget import TooManyCombinations
from research.rules.odds.scenario import UNNAMED_SKILL, Scenario
from research.rules.odds.step_chances import NOTHING, tables_for
from research.rules.odds.turns import MOST_ATTEMPTS
from research.rules.odds.wording import percent_in_words, setting
from research.rules.rows import read_roll
from research.rules.teams import SMALLEST_TEAM
from research.rules.terms import RANGES, Terms

# A fix aims at this chance.
COMFORTABLE = 0.9


class Caution(NamedTuple):
    """A warning. `settings` carries out its fix, where one change of the project's terms can."""

    code: str
    cause: str
    fix: str
    settings: proposals.SettingChanges = {}


def cautions(
    scenario: Scenario, ranges: Mapping[str, tuple[int, int]] = RANGES, calendar: Calendar | None = None
) -> list[Caution]:
    """Every warning about a scenario. Their fixes keep within `ranges`."""
    if scenario.start.successes >= scenario.terms.goal and not scenario.terms.endless:
        return []
    timeless = scenario.changed(deadline=None) if scenario.expired else scenario
    found: list[Caution] = []
    try:
        found += _too_late(scenario, timeless, calendar)
        found += _unlikely(timeless, proposals.Wish(COMFORTABLE, ranges=ranges))
    except TooManyCombinations:
        cause = "Finishing in time is less likely than not, and there are too many combinations to search for a fix."
        found.append(Caution("unlikely", cause, "Try a lower goal, or easier terms."))
    return [*found, *_bystanders(timeless), *_idle_settings(timeless)]


def _too_late(scenario: Scenario, timeless: Scenario, calendar: Calendar | None) -> Iterator[Caution]:
    """Warn if the party would finish but for the deadline. `timeless` is the same scenario, not yet expired."""
    if scenario.chance_by_deadline is None or scenario.chance_by_deadline >= 0.5:
        return
    late = "Finishing in time is less likely than not"
    if not METHODS[scenario.terms.method].rolls_dice:
        late = "It cannot be finished in time"
    cause = f"{late}: the deadline comes too soon."
    if scenario.expired:
        cause = "The project has expired."
    enough = timeless.span(COMFORTABLE) or timeless.span(0.5)
    if enough is None:
        if scenario.expired:
            yield Caution("too_late", cause, "Move the deadline, or do without one.", {"deadline": None})
        return
    if all(member.away and member.back_in is None for member in scenario.party) and not scenario.expired:
        yield Caution("too_late", f"{late}: everyone is away.", "Bring someone back, or do without a deadline.")
        return
    held = (member.downtime + (member.set_aside or 0) for member in scenario.party if member.downtime is not None)
    in_hand = 0 if scenario.rhythm else min(held, default=0)
    # Downtime in hand cannot be spent ahead of a pace, and today's share of that may be gone.
    advance = max(enough.time - in_hand, 0) if scenario.pace is None else enough.time + 1
    advance += max((member.back_in or 0 for member in scenario.party if member.away), default=0)
    deadline, then = scenario.today + advance, timeless.chance_on_downtime(advance=advance)
    if then < 0.5 and scenario.terms.team_only and scenario.over_the_cap:
        cause = f"{late}: a team roll costs more than the downtime cap lets anyone save."
        yield Caution("too_late", cause, "Lower the cost, raise the campaign's cap, or grant downtime.")
    else:
        date = calendar.words_at(deadline) if calendar else f"{deadline:,}"
        spent = ", counting the downtime in hand" if in_hand and scenario.pace is None else ""
        fix = f"A deadline of {date} brings the chance to {percent_in_words(then)}{spent}."
        yield Caution("too_late", cause, fix, {"deadline": deadline})


def _ways_to_ease_a_table(terms: Terms) -> str:
    steps = plural(terms.step_name)
    if not terms.approaches:
        return f"Give more of the rows {steps}, or start them from lower totals."
    ease = "Lower the approaches' DCs" if terms.against_dc else "Start the rows from lower totals"
    if any(each.most is not None for each in terms.approaches):
        ease += ", raise their most steps" if terms.against_dc else ", raise the approaches' most steps"
    return f"{ease}, or give more of the rows {steps}."


def _unlikely(scenario: Scenario, wish: proposals.Wish) -> Iterator[Caution]:
    terms, forecast = scenario.terms, scenario.forecast
    if forecast.median is not None or not scenario.party or terms.endless:
        return
    odds = "Finishing is less likely than not" if forecast.chance else "Finishing is impossible"
    working = [worker for worker in scenario.team if worker.left != 0]
    steps, more = plural(terms.step_name), count(terms.room or 0, f"more {terms.step_name}")
    if terms.team_only and len(scenario.party) < SMALLEST_TEAM:
        cause = f"{odds}: a team roll takes {SMALLEST_TEAM} or more."
        yield Caution("unlikely", cause, "Add a researcher, or allow solo attempts.", {"team_only": False})
        return
    if scenario.row_chances and not terms.counts_total and not any(row["steps"] for row in terms.outcomes):
        fix_it = f"Give some rows {steps}, or make it an endless activity, such as carousing, which has no goal."
        yield Caution("unlikely", f"{odds}: no row gains any {steps}.", fix_it, {"endless": True})
        return
    if terms.room is not None and terms.room < terms.goal - scenario.start.successes:
        left = f"the approaches can give only {more} in all"
        cause = f"{odds}: {left if terms.room else 'every approach is used up'}."
        yield Caution("unlikely", cause, "Let them give more, add another, or lower the goal.")
        return
    if terms.limit != "none" and not forecast.truncated and (fix := proposals.limit(scenario, wish)):
        attempts = count(sum(worker.left or 0 for worker in working), "attempt")
        cause = f"{odds}: the limit leaves the party {attempts} in all."
    else:
        fix = proposals.hardness(scenario, wish) or proposals.goal(scenario, wish)
        cause = f"{odds}: nobody has the skill to get far enough."
        if terms.room is not None and any(row["steps"] < 0 for row in terms.outcomes):
            cause = f"{odds}: the approaches can give only {more}, and some will be lost."
        if scenario.row_chances and not forecast.chance:
            cause = f"{odds}: no row that the party can roll gains any {steps}."
        if terms.approaches and not forecast.chance:
            cause = f"{odds}: the party cannot gain enough {steps} by these approaches."
        if forecast.truncated:
            cause = f"The work is too slow: it is unlikely to be over within {MOST_ATTEMPTS:,} attempts."
        elif not working:
            cause = f"{odds}: nobody may make an attempt."
        elif terms.limit != "none" and forecast.chance:
            cause = f"{odds}: the party gets too little done before its attempts run out."
    if fix is None and scenario.row_chances and working:
        yield Caution("unlikely", cause, _ways_to_ease_a_table(terms))
    elif fix is None:
        yield Caution("unlikely", cause, "Bring in a more skilled researcher, or ease the project's terms.")
    else:
        advice = f"{setting(fix.name, fix.settings)} brings the chance to {percent_in_words(fix.chance)}."
        yield Caution("unlikely", cause, advice, fix.settings)


def _bystanders(scenario: Scenario) -> Iterator[Caution]:
    terms, method = scenario.terms, METHODS[scenario.terms.method]
    pairs = list(zip(scenario.party, scenario.team, strict=True))
    if barred := [member for member, _ in pairs if limits.below_minimum(terms, member.sheet)]:
        lowest = min(limits.best_score(terms, member.sheet) for member in barred)
        cause = f"{some_names([member.name for member in barred])} cannot take part: the minimum skill is too high."
        yield Caution("below_minimum", cause, f"A minimum of {lowest} lets everyone in.", {"minimum_skill": lowest})
    if spent := [member.name for member, worker in pairs if worker.left == 0 and member not in barred]:
        cause = f"The limit leaves {some_names(spent)} no attempts."
        yield Caution("no_attempts", cause, "Raise the limit, or give them extra attempts.")

    # Someone who can do nothing today may still be of use once the others have brought more insight.
    mods = list({worker.mod for worker in scenario.team if worker.left != 0})
    solo = scenario.changed(team_only=False).terms
    tables = tables_for(method, solo, scenario.start.insight, [(mod,) for mod in mods]) if method.has_insight else []
    if terms.approaches:
        useless = set()
    elif not method.has_insight:
        useless = {mod for mod in mods if not method.may_gain(terms, Position(0, mod))}
    elif not any(move != NOTHING and chances[0] for table in tables for move, chances in table.moves.items()):
        useless = set(mods)
    else:
        useless = {
            mod
            for mod, table in zip(mods, tables, strict=True)
            if not any(move != NOTHING and chances.any() for move, chances in table.moves.items())
        }
    if names := [member.name for member, worker in pairs if worker.left != 0 and worker.mod in useless]:
        gain = "a success or insight" if method.has_insight else "anything"
        cause = f"{some_names(names)} can never gain {gain} here, whatever the dice show."
        easier = "Lower the DC, add" if "dc" in method.settings else "Add"
        fix = f"{easier} a bonus, or list a skill that they have."
        yield Caution(
            "no_contribution", cause, "Put something in a row that they can roll." if scenario.row_chances else fix
        )


def _idle_settings(scenario: Scenario) -> Iterator[Caution]:
    terms, method = scenario.terms, METHODS[scenario.terms.method]
    if terms.par_skill is not None and terms.cost <= 1:
        cause = "Par skill does nothing while attempts are free."
        if terms.cost:
            cause = "At a cost of 1, par skill speeds nobody up: an attempt never takes less than 1."
        yield Caution("idle_par_skill", cause, "Raise the cost, or do without a par skill.", {"par_skill": None})
    reads_skill = (
        "bonus" in method.settings_in_use(terms)
        or terms.limit in ("skill", "all_skills")
        or terms.par_skill is not None
    )
    if not terms.against_dc and any(dc is not None for each in terms.approaches for _, dc in each.checks):
        cause = "The approaches' DCs do nothing, as the table is not rolled against a DC."
        yield Caution("idle_dcs", cause, "Roll it against a DC, or leave theirs empty.", {"against_dc": True})
    if reads_skill and not terms.is_checked_by_approaches and terms.skills in ((), (UNNAMED_SKILL,)):
        cause = "No skills are listed, so in play everyone's skill counts as 0."
        or_not = ", unless the table is meant to add none" if method.has_rows else ""
        yield Caution("no_skills", cause, f"List the skills that apply{or_not}.")
    if "learning_dc" in method.settings and terms.learning_dc >= terms.dc:
        cause = "The learning DC is no lower than the DC, so no miss can teach anything."
        yield Caution("idle_learning_dc", cause, "Leave it empty for 20 below the DC.", {"learning_dc": None})
    if terms.naturals and not terms.pool and scenario.row_chances and not read_roll(terms.roll).is_one_die:
        cause = "Naturals do nothing with more than one die."
        yield Caution("idle_naturals", cause, "Roll one die, or do without them.", {"naturals": False})
    lefts = [worker.left for worker in scenario.team]
    if scenario.pace is not None and any(lefts) and all(left is not None and left <= scenario.pace for left in lefts):
        cause = "The pace holds nobody back: the limit stops them first."
        yield Caution("idle_pace", cause, "Lower the pace, or do without one.", {"pace": None})
