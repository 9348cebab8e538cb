"""A project's odds from where it stands, for those who may know them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, NotRequired, TypedDict

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef

from campaigns.models import Character, Part
from campaigns.queries import log
from campaigns.queries.dates import calendar_of
from campaigns.queries.viewer import PageOnly, Viewer
from research.models import Discovery, Project
from research.queries import outlooks
from research.queries.forecast_notes import (
    BEST_APPROACH,
    BETTER_WITH_LESS_TIME,
    alone_note,
    approach_notes,
    away_notes,
    cap_note,
    fee_note,
    fees_met,
    fees_of,
)
from research.queries.researchers import researchers
from research.queries.rewards import moves_to_new_goal
from research.queries.scenarios import chosen_team, scenario_of
from research.queries.state import (
    found_up_to,
    known_discoveries,
    known_roadblocks,
    participants,
    sees_numbers,
    state_of,
)
from research.rules.odds.forecast import Start, forecast
from research.rules.odds.luck import Luck, Roll, luck
from research.rules.odds.scenario import Scenario
from research.rules.odds.wording import successes
from research.rules.progress import fit_story, progress
from research.rules.sizing import size_of_steps

# Luck is judged on this many of the latest rolls.
MOST_ROLLS = 1000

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


def _step_of(viewer: Viewer, discovery: Discovery, project: Project, edited: Project) -> int:
    """Where a discovery would be after an edit."""
    if edited.goal == project.goal or edited.endless:
        return discovery.at
    moves = moves_to_new_goal(viewer, discovery, project.goal, edited.goal, found_up_to(viewer, project))
    return edited.goal if moves else discovery.at


def landmarks(viewer: Viewer, project: Project, edited: Project | None = None) -> list[outlooks.Landmark]:
    """The discoveries and roadblocks that lie ahead, as far as the viewer knows of them.

    `edited` has unsaved settings. They then lie as they would once those were saved.
    """
    edited = edited or project
    reached = progress(successes=project.successes, goal=edited.end, roadblocks=state_of(viewer, project).roadblocks)
    discoveries = sorted(known_discoveries(viewer, project), key=lambda each: each.pk)
    steps = {each: _step_of(viewer, each, project, edited) for each in discoveries}
    found = max(reached, project.furthest)
    ahead = [("discovery", at, each.title) for each, at in steps.items() if at > found]
    ahead += [("roadblock", each.at, each.title) for each in known_roadblocks(viewer, project) if not each.cleared]
    return [outlooks.Landmark(kind, at, title) for kind, at, title in ahead if at > reached]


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
    fees = fees_met(scenario, fee)
    fee = next(iter(fees)) if len(fees) == 1 else ""
    usual, high = fees_of(scenario, fee, odds.median), fees_of(scenario, fee, odds.p90)
    seen = [] if scenario.alone else list(filter(viewer.sees_sheet, expected))
    away = () if scenario.rhythm else away_notes(team, seen)
    notes = (
        [alone_note(scenario), *approach_notes(scenario, fees), fee_note(fee, usual, high), *away]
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
    if odds.median != 0 and (cap := cap_note(scenario, unit)):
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
