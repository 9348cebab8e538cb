"""A project's odds from where it stands, for those who may know them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median_low
from typing import Annotated, Any, NotRequired, TypedDict

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef

from campaigns.models import Character, Part
from campaigns.queries import log
from campaigns.queries.characters import named_characters, sheet_of, work_row
from campaigns.queries.dates import calendar_of
from campaigns.queries.tabs import fees_expected
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.rules.amounts import has_dice
from campaigns.rules.time import span
from campaigns.rules.words import some_names
from research.models import Project
from research.queries import outlooks
from research.queries.own import steps_saved
from research.queries.researchers import eligibility_of, expected_workers, researchers, saved_researcher
from research.queries.self_running import rhythm_of
from research.queries.state import (
    found_up_to,
    known_discoveries,
    known_roadblocks,
    participants,
    sees_numbers,
    state_of,
)
from research.rules import limits
from research.rules.odds.forecast import Start, forecast
from research.rules.odds.luck import Luck, Roll, luck
from research.rules.odds.scenario import PartyMember, Scenario
from research.rules.odds.turns import MOST_WORKERS, fees_due
from research.rules.odds.wording import successes
from research.rules.progress import fit_story
from research.rules.sizing import size_of_steps
from research.rules.terms import Terms

# Luck is judged on this many of the latest rolls.
MOST_ROLLS = 1000

BEST_APPROACH = "Each researcher takes the approach with the most steps to be expected, of those that are not used up."
BETTER_WITH_LESS_TIME = (
    "The chance of finishing has everyone take turns to the end. "
    "It is higher when time is counted, since whoever runs out of time loses no more steps."
)

Team = Annotated[list[int], "The ids of the characters, in turn order."]


class ProjectOdds(outlooks.Likelihood, outlooks.Distribution):
    characters: Team
    assumes: NotRequired[Annotated[str, "With approaches: which the researchers are taken to choose."]]


class TableOdds(TypedDict):
    rows: list[outlooks.RowOdds]
    rows_for: int | None
    roller: str


class CampaignOutlook(outlooks.Outlook):
    characters: Team
    chance_on_downtime: Annotated[float, "The chance of finishing before the clock next moves."]
    chance_by_deadline: float | None
    expired: Annotated[bool, "The deadline has passed, so the odds count on no more attempts."]
    needs_standing_work: Annotated[bool, "For someone, an attempt costs more than the downtime cap."]
    median_fees: Annotated[str, "What the fees of `median` attempts come to, such as “200 gp”. Otherwise empty."]
    p90_fees: str
    notes: Annotated[list[str], "The fees, who is away, and whom a template's odds are for, in words."]
    rows_for: Annotated[int | None, "The character whose chances `rows` has. Null for the party's average."]
    roller: PageOnly[str]
    alone: PageOnly[bool]


class ProjectOutlook(CampaignOutlook):
    luck: Luck | None


def _typical(viewer: Viewer, terms: Terms, characters: list[Character]) -> list[Character]:
    """A list of one typical character: a player's own if possible, able to start, of middling skill, and
    the least clever.
    """
    characters = [each for each in characters if not viewer.is_gm and viewer.owns(each)] or characters
    characters = [each for each in characters if not limits.below_minimum(terms, sheet_of(viewer, each))] or characters
    if not characters:
        return []
    scores = {each: limits.best_score(terms, sheet_of(viewer, each)) for each in characters}
    middle = median_low(scores.values())
    return [min((each for each in characters if scores[each] == middle), key=lambda each: max(each.intelligence, 0))]


def _is_counted_on(project: Project, character: Character) -> bool:
    if project.every or not character.away:
        return True
    return character.away_until is not None and character.away_until <= (project.deadline or 0)


def chosen_team(
    viewer: Viewer, project: Project, terms: Terms, only: Sequence[int], ids: Sequence[int]
) -> list[Character]:
    """The characters named, or else those expected to do the work.

    Those who are away are left out, unless they return by the deadline or all are away.
    A template's team is one character, who works alone on a copy. An NPC's odds would give their numbers away.
    """
    team = named_characters(viewer, ids, "characters")
    if not all(map(viewer.sees_sheet, team)):
        raise PermissionDenied("Only a GM can have a forecast that counts on an NPC.")
    expected = list(filter(viewer.sees_sheet, expected_workers(viewer, only)))
    team = team or [each for each in expected if _is_counted_on(project, each)] or expected
    if project.template:
        return team[:1] if ids else _typical(viewer, terms, team)
    if len(team) > MOST_WORKERS:
        raise ValidationError({"characters": f"A forecast takes at most {MOST_WORKERS} characters. Choose fewer."})
    return team


def team_choices(viewer: Viewer) -> list[Character]:
    """The characters that the viewer may have a forecast count on."""
    return [each for each in viewer.rows.all(Character) if each.state == "active" and viewer.sees_sheet(each)]


def _party_member(viewer: Viewer, project: Project | None, character: Character) -> PartyMember:
    """A character as a forecast sees them, with what they have already done on the project, if there is one."""
    work = work_row(viewer, character)
    member = PartyMember(
        character.name,
        sheet_of(viewer, character),
        downtime=None if character.npc else character.downtime,
        away=character.away,
        back_in=character.away_until and max(character.away_until - viewer.campaign.today, 0),
        set_aside=work.set_aside if project and work.project_id == project.pk else None,
    )
    if project is None or not (row := saved_researcher(viewer, project, character)):
        return member
    paced = project.pace - (eligibility_of(viewer, project, character).pace_left or 0) if project.pace else 0
    return member._replace(used=row.attempts_used, extra=row.extra_attempts, paced=paced)


def scenario_of(
    viewer: Viewer, project: Project, terms: Terms, team: Sequence[Character], start: Start, *, saved: Project | None
) -> Scenario:
    """Build a forecast's scenario. `project` has the settings, and `saved` the attempts that have been made."""
    party, campaign = [_party_member(viewer, saved, character) for character in team], viewer.campaign
    scenario = Scenario(terms, party, start, project.pace, campaign.downtime_cap, campaign.today, project.deadline)
    if rhythm := rhythm_of(viewer, project):
        party = [member._replace(away=False) for member in party]
        scenario = replace(scenario, party=party, rhythm=rhythm, pace=None, downtime_cap=None)
    if not project.template:
        return scenario
    shorter = steps_saved(project, team[0]) if team and not project.endless else 0
    return replace(scenario, alone=True, shorter=shorter).changed(goal=project.goal)


