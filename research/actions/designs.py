"""Making projects out of other projects."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from django.core.exceptions import ValidationError

from campaigns.actions.input import Values, require_within
from campaigns.actions.table import Table
from campaigns.actions.texts import copy_title
from campaigns.models.fields import LONGEST_TITLE
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import some_names
from research.actions.projects import create_project, update_project
from research.actions.story import add_discovery, add_roadblock
from research.models import Project
from research.queries.projects import Design, design_of, settings_of
from research.queries.state import find_project, is_complete, prerequisites
from research.rules.terms import RANGES

MOST_PARTS = 20


class NumberedDesign(Design):
    """One of several designs, which name each other by these ids."""

    id: int
    prerequisites: list[int]


def create_from_design(table: Table, *, design: Design, settings: Values) -> Project:
    """A draft, from what `design_of` gives. `settings` overrides the design's own."""
    project = create_project(table, values={**design["settings"], "draft": True, **settings})
    for discovery in design["discoveries"]:
        add_discovery(table, project_id=project.pk, values=discovery)
    for roadblock in design["roadblocks"]:
        add_roadblock(table, project_id=project.pk, values=roadblock)
    return project


def with_prerequisites(viewer: Viewer, project_id: int) -> list[Project]:
    """The project, and then everything that it waits for, however indirectly."""
    projects = [find_project(viewer, project_id)]
    viewer.require_gm()
    seen = set(projects)
    for project in projects:
        projects += [each for each in prerequisites(viewer, project) if each not in seen]
        seen.update(prerequisites(viewer, project))
    return projects


def designs_of(viewer: Viewer, project_id: int) -> list[NumberedDesign]:
    numbers = {project: number for number, project in enumerate(with_prerequisites(viewer, project_id), start=1)}
    return [
        {"id": number, **design_of(viewer, each), "prerequisites": [numbers[x] for x in prerequisites(viewer, each)]}
        for each, number in numbers.items()
    ]


def in_order_of_work(waits_for: Mapping[int, Sequence[int]]) -> list[int]:
    try:
        return list(TopologicalSorter(waits_for).static_order())
    except CycleError as error:
        raise ValueError(f"the prerequisites of id {error.args[1][0]} make a loop") from None


def create_from_designs(table: Table, *, designs: Sequence[NumberedDesign]) -> list[Project]:
    """New drafts, in the same order."""
    table.viewer.require_gm()
    by_id, made = {design["id"]: design for design in designs}, dict[int, Project]()
    for number in in_order_of_work({design["id"]: design["prerequisites"] for design in designs}):
        design = by_id[number]
        waits_for = [made[each].pk for each in design["prerequisites"]]
        try:
            made[number] = create_from_design(table, design=design, settings={"prerequisites": waits_for})
        except ValidationError as error:
            raise ValidationError({"project": f"In “{design['settings']['title']}”: {error.messages[0]}"}) from error
    return [made[number] for number in by_id]


def duplicate_project(table: Table, *, source: Viewer, project_id: int) -> Project:
    """Copy a project, without its play. From another campaign, what it waits for is copied with it."""
    if source.campaign.pk != table.campaign.pk:
        return create_from_designs(table, designs=designs_of(source, project_id))[0]
    project = find_project(source, project_id)
    present = settings_of(source, project)
    settings = {name: present[name] for name in ("participants", "prerequisites", "deadline")}
    settings["title"] = copy_title(project.title)
    return create_from_design(table, design=design_of(source, project), settings=settings)


def open_project(table: Table, *, project_id: int) -> list[Project]:
    """Open a draft, and the drafts that it waits for, since nobody could ever finish those. Returns the latter."""
    project, *others = with_prerequisites(table.viewer, project_id)
    parts = [each for each in others if project.draft and each.draft and not each.archived]
    if parts:
        titles = some_names([f"“{each.title}”" for each in parts])
        table.warnings.append(f"This also opens what must be finished first: {titles}.")
    for each in (project, *parts):
        update_project(table, project_id=each.pk, values={"draft": False})
    return parts


def why_not_split(viewer: Viewer, project: Project) -> str:
    if project.archived:
        return "This project is archived. Bring it back before breaking it up."
    if is_complete(viewer, project):
        return "This project is complete, so there is nothing left to break up. Raise its goal first."
    return ""


def split_project(table: Table, *, project_id: int, titles: Sequence[str], goal: int) -> list[Project]:
    """Smaller projects on the same terms, and under the same secrecy, which must be finished before this one."""
    project = find_project(table.viewer, project_id)
    settings = settings_of(table.viewer, project)
    if obstacle := why_not_split(table.viewer, project):
        raise ValidationError({"project": obstacle})
    require_within("goal", goal, *RANGES["goal"])
    if not 1 <= len(titles) <= MOST_PARTS or not all(0 < len(title) <= LONGEST_TITLE for title in titles):
        raise ValidationError({"titles": f"Give 1 to {MOST_PARTS} titles, each of at most {LONGEST_TITLE} characters."})
    settings |= {"goal": goal, "description": "", "gm_notes": ""}
    parts = [create_project(table, values={**settings, "title": title}) for title in titles]
    waits_for = [*settings["prerequisites"], *(part.pk for part in parts)]
    update_project(table, project_id=project.pk, values={"prerequisites": waits_for})
    return parts
