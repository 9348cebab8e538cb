"""The milestones that projects have reached, and which of them a player has yet to be played.

They are read from where the projects stand, and not from the log. So one that is undone stops waiting, and one that was
secret starts to wait on the day that it is shown.
"""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple, TypedDict

from campaigns.models import Character
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.words import and_list, count
from research.models import Discovery, Project
from research.queries.state import found_up_to, is_complete, known_projects, known_roadblocks, progress_of

Sort = Literal["discovery", "roadblock", "finish"]
SORTS: tuple[Sort, ...] = ("discovery", "roadblock", "finish")
FINISHED_SHOWN = 3


class Milestone(NamedTuple):
    """A discovery that has been found, a roadblock that stops the work, or a project's finish."""

    sort: Sort
    # The id of the discovery or the roadblock, or for a finish of the project.
    id: int
    project: int
    at: int
    title: str

    @property
    def key(self) -> str:
        """Its name in `Member.played`. A project whose goal is raised can be finished a second time."""
        return f"f{self.id}-{self.at}" if self.sort == "finish" else f"{self.sort[0]}{self.id}"


def _discoveries(viewer: Viewer) -> dict[int, list[Milestone]]:
    """Every discovery, found or not, by project. Their text is not loaded."""
    rows = Discovery.objects.filter(project__campaign=viewer.campaign.pk).values_list("pk", "project", "at", "title")
    by_project = defaultdict(list)
    for pk, project, at, title in rows.order_by("at", "pk"):
        by_project[project].append(Milestone("discovery", pk, project, at, title))
    return by_project


def _reached(viewer: Viewer, project: Project) -> list[Milestone]:
    if not (found := found_up_to(viewer, project)):
        return []
    reached = [each for each in viewer.shared(_discoveries).get(project.pk, ()) if each.at <= found]
    ahead = next((each for each in known_roadblocks(viewer, project) if not each.cleared), None)
    if is_complete(viewer, project):
        reached.append(Milestone("finish", project.pk, project.pk, project.end, project.title))
    elif ahead and ahead.at == progress_of(viewer, project):
        reached.append(Milestone("roadblock", ahead.pk, project.pk, ahead.at, ahead.title))
    return reached


def milestones_of(viewer: Viewer, project: Project) -> list[Milestone]:
    """A project's milestones, in order. The caller checks that the viewer knows of the project."""
    return viewer.shared(_reached, project)


def is_anothers_own(viewer: Viewer, project: Project) -> bool:
    return bool(project.started_by_id) and not viewer.owns(viewer.rows.one(Character, project.started_by_id))


def milestones(viewer: Viewer) -> list[Milestone]:
    """The milestones that concern the viewer. Of another character's own project, only the discoveries do."""
    return [
        each
        for project in known_projects(viewer)
        if not project.draft
        for each in milestones_of(viewer, project)
        if each.sort == "discovery" or not is_anothers_own(viewer, project)
    ]


def unplayed(viewer: Viewer) -> list[Milestone]:
    """What waits to be played to the viewer. Nothing waits for a GM, who wrote it, or from another's own project."""
    if viewer.is_gm or not viewer.member:
        return []
    played = set(viewer.member.played)
    new = (each for each in viewer.cached(milestones) if each.key not in played)
    return [each for each in new if not is_anothers_own(viewer, viewer.rows.one(Project, each.project))]


class WaitingInfo(TypedDict):
    campaign: int
    # Such as "2 discoveries and 1 finished project".
    words: str
    url: str


def waiting_info(viewer: Viewer) -> WaitingInfo | None:
    counts = Counter(each.sort for each in unplayed(viewer))
    if not counts:
        return None
    words = {
        "discovery": f"{counts['discovery']:,} {'discovery' if counts['discovery'] == 1 else 'discoveries'}",
        "roadblock": count(counts["roadblock"], "roadblock"),
        "finish": count(counts["finish"], "finished project"),
    }
    return {
        "campaign": viewer.campaign.pk,
        "words": and_list([words[sort] for sort in SORTS if counts[sort]]),
        "url": campaign_url(viewer, "moments"),
    }


class FinishedInfo(TypedDict):
    project: int
    title: str
    last_handout: Milestone | None


def last_handout(viewer: Viewer, project: Project) -> Milestone | None:
    return next((each for each in reversed(milestones_of(viewer, project)) if each.sort == "discovery"), None)


class TrophiesInfo(TypedDict):
    discoveries: int
    finished: list[FinishedInfo]


def trophies_info(viewer: Viewer) -> TrophiesInfo:
    """How much has been found, and the few finished projects that the viewer learned of last."""
    reached = viewer.cached(milestones)
    order = {key: place for place, key in enumerate(viewer.member.played if viewer.member else ())}
    finishes = sorted((each for each in reached if each.sort == "finish"), key=lambda m: order.get(m.key, len(order)))
    projects = viewer.rows.some(Project, [each.project for each in reversed(finishes)])
    return {
        "discoveries": sum(each.sort == "discovery" for each in reached),
        "finished": [
            {"project": each.pk, "title": each.title, "last_handout": last_handout(viewer, each)}
            for each in [each for each in projects if not (each.archived or each.is_ominous)][:FINISHED_SHOWN]
        ],
    }