def _present_scenario(viewer: Viewer, project: Project, ids: Sequence[int]) -> tuple[Scenario, list[Character]]:
    """The scenario for a project as it stands, and its team.

    Only GMs know of successes that wait behind a roadblock, so a player's odds start from the progress.
    """
    if not sees_numbers(viewer, project):
        raise PermissionDenied("The GM keeps this project's numbers hidden, and its odds with them.")
    state = state_of(viewer, project)
    team = chosen_team(viewer, project, state.terms, participants(viewer, project), ids)
    start = Start(project.insight, project.successes if viewer.is_gm else state.progress)
    return scenario_of(viewer, project, state.terms, team, start, saved=project), team


def project_odds(viewer: Viewer, project: Project, ids: Sequence[int] = ()) -> ProjectOdds:
    scenario, team = _present_scenario(viewer, project, ids)
    odds = forecast(scenario.terms, scenario.team, scenario.start)
    chosen = [each.pk for each in team]
    info: ProjectOdds = {**outlooks.likelihood(odds), **outlooks.distribution(odds), "characters": chosen}
    if scenario.terms.approaches:
        info["assumes"] = BEST_APPROACH
    return info


def landmarks(viewer: Viewer, project: Project) -> list[outlooks.Landmark]:
    """The discoveries and roadblocks that lie ahead, as far as the viewer knows of them."""
    found = found_up_to(viewer, project)
    ahead = [("discovery", each.at, each.title) for each in known_discoveries(viewer, project) if each.at > found]
    ahead += [("roadblock", each.at, each.title) for each in known_roadblocks(viewer, project) if not each.cleared]
    progress = state_of(viewer, project).progress
    return [outlooks.Landmark(kind, at, title) for kind, at, title in ahead if at > progress]


