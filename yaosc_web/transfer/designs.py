"""A project's design as a file: its settings, discoveries, roadblocks and prerequisites, and none of its play."""

import json
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError

from campaigns.actions.table import Table
from campaigns.files import Unreadable, quoted
from campaigns.models.fields import LONGEST_SKILL
from campaigns.queries.viewer import Viewer
from research.actions.designs import create_from_design
from research.actions.projects import MOST_PREREQUISITES
from research.models import Discovery, Project, Roadblock
from research.queries.projects import SETTINGS, design_of
from research.queries.state import find_project
from yaosc_web.transfer import scanning, shapes
from yaosc_web.transfer.checking import AN_ID, numbered_rows, require_no_loop
from yaosc_web.transfer.columns import CARD, shape_of, skill_list
from yaosc_web.transfer.layout import Row
from yaosc_web.transfer.shapes import Shape, list_of, record

# A design is loaded under its campaign's lock, so these keep that short.
MOST_PROJECTS = 100
MOST_PARTS = 1000
OF_ONE_TABLE = ("draft", "paused", "archived", "participants", "prerequisites", "deadline")


def _parts(designs: list[Row]) -> int:
    return sum(len(design["discoveries"]) + len(design["roadblocks"]) for design in designs)


def design_file(viewer: Viewer, project_id: int) -> bytes:
    """The project comes first, and then everything that it waits for, however indirectly."""
    projects = [find_project(viewer, project_id)]
    viewer.require_gm()
    numbers = {project_id: 1}
    for project in projects:
        for each in viewer.rows.some(Project, project.prerequisites):
            if each.pk not in numbers:
                numbers[each.pk] = len(numbers) + 1
                projects.append(each)
    designs = [
        {"id": numbers[each.pk], **design_of(viewer, each), "prerequisites": [numbers[pk] for pk in each.prerequisites]}
        for each in projects[: MOST_PROJECTS + 1]
    ]
    document = {"format": scanning.DESIGN, "version": scanning.VERSIONS[scanning.DESIGN], "projects": designs}
    content = json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"
    # Better to hear it now than from whoever is sent the file.
    if len(designs) > MOST_PROJECTS or _parts(designs) > MOST_PARTS or len(content) > settings.MAX_UPLOAD_BYTES:
        message = (
            f"A design holds at most {MOST_PROJECTS} projects, {MOST_PARTS:,} discoveries and roadblocks, and "
            f"{settings.MAX_UPLOAD_BYTES // 2**20} MB. Save its prerequisites one by one, or export the campaign."
        )
        raise ValidationError({"project": message})
    return content


def _columns(model: Any, *names: str) -> dict[str, Shape]:
    return {name: shape_of(model._meta.get_field(name)) for name in names}


def _design_shape() -> Shape:
    lists = dict.fromkeys(("skills", "secondary_skills"), skill_list(shapes.text(LONGEST_SKILL, blank=False)))
    plain = (name for name in SETTINGS if name not in (*OF_ONE_TABLE, *lists))
    terms = {**_columns(Project, *plain), **lists, "crossed": CARD}
    discovery = record(_columns(Discovery, "at", "title", "body"), optional=["body"])
    roadblock = record(_columns(Roadblock, "at", "title", "body", "announced"), optional=["body", "announced"])
    return record(
        {
            "id": AN_ID,
            "settings": record(terms, optional=terms.keys() - {"title"}),
            "discoveries": list_of(discovery, MOST_PARTS),
            "roadblocks": list_of(roadblock, MOST_PARTS),
            "prerequisites": list_of(AN_ID, MOST_PREREQUISITES, distinct=True),
        }
    )


def read_designs(file: IO[bytes]) -> list[Row]:
    with scanning.scanned(file, scanning.DESIGN, lists={"projects": MOST_PROJECTS}) as document:
        designs = [design for _, design in numbered_rows(document, "projects", _design_shape())]
    if not designs:
        raise Unreadable("The file holds no project.")
    if _parts(designs) > MOST_PARTS:
        raise Unreadable(f"The file has more than the limit of {MOST_PARTS:,} discoveries and roadblocks.")
    return designs


def load_designs(table: Table, *, designs: list[Row]) -> list[Project]:
    """New drafts, in the file's order."""
    table.viewer.require_gm()
    by_id, made = {design["id"]: design for design in designs}, dict[int, Project]()
    for pk in require_no_loop({pk: design["prerequisites"] for pk, design in by_id.items()}):
        design = by_id[pk]
        waits_for = [made[each].pk for each in design["prerequisites"]]
        try:
            made[pk] = create_from_design(table, design=design, settings={"prerequisites": waits_for})
        except ValidationError as error:
            raise Unreadable(f"In {quoted(design['settings']['title'])}: {error.messages[0]}") from error
    return [made[pk] for pk in by_id]
