"""The geometry of a project's notecard and track, and of the map of what unlocks what."""

from graphlib import TopologicalSorter
from typing import TypedDict

from research.queries.project_types import ProjectCard, ProjectInfo

MOST_CELLS = 100
ROW_HEIGHT = 60
LANE_WIDTH = 20
MOST_LANES = 7


class MapNode(ProjectCard):
    x: int
    y: int
    opens: list[str]


class Map(TypedDict):
    nodes: list[MapNode]
    # Each one's SVG path, and whether the project that it comes from is complete.
    lines: list[tuple[str, bool]]
    width: int
    height: int


def notecard(project: ProjectCard) -> list[tuple[int, bool]]:
    crossed = set(project["crossed"])
    return [(number, number in crossed) for number in range(1, project["die"] + 1)] if project["uses_card"] else []


def track_cells(project: ProjectInfo) -> list[dict[str, bool]]:
    """One cell for each step that the viewer knows of, or on a long track for every few steps.

    A roadblock stands before the step that it holds up.
    """
    discoveries = {each["at"] for each in project["discoveries"]}
    roadblocks = {each["at"] + 1 for each in project["roadblocks"] if not each["cleared"]}
    length = project.get("goal") or max([project["progress"], *roadblocks])
    size = max(-(-length // MOST_CELLS), 1)
    cells = (range(first, min(first + size, length + 1)) for first in range(1, length + 1, size))
    return [
        {
            "done": steps[-1] <= project["progress"],
            "discovery": not discoveries.isdisjoint(steps),
            "roadblock": not roadblocks.isdisjoint(steps),
        }
        for steps in cells
    ]


def _families(projects: dict[int, ProjectCard]) -> list[list[int]]:
    """Each set of linked projects, with every project after its prerequisites."""
    family = {pk: {pk} for pk in projects}
    for pk, project in projects.items():
        for before in project["prerequisites"]:
            if family[before] is not family[pk]:
                joined = family[pk] | family[before]
                family.update(dict.fromkeys(joined, joined))
    order = list(TopologicalSorter({pk: each["prerequisites"] for pk, each in projects.items()}).static_order())
    firsts = sorted({min(members) for members in family.values() if len(members) > 1})
    return [[pk for pk in order if pk in family[first]] for first in firsts]


def _draw(members: list[ProjectCard]) -> Map:
    """A row for each project. A line runs down a prerequisite's lane, and turns in to each project that it opens."""
    row = {project["id"]: index for index, project in enumerate(members)}
    opens: dict[int, list[ProjectCard]] = {pk: [] for pk in row}
    for each in members:
        for pk in each["prerequisites"]:
            opens[pk].append(each)
    busy_until: list[int] = []
    lane = {}
    for pk, index in row.items():
        last = max((row[each["id"]] for each in opens[pk]), default=index)
        lane[pk] = next((number for number, until in enumerate(busy_until) if until < index), len(busy_until))
        busy_until[lane[pk] : lane[pk] + 1] = [last]
    gap = LANE_WIDTH * min(1, MOST_LANES / len(busy_until))
    x = {pk: round(10 + lane[pk] * gap) for pk in row}
    y = {pk: row[pk] * ROW_HEIGHT + ROW_HEIGHT // 2 for pk in row}
    lines = [
        (
            f"M{x[pk]} {y[pk]}V{y[each['id']] - 24}Q{x[pk]} {y[each['id']]} {x[each['id']]} {y[each['id']]}",
            members[row[pk]]["status"] == "complete",
        )
        for pk in row
        for each in opens[pk]
    ]
    nodes: list[MapNode] = [
        {**project, "x": x[pk], "y": y[pk], "opens": [each["title"] for each in opens[pk]]}
        for pk, project in zip(row, members, strict=True)
    ]
    return {"nodes": nodes, "lines": lines, "width": max(x.values()) + 14, "height": len(members) * ROW_HEIGHT}


def maps(cards: list[ProjectCard]) -> list[Map]:
    projects = {card["id"]: card for card in cards}
    return [_draw([projects[pk] for pk in members]) for members in _families(projects)]
