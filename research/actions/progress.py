"""Moving a project's shared figures, and recording how far that took it."""

from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.table import Table
from campaigns.models import Entry
from campaigns.rules.dice import Dice
from research.models import Project
from research.queries.state import ProjectState, find_project, state_of
from research.rules.terms import MOST_INSIGHT, MOST_SUCCESSES


def movement(table: Table, project: Project, before: ProjectState) -> dict[str, Any]:
    """For an entry's data: where progress went, and whether it came to a new roadblock or to the goal."""
    after = state_of(table.viewer, project)
    return {
        "progress": [before.progress, after.progress],
        "goal": project.goal,
        "blocked": after.in_the_way not in (None, before.in_the_way),
        "completed": before.progress < after.progress == project.goal,
    }


def set_insight(table: Table, project: Project, insight: int, crossed: frozenset[int]) -> None:
    """On a card, numbers are crossed off or restored at random until there are as many as the insight."""
    if project.rules.uses_card:
        if insight > len(crossed):
            crossed |= Dice().pick(set(range(1, project.die + 1)) - crossed, insight - len(crossed))
        crossed = Dice().pick(crossed, insight)
    table.set(project, "insight", insight)
    table.set(project, "crossed", sorted(crossed) if project.rules.uses_card else [])


def most_insight(project: Project) -> int:
    return project.die if project.rules.insight_stops_at_die else MOST_INSIGHT


def adjust(table: Table, *, project_id: int, insight: int = 0, successes: int = 0, note: str = "") -> Entry:
    project = find_project(table.viewer, project_id)
    table.viewer.require_gm()
    if not insight and not successes:
        raise ValidationError({"insight": "Change insight, successes or both."})
    for name, change, most in (("insight", insight, most_insight(project)), ("successes", successes, MOST_SUCCESSES)):
        present = getattr(project, name)
        if change and not 0 <= present + change <= most:
            raise ValidationError({name: f"This stands at {present}, and must stay between 0 and {most:,}."})
    before = state_of(table.viewer, project)
    set_insight(table, project, project.insight + insight, frozenset(project.crossed))
    table.add(project, "successes", successes)
    data = {"insight": insight, "successes": successes, **movement(table, project, before)}
    return table.log("adjust", project=project, note=note, data=data)
