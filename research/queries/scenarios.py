"""Whom a forecast counts on, and the scenario that the odds are worked out for."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.models import Character
from campaigns.queries.characters import named_characters, sheet_of, work_row
from campaigns.queries.viewer import Viewer
from research.models import Project
from research.queries.own import steps_saved
from research.queries.researchers import expected_workers, recent_attempts, saved_researcher
from research.queries.self_running import rhythm_of
from research.rules import limits
from research.rules.odds.forecast import Start
from research.rules.odds.scenario import PartyMember, Scenario
from research.rules.odds.turns import MOST_WORKERS
from research.rules.terms import Terms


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


def _party_member(viewer: Viewer, project: Project | None, character: Character, pace: int | None) -> PartyMember:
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
    paced = min(recent_attempts(viewer, project, character), pace) if pace else 0
    return member._replace(used=row.attempts_used, extra=row.extra_attempts, paced=paced)


def scenario_of(
    viewer: Viewer, project: Project, terms: Terms, team: Sequence[Character], start: Start, *, saved: Project | None
) -> Scenario:
    """Build a forecast's scenario. `project` has the settings, and `saved` the attempts that have been made."""
    party, campaign = [_party_member(viewer, saved, character, project.pace) for character in team], viewer.campaign
    scenario = Scenario(terms, party, start, project.pace, campaign.downtime_cap, campaign.today, project.deadline)
    if rhythm := rhythm_of(viewer, project):
        party = [member._replace(away=False) for member in party]
        scenario = replace(scenario, party=party, rhythm=rhythm, pace=None, downtime_cap=None)
    if not project.template:
        return scenario
    shorter = steps_saved(project, team[0]) if team and not project.endless else 0
    return replace(scenario, alone=True, shorter=shorter).changed(goal=project.goal)
