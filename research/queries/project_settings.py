"""What a GM has set on a project, and the design that can be saved from that."""

from typing import Any

from campaigns.models.fields import values_of
from campaigns.queries.pictures import MayUsePicture, picture_use
from campaigns.queries.viewer import Viewer
from research.models import Prerequisite, Project
from research.queries import state as states
from research.queries.project_types import (
    HIDDEN_NUMBERS,
    OpenSettings,
)
from research.queries.rewards import (
    discovery_rewards,
    gifts,
    outcomes_of,
)
from research.rules.approaches import as_setting
from research.rules.progress import fit_story

COLUMNS = (*OpenSettings.__annotations__, *HIDDEN_NUMBERS, "size", "outcomes", "gm_notes", "complication")
# What a GM can set. `crossed` is one too, and is stored as `first_crossed`.
SETTINGS = (*COLUMNS, "skills", "secondary_skills", "participants", "prerequisites", "approaches")
# The settings that belong to one campaign's people or clock, and so are left out of a design.
OF_ONE_CAMPAIGN = ("draft", "paused", "archived", "participants", "prerequisites", "deadline")


def settings_of(viewer: Viewer, project: Project) -> dict[str, Any]:
    """Everything that a GM has set, as an action or a form takes it."""
    viewer.require_gm()
    terms = states.terms_of(viewer, project)
    return {
        **values_of(project, COLUMNS),
        "outcomes": outcomes_of(viewer, project),
        "approaches": [as_setting(each) for each in terms.approaches],
        "skills": list(terms.skills),
        "secondary_skills": list(terms.secondary_skills),
        "participants": sorted(states.participants(viewer, project)),
        "prerequisites": sorted(viewer.rows.listed(project, Prerequisite)),
        "crossed": project.first_crossed,
    }


class Design(MayUsePicture):
    """A project without its play. Each part is settings, as its action takes them."""

    settings: dict[str, Any]
    discoveries: list[dict[str, Any]]
    roadblocks: list[dict[str, Any]]


def design_of(viewer: Viewer, project: Project) -> Design:
    settings = {name: value for name, value in settings_of(viewer, project).items() if name not in OF_ONE_CAMPAIGN}
    discoveries = [
        {
            **values_of(each, ("title", "body", "at")),
            "gives": gifts(viewer, discovery_rewards(viewer, each)),
            **picture_use(viewer, each),
        }
        for each in states.known_discoveries(viewer, project)
    ]
    roadblocks = [
        values_of(each, ("title", "body", "announced", "at")) for each in states.known_roadblocks(viewer, project)
    ]
    # A lowered goal may have left some past it.
    fit_story(discoveries, roadblocks, project.last_step)
    return {"settings": settings, "discoveries": discoveries, "roadblocks": roadblocks, **picture_use(viewer, project)}