def _luck(viewer: Viewer, project: Project) -> Luck | None:
    """The luck of the latest rolls.

    An NPC's are left out for players, since their chances follow from the NPC's skill.
    """
    entries = log.not_voided(viewer).filter(project=project, kind__in=("attempt", "team_roll")).order_by("-pk")
    if unseen := [character.pk for character in viewer.rows.all(Character) if not viewer.sees_sheet(character)]:
        entries = entries.exclude(Exists(Part.objects.filter(entry=OuterRef("pk"), character__in=unseen)))
    return luck(
        [Roll(*chances, *gains) for chances, gains in entries.values_list("data__chances", "data__gains")[:MOST_ROLLS]]
    )


def _fees(scenario: Scenario, fee: str, attempts: int | None) -> str:
    return fees_expected([(fee, fees_due(scenario.team, attempts or 0, together=scenario.terms.team_only))])


def _cap_note(scenario: Scenario, unit: str) -> str:
    over = scenario.over_the_cap
    if not over:
        return ""
    whose = "" if len(over) == len(scenario.party) else f" for {some_names([member.name for member in over])}"
    cause = f"An attempt{whose} takes more than the downtime cap of {span(scenario.downtime_cap or 0, unit)}"
    if scenario.terms.team_only:
        return f"{cause}, and team rolls cannot be standing work, so only downtime that the GM grants can pay for one."
    return f"{cause}, so it needs standing work (“Keep at it”)."


def _fee_note(fee: str, usual: str, high: str) -> str:
    if not usual:
        return ""
    if has_dice(fee):
        usual, high = f"about {usual}", high and f"about {high}"
    if usual == high:
        return f"The fees come to {usual}."
    return f"The fees usually come to {usual}" + (f", and for an unlucky table to {high}." if high else ".")


def _fees_met(scenario: Scenario, fee: str) -> set[str]:
    """The fees of the approaches that the party may come to take, or else the project's own."""
    taken = (scenario.terms.approaches[each.place] for choices in scenario.choices.values() for each in choices)
    return {each.fee or fee for each in taken} or {fee}


def _approach_notes(scenario: Scenario, fees: set[str]) -> Iterator[str]:
    takers = defaultdict(list)
    for member, worker in zip(scenario.party, scenario.team, strict=True):
        if worker.left != 0 and (approach := scenario.first_choice(member)):
            takers[approach.name].append(member.name)
    if takers:
        now = "; ".join(f"“{name}” for {some_names(names)}" for name, names in takers.items())
        yield f"{BEST_APPROACH} For now that is {now}."
    if len(fees) > 1:
        yield "The fees depend on the approaches taken, so they are not added up."


def _away_notes(team: Sequence[Character], expected: Sequence[Character]) -> Iterator[str]:
    left_out = [each.name for each in expected if each.away and each not in team]
    counted = [each.name for each in team if each.away]
    for names, then in ((left_out, "so this leaves them out"), (counted, "and can do nothing until they are back")):
        if names:
            yield f"{some_names(names)} {'is' if len(names) == 1 else 'are'} away, {then}."


def _alone_note(scenario: Scenario) -> str:
    if not scenario.alone or not scenario.party:
        return ""
    note = f"Each character works alone on a copy, so these figures are for {scenario.who}"
    return f"{note}, whose Intelligence makes the goal {scenario.terms.goal}." if scenario.shorter else f"{note}."


def _in_a_copy(ahead: Sequence[outlooks.Landmark], goal: int) -> list[outlooks.Landmark]:
    parts: list[dict[str, Any]] = [each._asdict() for each in ahead]
    discoveries, roadblocks = ([each for each in parts if each["kind"] == kind] for kind in ("discovery", "roadblock"))
    fit_story(discoveries, roadblocks, goal)
    return [outlooks.Landmark(**each) for each in parts]


def _roller(viewer: Viewer, scenario: Scenario, team: Sequence[Character]) -> int | None:
    """The place in the team of the one whose chances a table shows: its only member, or else a player's own."""
    own = [place for place, each in enumerate(team) if len(team) == 1 or (not viewer.is_gm and viewer.owns(each))]
    return min(own, key=lambda place: scenario.team[place].left == 0, default=None)


