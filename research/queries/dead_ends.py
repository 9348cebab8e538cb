"""Why a roll on an open project could not be made, whoever made it and however much time they had."""

from itertools import islice

from campaigns.models import Character
from campaigns.queries.viewer import Viewer
from research.models import Project
from research.queries.researchers import eligibility_of
from research.queries.state import is_invited, state_of
from research.rules.approaches import used_up
from research.rules.teams import SMALLEST_TEAM


def _invited(viewer: Viewer, project: Project) -> list[Character]:
    return [each for each in viewer.rows.all(Character) if each.state == "active" and is_invited(viewer, project, each)]


def _able(viewer: Viewer, project: Project) -> int:
    """How many have the skill and an attempt left, counting no further than a team."""
    viewer.require_gm()
    everyone = (eligibility_of(viewer, project, each) for each in _invited(viewer, project))
    return len(list(islice((each for each in everyone if each.skilled and each.attempts_left != 0), SMALLEST_TEAM)))


def could_team_up(viewer: Viewer, project: Project) -> bool:
    return project.rules.teamwork and _able(viewer, project) == SMALLEST_TEAM


def why_no_roll(viewer: Viewer, project: Project) -> str:
    """A sentence for a GM, or nothing. With no character to choose from, the form itself says what to do."""
    viewer.require_gm()
    state = state_of(viewer, project)
    if refusal := used_up(state.terms, None):
        return refusal.to_gm().detail
    if not (invited := _invited(viewer, project)):
        return ""
    if not _able(viewer, project):
        skilled = any(eligibility_of(viewer, project, each).skilled for each in invited)
        return "Nobody who could work on it has an attempt left." if skilled else "Nobody who may try knows enough yet."
    if state.terms.team_only and not could_team_up(viewer, project):
        return "A team roll takes two or more who are able to work."
    return ""
