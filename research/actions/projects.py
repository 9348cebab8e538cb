"""Making a project and changing it."""

from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.input import Values, assign, require_room, skill_ids
from campaigns.actions.writer import Writer
from campaigns.models import Character, Entry
from campaigns.models.fields import Link, as_validation_error, values_of
from campaigns.queries.characters import named_characters
from campaigns.queries.dates import when
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import some_names
from research.actions.approaches import set_approaches
from research.actions.progress import changing_course, set_insight
from research.actions.reviving import revive_copy
from research.actions.rewards import set_rewards
from research.actions.self_running import RUNNING_SETTINGS, set_running
from research.entries.running import DeadlineMoved, ProjectSaved, Reshaped
from research.models import Discovery, Participant, Prerequisite, Project, ProjectSkill, SecondarySkill
from research.queries.project_settings import COLUMNS
from research.queries.researchers import has_rolls
from research.queries.rewards import moves_to_new_goal
from research.queries.self_running import factions
from research.queries.side_effects import shown_at_once
from research.queries.state import find_project, found_up_to, prerequisites
from research.rules.progress import makes_loop
from research.rules.rows import MOST_ROWS, read_rows
from research.rules.sizing import read_sizing
from research.rules.terms import RANGES

MOST_PROJECTS = 1000
MOST_PREREQUISITES = 50
# These give the project its shape, and are fixed while any roll on it stands.
SHAPE = ("method", "die", "head_start")
# For these, null means "back to the default".
RESETTABLE = (
    "die",
    "head_start",
    "bonus",
    "margin",
    "difficulty",
    "limit_base",
    "cost",
    "roll",
    "outcomes",
    "complication",
)
# A change to one of these is noted in the log, for GMs.
NOTED = (*RANGES, "fee", "limit", "deadline", "team_only", "template", "once", "endless", "complication")


def _lists(writer: Writer, project: Project, values: dict[str, Any]) -> dict[type[Link], list[int]]:
    """Take the project's lists out of `values`."""
    lists: dict[type[Link], list[int]] = {}
    for name, link in (("skills", ProjectSkill), ("secondary_skills", SecondarySkill)):
        if name in values:
            lists[link] = skill_ids(writer, values.pop(name), name)
    if "participants" in values:
        named = named_characters(writer.viewer, values.pop("participants"), "participants")
        lists[Participant] = [character.pk for character in named]
    if "prerequisites" in values:
        wanted = lists[Prerequisite] = list(dict.fromkeys(values.pop("prerequisites")))
        links = {each.pk: writer.rows.listed(each, Prerequisite) for each in writer.rows.all(Project)} if wanted else {}
        require_room("prerequisites", len(wanted) - 1, MOST_PREREQUISITES, "prerequisites")
        if missing := set(wanted) - set(links):
            raise ValidationError({"prerequisites": f"This campaign has no project with the id {min(missing)}."})
        added = writer.rows.some(Project, set(wanted) - set(writer.rows.listed(project, Prerequisite)))
        if never := next((each for each in added if each.template or each.endless), None):
            raise ValidationError({"prerequisites": f"“{never.title}” is never complete, so nothing can wait for it."})
        if makes_loop(project.pk, wanted, links):
            raise ValidationError({"prerequisites": "That makes a loop: the project would wait for itself."})
    return lists


def _with_defaults(values: Values) -> dict[str, Any]:
    whole = {**values, **values_of(Project(), (name for name in RESETTABLE if values.get(name, 0) is None))}
    if "outcomes" in whole:
        with as_validation_error("outcomes"):
            whole["outcomes"] = read_rows(whole["outcomes"])
    if whole.get("size") is not None:
        with as_validation_error("size"):
            whole["size"] = read_sizing(whole["size"])
    return whole


def _require_goal_for_size(project: Project) -> None:
    if project.template and project.size and project.endless:
        raise ValidationError({"size": "A size sets each copy's goal, and an endless project has none."})


def _wanted_shape(project: Project, values: dict[str, Any]) -> tuple[Project, list[str]]:
    """Take the shape out of `values`. Returns it on a scratch row, with the names of what would change."""
    shape = Project(**values_of(project, SHAPE))
    changed = assign(shape, {name: values.pop(name) for name in SHAPE if name in values}, SHAPE)
    listed = (values.pop("crossed") or []) if "crossed" in values else None
    start = project.start.changed(shape.rules, shape.head_start, listed, project.crossed)
    if complaint := start.complaint(shape.rules, shape.die):
        raise ValidationError(complaint)
    shape.head_start, shape.first_crossed = start
    # An empty list asks for the head start to be drawn afresh.
    redrawn = shape.rules.uses_card and listed == [] and bool(project.crossed)
    asked = listed is not None and shape.rules.uses_card and (redrawn or start.listed != project.first_crossed)
    return shape, changed + ["crossed"] * asked


def _reshape(writer: Writer, project: Project, shape: Project) -> None:
    insight = shape.start.insight_in_place_of(project.start, project.insight, shape.rules, shape.die)
    for name in (*SHAPE, "first_crossed"):
        writer.set(project, name, getattr(shape, name))
    set_insight(writer, project, insight, frozenset(project.first_crossed))


def _take_gifts(values: dict[str, Any]) -> list[object]:
    """What each row gives, taken out of the table in `values`."""
    rows = values.get("outcomes", [])
    if rows:
        values["outcomes"] = [row | {"gives": []} for row in rows]
    return [row["gives"] for row in rows]