def _table_odds(viewer: Viewer, scenario: Scenario, team: Sequence[Character]) -> TableOdds:
    roller = _roller(viewer, scenario, team)
    if roller is None:
        return {"rows": outlooks.rows(scenario), "rows_for": None, "roller": ""}
    rows = outlooks.rows(replace(scenario, party=[scenario.party[roller]]))
    return {"rows": rows, "rows_for": team[roller].pk, "roller": team[roller].name}


def table_odds(viewer: Viewer, project: Project, ids: Sequence[int] = ()) -> TableOdds:
    """The chance of each row, which can be given even where a forecast cannot."""
    return _table_odds(viewer, *_present_scenario(viewer, project, ids))


def campaign_outlook(
    viewer: Viewer,
    scenario: Scenario,
    team: Sequence[Character],
    ahead: Sequence[outlooks.Landmark],
    *,
    fee: str,
    expected: Sequence[Character],
) -> CampaignOutlook:
    """A scenario's outlook, with notes on fees, the cap and who is away. Only GMs get its warnings.

    `expected` is the characters from whom the team was drawn, unless it was named.
    """
    unit, odds = viewer.campaign.time_unit, scenario.forecast
    fees = _fees_met(scenario, fee)
    fee = next(iter(fees)) if len(fees) == 1 else ""
    usual, high = _fees(scenario, fee, odds.median), _fees(scenario, fee, odds.p90)
    seen = [] if scenario.alone else list(filter(viewer.sees_sheet, expected))
    away = () if scenario.rhythm else _away_notes(team, seen)
    notes = (
        [_alone_note(scenario), *_approach_notes(scenario, fees), _fee_note(fee, usual, high), *away]
        if odds.median != 0
        else []
    )
    ahead = _in_a_copy(ahead, scenario.terms.goal) if scenario.shorter else ahead
    # These come before the milestones and the warnings, which make do with what is left of the budget.
    on_downtime, by_deadline = scenario.chance_on_downtime(), scenario.chance_by_deadline
    if round(max(on_downtime, by_deadline or 0), 2) > round(odds.chance, 2) and not odds.truncated:
        notes.append(BETTER_WITH_LESS_TIME)
    outlook: CampaignOutlook = {
        **outlooks.outlook(scenario, unit=unit, landmarks=ahead),
        "characters": [character.pk for character in team],
        "chance_on_downtime": on_downtime,
        "chance_by_deadline": by_deadline,
        "expired": scenario.expired,
        "needs_standing_work": bool(scenario.over_the_cap) and not scenario.terms.team_only,
        "median_fees": usual,
        "p90_fees": high,
        "notes": list(filter(None, notes)),
        **_table_odds(viewer, scenario, team),
        "alone": scenario.alone,
    }
    if odds.median != 0 and (cap := _cap_note(scenario, unit)):
        outlook["summary"] += f" {cap}"
    if viewer.is_gm:
        outlook["warnings"] = outlooks.warnings(scenario, unit, calendar=calendar_of(viewer.campaign))
    return outlook


def project_outlook(viewer: Viewer, project: Project, ids: Sequence[int] = ()) -> ProjectOutlook:
    """The forecast in the table's terms, and the luck so far."""
    scenario, team = _present_scenario(viewer, project, ids)
    expected = [] if ids or project.template else researchers(viewer, project)
    outlook = campaign_outlook(viewer, scenario, team, landmarks(viewer, project), fee=project.fee, expected=expected)
    if project.endless:
        return {**outlook, "luck": None}
    if project.template and project.size:
        outlook["notes"].insert(0, f"That is for a size of {size_of_steps(project.size, project.goal)}.")
    if (waiting := min(scenario.start.successes, project.goal) - state_of(viewer, project).progress) > 0:
        outlook["summary"] += f" That counts {successes(waiting)} waiting behind a roadblock."
    if outlook["median"] != 0 and not scenario.expired and not all(map(viewer.sees_sheet, expected)):
        npcs = "Only the GM sees odds that count on an NPC."
        outlook["summary"] = f"{outlook['summary']} {npcs}" if team else npcs
    return {**outlook, "luck": _luck(viewer, project)}
