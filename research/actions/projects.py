"""Making a project and changing it."""

from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.input import Values, assign, require_room, skill_names
from campaigns.actions.table import Table
from campaigns.queries.characters import named_characters
from campaigns.queries.viewer import pick
from research.actions.progress import most_insight, set_insight
from research.models import Project
from research.queries.projects import SETTINGS
from research.queries.researchers import has_rolls
from research.queries.state import find_project
from research.rules.progress import makes_loop
from research.rules.terms import RANGES

MOST_PROJECTS = 1000
MOST_PREREQUISITES = 50
# These give the project its shape, and are fixed while any roll on it stands.
SHAPE = ("method", "die", "head_start")
# For these, null means "back to the default".
RESETTABLE = ("die", "head_start", "bonus", "margin", "difficulty", "limit_base", "cost")
# A change to one of these is noted in the log, for GMs.
NOTED = (*RANGES, "limit", "deadline", "team_only")


def _tidy(table: Table, project: Project, values: Values) -> dict[str, Any]:
    values = dict(values)
    for name in RESETTABLE:
        if name in values and values[name] is None:
            values[name] = getattr(Project(), name)
    for name in {"skills", "secondary_skills"} & set(values):
        values[name] = skill_names(table, values[name], name)
    if "participants" in values:
        named = named_characters(table.viewer, values["participants"], "participants")
        values["participants"] = [character.pk for character in named]
    if values.get("prerequisites"):
        wanted = values["prerequisites"] = list(dict.fromkeys(values["prerequisites"]))
        links = {each.pk: each.prerequisites for each in table.rows.all(Project)}
        require_room("prerequisites", len(wanted) - 1, MOST_PREREQUISITES, "prerequisites")
        if missing := set(wanted) - set(links):
            raise ValidationError({"prerequisites": f"This campaign has no project with the id {min(missing)}."})
        if makes_loop(project.pk, wanted, links):
            raise ValidationError({"prerequisites": "That makes a loop: the project would wait for itself."})
    return values


def _starting_insight(project: Project) -> int:
    return len(project.first_crossed) or project.head_start


def _wanted_shape(project: Project, values: dict[str, Any]) -> tuple[Project, list[str]]:
    """Take the shape out of `values`. Returns it on a scratch row, with the names of what would change."""
    shape = Project(**pick(project, (*SHAPE, "first_crossed")))
    changed = assign(shape, {name: values.pop(name) for name in SHAPE if name in values}, SHAPE)
    # A program that sends back what it read has not asked for a change.
    listed = sorted(values.pop("crossed") or []) if "crossed" in values else project.crossed
    unchanged = listed == project.crossed or (listed and listed == project.first_crossed)
    if not shape.rules.uses_card:
        shape.first_crossed = []
    elif not unchanged:
        shape.first_crossed = listed
        changed.append("crossed")
    elif "head_start" in changed:
        shape.first_crossed = []
    if len(set(shape.first_crossed)) < len(shape.first_crossed):
        raise ValidationError({"crossed": "List each number only once."})
    if not all(1 <= number <= shape.die for number in shape.first_crossed):
        raise ValidationError({"crossed": f"The numbers on this card run from 1 to {shape.die}."})
    if _starting_insight(shape) > most_insight(shape):
        raise ValidationError({"head_start": f"A head start cannot be larger than the die, {shape.die}."})
    return shape, changed


def _reshape(table: Table, project: Project, shape: Project) -> None:
    """Start afresh in the new shape. Insight from the GM's adjustments is kept, as far as it fits."""
    adjusted = project.insight - _starting_insight(project)
    for name in (*SHAPE, "first_crossed"):
        table.set(project, name, getattr(shape, name))
    insight = min(max(_starting_insight(project) + adjusted, 0), most_insight(project))
    set_insight(table, project, insight, frozenset(project.first_crossed))


def create_project(table: Table, *, values: Values) -> Project:
    table.viewer.require_gm()
    require_room("title", Project.objects.filter(campaign=table.campaign).count(), MOST_PROJECTS, "projects")
    project = Project(campaign=table.campaign)
    values = _tidy(table, project, values)
    shape, _ = _wanted_shape(project, values)
    assign(project, values, SETTINGS)
    table.save(project)
    _reshape(table, project, shape)
    table.log("project", project=project, gm_only=True)
    return project


def update_project(table: Table, *, project_id: int, values: Values) -> Project:
    """Only the settings that are given change, and never the figures of play."""
    project = find_project(table.viewer, project_id)
    table.viewer.require_gm()
    values = _tidy(table, project, values)
    shape, reshaped = _wanted_shape(project, values)
    if reshaped and has_rolls(table.viewer, project):
        message = "This cannot change while a roll on the project stands. Void the rolls, or duplicate the project."
        raise ValidationError(dict.fromkeys(reshaped, message))

    old = pick(project, (*NOTED, *SHAPE))
    changed = assign(project, values, SETTINGS)
    table.save(project, changed)
    if moves := [[name, old[name], getattr(project, name)] for name in changed if name in NOTED]:
        table.log("project", project=project, gm_only=True, data={"moves": moves})
    if reshaped:
        _reshape(table, project, shape)
        moves = [[name, old[name], getattr(project, name)] for name in reshaped if name in SHAPE]
        table.log("setup", project=project, gm_only=True, data={"moves": moves})
    return project