def _set_row_rewards(writer: Writer, project: Project, by_row: list[object]) -> None:
    for place in range(MOST_ROWS if by_row else 0):
        set_rewards(writer, project, by_row[place] if place < len(by_row) else [], row=place + 1)


def _keep_rewards_at_end(writer: Writer, project: Project, old_goal: int, found: int) -> None:
    for discovery in writer.rows.under(project, Discovery):
        if moves_to_new_goal(writer.viewer, discovery, old_goal, project.goal, found):
            discovery.at = project.goal
            writer.save(discovery, ["at"])
            writer.warnings.append(f"“{discovery.title}” has rewards, so it moves to the new goal.")
            writer.warnings += shown_at_once(writer.viewer, project, discovery)


def with_prerequisites(viewer: Viewer, project_id: int) -> list[Project]:
    """The project, and then everything that it waits for, however indirectly."""
    projects = [find_project(viewer, project_id)]
    viewer.require_gm()
    seen = set(projects)
    for project in projects:
        projects += [each for each in prerequisites(viewer, project) if each not in seen]
        seen.update(prerequisites(viewer, project))
    return projects


def _open_parts(writer: Writer, project: Project) -> None:
    """Publish the drafts that this project waits for, since nobody could ever finish those."""
    parts = [each for each in with_prerequisites(writer.viewer, project.pk) if each.draft and not each.archived]
    for each in parts:
        writer.save(each, assign(each, {"draft": False}, COLUMNS))
        set_running(writer, each)
    if titles := some_names([f"“{each.title}”" for each in parts]):
        writer.warnings.append(f"This also opens what must be finished first: {titles}.")


def create_project(writer: Writer, *, values: Values, started_by: Character | None = None) -> Project:
    writer.viewer.require_gm()
    require_room("title", Project.objects.filter(campaign=writer.campaign).count(), MOST_PROJECTS, "projects")
    project, values = Project(campaign=writer.campaign, started_by=started_by), _with_defaults(values)
    by_row, approaches = _take_gifts(values), values.pop("approaches", None)
    lists, (shape, _) = _lists(writer, project, values), _wanted_shape(project, values)
    assign(project, values, COLUMNS)
    _require_goal_for_size(project)
    writer.save(project)
    for link, ids in lists.items():
        writer.set_list(project, link, ids)
    _set_row_rewards(writer, project, by_row)
    _reshape(writer, project, shape)
    project.require_goal_in_range()
    set_approaches(writer, project, approaches)
    set_running(writer, project)
    writer.log(ProjectSaved(), project=project)
    return project


def _has_history(project: Project) -> bool:
    """Whether the log has anything of it that is not for the GMs alone."""
    return Entry.objects.filter(project=project, gm_only=False).exists()


def update_project(writer: Writer, *, project_id: int, values: Values) -> Project:
    """Change the settings that are given. Progress made in play is left alone."""
    project, values = find_project(writer.viewer, project_id), _with_defaults(values)
    writer.viewer.require_gm()
    lists, (shape, reshaped) = _lists(writer, project, values), _wanted_shape(project, values)
    if reshaped and has_rolls(writer.viewer, project):
        message = "This cannot change while a roll on the project stands. Void the rolls, or duplicate the project."
        raise ValidationError(dict.fromkeys(reshaped, message))

    in_play = project.started_by_id or project.successes or has_rolls(writer.viewer, project)
    if values.get("template") and not project.template and in_play:
        raise ValidationError({"template": "This project is already under way. Make a template of a duplicate."})

    for name in ("template", "endless"):
        if values.get(name) and not getattr(project, name) and Prerequisite.objects.filter(required=project).exists():
            raise ValidationError({name: "Another project waits for this one, which would then never be complete."})

    old, found = values_of(project, (*NOTED, *SHAPE)), found_up_to(writer.viewer, project)
    _set_row_rewards(writer, project, _take_gifts(values))
    with changing_course(writer, project) as moves:
        changed = assign(project, {name: values[name] for name in values if name != "approaches"}, COLUMNS)
        _require_goal_for_size(project)
        writer.save(project, changed)
        if "goal" in changed and not project.endless:
            _keep_rewards_at_end(writer, project, old["goal"], found)
        if "deadline" in changed and not project.draft:
            writer.log(DeadlineMoved(project.deadline), project=project)
        moves += [(name, old[name], getattr(project, name)) for name in changed if name in NOTED]
    if "deadline" in changed and project.deadline is not None and project.deadline < writer.campaign.today:
        writer.warnings.append(f"The deadline, {when(writer.campaign, project.deadline)}, has already passed.")
    if "private" in changed and not project.private and not project.draft and _has_history(project):
        writer.warnings.append(f"Every player will see “{project.title}”, and what has happened in it so far.")
    if {"private", "draft"} & set(changed):
        writer.introduced.update(each.pk for each in factions(writer.viewer, project))
    for link, ids in lists.items():
        writer.set_list(project, link, ids)
    if "draft" in changed and not project.draft:
        _open_parts(writer, project)
    if reshaped:
        _reshape(writer, project, shape)
        writer.log(
            Reshaped([(name, old[name], getattr(project, name)) for name in reshaped if name in SHAPE]), project=project
        )
    project.require_goal_in_range()
    if "approaches" in values:
        set_approaches(writer, project, values["approaches"])
    if Participant in lists or RUNNING_SETTINGS.intersection([*changed, *reshaped]):
        set_running(writer, project)
    if "archived" in changed and not project.archived:
        revive_copy(writer, project)
    return project
