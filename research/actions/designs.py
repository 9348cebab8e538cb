"""Making projects out of other projects."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaigns.actions.input import Values, require_within
from campaigns.actions.table import Table
from campaigns.actions.texts import copy_title
from campaigns.models.fields import LONGEST_TITLE
from campaigns.queries.viewer import Viewer
from research.actions.projects import create_project, update_project
from research.actions.story import add_discovery, add_roadblock
from research.models import Project
from research.queries.projects import Design, design_of, settings_of
from research.queries.state import find_project
from research.rules.terms import RANGES

MOST_PARTS = 20


def create_from_design(table: Table, *, design: Design, settings: Values) -> Project:
    """A draft, from what `design_of` gives. `settings` overrides the design's own."""
    project = create_project(table, values={**design["settings"], "draft": True, **settings})
    for discovery in design["discoveries"]:
        add_discovery(table, project_id=project.pk, values=discovery)
    for roadblock in design["roadblocks"]:
        add_roadblock(table, project_id=project.pk, values=roadblock)
    return project


def duplicate_project(table: Table, *, source: Viewer, project_id: int) -> Project:
    """Copy a project, without its play, from `source`, which may be another campaign."""
    project = find_project(source, project_id)
    design, settings = design_of(source, project), {}
    if source.campaign.pk == table.campaign.pk:
        present = settings_of(source, project)
        settings = {name: present[name] for name in ("participants", "prerequisites", "deadline")}
        settings["title"] = copy_title(project.title)
    return create_from_design(table, design=design, settings=settings)


def split_project(table: Table, *, project_id: int, titles: Sequence[str], goal: int) -> list[Project]:
    """Smaller projects on the same terms, and under the same secrecy, which must be finished before this one."""
    project = find_project(table.viewer, project_id)
    settings = settings_of(table.viewer, project)
    require_within("goal", goal, *RANGES["goal"])
    if not 1 <= len(titles) <= MOST_PARTS or not all(0 < len(title) <= LONGEST_TITLE for title in titles):
        raise ValidationError({"titles": f"Give 1 to {MOST_PARTS} titles, each of at most {LONGEST_TITLE} characters."})
    settings |= {"goal": goal, "archived": False, "description": "", "gm_notes": ""}
    parts = [create_project(table, values={**settings, "title": title}) for title in titles]
    prerequisites = [*settings["prerequisites"], *(part.pk for part in parts)]
    update_project(table, project_id=project.pk, values={"prerequisites": prerequisites})
    return parts
