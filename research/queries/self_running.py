"""Projects that run by themselves: for whom, when, and how that is put in words."""

from collections.abc import Iterator
from typing import TypedDict

from campaigns.models import Character
from campaigns.queries.dates import when
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import every_in_words
from research.models import Project
from research.queries.researchers import eligibility_of, researchers
from research.queries.state import knows_project, participants, progress_in_words, state_of, status_of
from research.rules.rhythm import Rhythm, rhythm


class Running(TypedDict):
    """A project that runs for a character, as their card lists it."""

    id: int
    title: str
    terms: str


def rhythm_of(viewer: Viewer, project: Project) -> Rhythm | None:
    """A draft or a template has not begun, so it is counted from today."""
    today = viewer.campaign.today
    since = today if project.running_since is None else project.running_since
    return rhythm(project.every, since=since, today=today) if project.every else None


def runners(viewer: Viewer, project: Project) -> list[Character]:
    """The active characters for whom it takes turns, by id."""
    return researchers(viewer, project) if project.whole_party or participants(viewer, project) else []


def may_take_turn(viewer: Viewer, project: Project, character: Character) -> bool:
    """Being away, a closed table and want of time are no bar."""
    return state_of(viewer, project).status == "open" and not eligibility_of(viewer, project, character).refusal()


def next_turn(viewer: Viewer, project: Project) -> int | None:
    """The reading of the clock at which it next takes a turn, if nothing changes meanwhile."""
    beat = rhythm_of(viewer, project)
    if beat is None or status_of(viewer, project) != "open":
        return None
    day = viewer.campaign.today + beat.wait
    return day if project.deadline is None or day <= project.deadline else None


def _under_way(viewer: Viewer) -> list[tuple[Project, set[int]]]:
    """Each one that is not over, secret or not, with the ids of its runners."""
    return [
        (project, {each.pk for each in runners(viewer, project)})
        for project in viewer.rows.all(Project)
        if project.running_since is not None
        and not project.archived
        and status_of(viewer, project) not in ("complete", "expired")
    ]


def _terms(viewer: Viewer, project: Project) -> Iterator[str]:
    unit = viewer.campaign.time_unit
    if not project.endless:
        yield progress_in_words(viewer, project)
    yield f"{project.fee} {every_in_words(project.every or 0, unit)}".strip()
    if (status := status_of(viewer, project)) != "open":
        yield status
    elif (day := next_turn(viewer, project)) is not None:
        yield f"next on {when(viewer.campaign, day)}"


def running_for(viewer: Viewer, character: Character) -> list[Running]:
    return [
        {"id": project.pk, "title": project.title, "terms": ", ".join(_terms(viewer, project))}
        for project, ids in viewer.shared(_under_way)
        if character.pk in ids and knows_project(viewer, project)
    ]
