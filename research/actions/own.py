"""Starting a project of one's own from a template, and giving it up."""

from dataclasses import replace
from decimal import Decimal

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.input import require_room
from campaigns.actions.paying import put_on_tab
from campaigns.actions.work import end_work, loss_warnings
from campaigns.actions.writer import Writer
from campaigns.models import Entry
from campaigns.models.tabs import Charge
from campaigns.models.work import Target
from campaigns.queries.characters import find_character, own_character
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import task_of
from campaigns.rules.amounts import Amount
from campaigns.rules.refusals import Refused
from campaigns.rules.words import count
from research.actions.designs import create_from_design
from research.actions.projects import MOST_PROJECTS
from research.entries.running import GaveUp, Started
from research.models import Project, Reminder
from research.queries.own import (
    MOST_UNFINISHED,
    may_give_up,
    planned_copy,
    require_within_largest_goal,
    start_refusal,
    unfinished,
)
from research.queries.project_settings import design_of, settings_of
from research.queries.state import find_project, is_complete
from research.rules.progress import fit_story
from research.rules.sizing import scale_story

# So that players cannot use up a campaign's room for projects.
KEPT_FOR_THE_GM = 100


def start_project(
    writer: Writer, *, project_id: int, character_id: int, title: str = "", size: Decimal | None = None
) -> Project:
    """Give a character their own copy of a template. One that comes in sizes needs `size`, and may have a price."""
    template, character = find_project(writer.viewer, project_id), own_character(writer.viewer, character_id)
    if not template.template:
        raise ValidationError({"project": "This project is not a template, so there is no copy to start."})
    if refusal := start_refusal(writer.viewer, template, character):
        raise refusal
    copy = planned_copy(template, character, size)
    require_within_largest_goal(writer.viewer, template, character, copy)
    goal = min(copy.goal, template.rules.most_goal)
    mine = len(unfinished(writer.viewer, character))
    require_room("character", mine, MOST_UNFINISHED, "unfinished projects of one character's own")
    require_room("project", len(writer.rows.all(Project)), MOST_PROJECTS - KEPT_FOR_THE_GM, "projects")

    # The copy has the template's secrets, so it is made with a GM's rights.
    as_gm = Writer(replace(writer.viewer, is_gm=True), writer.actor_name)
    design = design_of(as_gm.viewer, template)
    if template.size:
        scale_story(design["discoveries"], design["roadblocks"], template.goal, goal)
    if not template.endless:
        fit_story(design["discoveries"], design["roadblocks"], goal)
    settings = {name: settings_of(as_gm.viewer, template)[name] for name in ("prerequisites", "deadline")}
    settings |= {"title": title.strip() or template.title, "goal": goal, "participants": [character.pk]}
    settings |= {"draft": False, "template": False, "whole_party": False}
    settings |= {"less_intelligence": False, "size": None, "once": False}
    project = create_from_design(as_gm, design=design, settings=settings, started_by=character)
    project.started_from = template
    as_gm.save(project, ["started_from"])
    as_gm.close()
    if copy.price:
        put_on_tab(writer, character, Amount(template.size["unit"]), -copy.price)
        writer.charges.append(Charge(template.size["unit"], copy.price, False, []))
    if goal < copy.goal and not template.endless:
        steps = count(copy.goal, template.step_name)
        text = f"Its size, {copy.size}, comes to {steps}, so its goal was cut to {goal:,}"
        writer.set(Reminder(project=project, kind="size", character=character, text=text), "raised", True)
    writer.log(Started(copy.size), project=project, character=character)
    return project


def why_not_give_up(viewer: Viewer, project: Project) -> str:
    return "This project is over already." if project.archived or is_complete(viewer, project) else ""


def give_up(writer: Writer, *, project_id: int) -> Entry:
    project = find_project(writer.viewer, project_id)
    if not may_give_up(writer.viewer, project):
        raise PermissionDenied("Only a project of your own can be given up.")
    if obstacle := why_not_give_up(writer.viewer, project):
        raise Refused("not_open", obstacle)
    project.archived = True
    writer.save(project, ["archived"])
    character = find_character(writer.viewer, project.started_by_id or 0)
    entry = writer.log(GaveUp(), project=project, character=character)
    if (task := task_of(writer.viewer, character)) and task.target.project_id == project.pk:
        writer.warnings += loss_warnings(writer.viewer, character, Target())
        end_work(writer, task, "It was given up.", entry)
    return entry
