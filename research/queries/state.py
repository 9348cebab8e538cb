"""Who knows of a project, and where it stands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

from django.http import Http404

from campaigns.models import Character
from campaigns.queries.kinds import KNOWN_LINKS
from campaigns.queries.secret_npcs import CHARACTER_SOURCES
from campaigns.queries.skills import SHEET_READERS, SKILL_SOURCES, skill_names
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import every_in_words
from campaigns.rules.words import count
from research.models import (
    ApproachCheck,
    Discovery,
    Participant,
    Prerequisite,
    Project,
    ProjectSkill,
    Reward,
    Roadblock,
    SecondarySkill,
)
from research.queries.approaches import approaches_of
from research.queries.rewards import discovery_rewards, outcomes_of, shows_rows
from research.rules import progress as rules
from research.rules.sizing import Sizing, size_of_steps
from research.rules.terms import Terms


@dataclass(frozen=True)
class ProjectState:
    """The whole truth about a project, for the rules and for other queries. It is not for showing."""

    terms: Terms
    roadblocks: list[Roadblock]
    reached: list[Roadblock]
    in_the_way: Roadblock | None
    progress: int
    complete: bool
    status: rules.Status
    # For a template: unless this is open, nobody may start it.
    status_of_copy: rules.Status


def participants(viewer: Viewer, project: Project) -> list[int]:
    return viewer.rows.listed(project, Participant)


def is_invited(viewer: Viewer, project: Project, character: Character) -> bool:
    only = participants(viewer, project)
    return not only or character.pk in only


def is_for_one(viewer: Viewer, project: Project) -> bool:
    """Whether only one character may work on it, who then has nobody to help or team up with."""
    return len(participants(viewer, project)) == 1


def prerequisites(viewer: Viewer, project: Project) -> list[Project]:
    return viewer.rows.some(Project, viewer.rows.listed(project, Prerequisite))


def terms_of(viewer: Viewer, project: Project) -> Terms:
    main, secondary = (
        skill_names(viewer, viewer.rows.listed(project, link)) for link in (ProjectSkill, SecondarySkill)
    )
    terms = project.terms(main, secondary)
    if not project.rules.has_rows:
        return terms
    return replace(terms, outcomes=outcomes_of(viewer, project), approaches=approaches_of(viewer, project))


def knows_project(viewer: Viewer, project: Project) -> bool:
    """Whether the viewer may know of a project.

    A private one with no participants is known to no player, so removing the last participant reveals nothing.
    """
    if viewer.is_gm:
        return True
    if project.draft:
        return False
    return not project.private or any(map(viewer.owns, viewer.rows.some(Character, participants(viewer, project))))


def sees_numbers(viewer: Viewer, project: Project) -> bool:
    return viewer.is_gm or not project.hide_numbers


def sees_goal(viewer: Viewer, project: Project) -> bool:
    return sees_numbers(viewer, project) and not project.endless


def known_sizing(viewer: Viewer, project: Project) -> Sizing | None:
    """A template's `size`. With the numbers hidden it lacks `per_step`, which would give a copy's goal away."""
    size: Sizing | None = project.size
    return {"unit": size["unit"], "share": size["share"]} if size and not sees_numbers(viewer, project) else size


def known_projects(viewer: Viewer) -> list[Project]:
    return [project for project in viewer.rows.all(Project) if knows_project(viewer, project)]


def with_starter(viewer: Viewer, project: Project, title: str) -> str:
    """The title of a project or of something in it, with whose own project that is. Copies are otherwise alike."""
    return f"{title} ({viewer.rows.one(Character, project.started_by_id).name})" if project.started_by_id else title


def project_choices(viewer: Viewer, projects: Iterable[Project]) -> list[tuple[int, str]]:
    return [(each.pk, with_starter(viewer, each, each.title)) for each in projects]


def skills_in_sight(viewer: Viewer) -> Iterator[int]:
    for project in known_projects(viewer):
        yield from viewer.rows.listed(project, ProjectSkill) + viewer.rows.listed(project, SecondarySkill)
        if project.rules.has_rows:
            yield from (each.skill_id for each in viewer.rows.under(project, ApproachCheck))
        if shows_rows(project):
            yield from (each.skill_id for each in viewer.rows.under(project, Reward) if each.row and each.skill_id)


def characters_in_sight(viewer: Viewer) -> Iterator[int]:
    for project in known_projects(viewer):
        yield from filter(None, [*participants(viewer, project), project.started_by_id])


def numbers_read(viewer: Viewer) -> Iterator[str]:
    for project in known_projects(viewer):
        if project.limit == "intelligence" or project.less_intelligence:
            yield "intelligence"
        if viewer.rows.listed(project, SecondarySkill):
            yield "ranks"


def _roadblock_ids(viewer: Viewer) -> dict[int, list[int]]:
    return {each.pk: [row.pk for row in known_roadblocks(viewer, each)] for each in viewer.rows.all(Project)}


def links_in_sight(viewer: Viewer) -> dict[str, list[int]]:
    projects, roadblocks = [each.pk for each in known_projects(viewer)], viewer.shared(_roadblock_ids)
    return {"project": projects, "roadblock": [pk for project in projects for pk in roadblocks[project]]}


def find_project(viewer: Viewer, project_id: int) -> Project:
    project = viewer.rows.get(Project, project_id)
    if project is None or not knows_project(viewer, project):
        raise Http404("No such project.")
    return project


def progress_of(viewer: Viewer, project: Project) -> int:
    return rules.progress(
        successes=project.successes, goal=project.end, roadblocks=viewer.rows.under(project, Roadblock)
    )


def found_up_to(viewer: Viewer, project: Project) -> int:
    """The last step whose discoveries are known. Steps that a roll loses hide none."""
    return max(progress_of(viewer, project), project.furthest)


def is_complete(viewer: Viewer, project: Project) -> bool:
    return progress_of(viewer, project) == project.end


def freed_by_deleting(viewer: Viewer, project: Project) -> list[str]:
    """A sentence for each project that has this one as a prerequisite."""
    viewer.require_gm()
    return [
        f"“{each.title}” {'is unlocked' if locks == [project] else 'no longer has it as a prerequisite'}."
        for each in viewer.rows.all(Project)
        if project in prerequisites(viewer, each)
        for locks in [[other for other in prerequisites(viewer, each) if not is_complete(viewer, other)]]
    ]


def _status(viewer: Viewer, project: Project, progress: int, *, template: bool, blocked: bool) -> rules.Status:
    return rules.status(
        draft=project.draft,
        template=template,
        complete=progress == project.end,
        expired=project.deadline is not None and viewer.campaign.today > project.deadline,
        paused=project.paused or project.archived,
        locked=not all(is_complete(viewer, each) for each in prerequisites(viewer, project)),
        blocked=blocked,
    )


def _roadblocks(viewer: Viewer, project: Project) -> tuple[list[Roadblock], list[Roadblock], int]:
    """Its roadblocks in order, those that have been reached, and its progress."""
    roadblocks = sorted(viewer.rows.under(project, Roadblock), key=attrgetter("at"))
    progress = rules.progress(successes=project.successes, goal=project.end, roadblocks=roadblocks)
    reached = rules.reached(roadblocks, progress=progress, goal=project.end, furthest=project.furthest)
    return roadblocks, reached, progress


def status_of(viewer: Viewer, project: Project) -> rules.Status:
    """A project's status, without the cost of building its whole state."""
    _, reached, progress = _roadblocks(viewer, project)
    blocked = bool(reached) and not reached[-1].cleared
    return _status(viewer, project, progress, template=project.template, blocked=blocked)


def _state(viewer: Viewer, project: Project) -> ProjectState:
    roadblocks, reached, progress = _roadblocks(viewer, project)
    in_the_way = next((roadblock for roadblock in reached if not roadblock.cleared), None)
    status = partial(_status, viewer, project, progress)
    statuses = status(template=project.template, blocked=in_the_way is not None), status(template=False, blocked=False)
    return ProjectState(
        terms_of(viewer, project), roadblocks, reached, in_the_way, progress, progress == project.end, *statuses
    )


def state_of(viewer: Viewer, project: Project) -> ProjectState:
    return viewer.shared(_state, project)


def progress_in_words(viewer: Viewer, project: Project) -> str:
    progress, shown = state_of(viewer, project).progress, sees_goal(viewer, project)
    if project.every and project.is_upkeep:
        return f"{project.fee} {every_in_words(project.every, viewer.campaign.time_unit)}".strip()
    if project.template:
        less = ", less Intelligence" if project.less_intelligence else ""
        if project.size and shown:
            return f"one {project.step_name} for each {size_of_steps(project.size, 1)}{less}"
        return f"takes {count(project.goal, project.step_name)}{less}" if shown else "ready to start"
    if project.endless and not progress:
        return "ongoing"
    return f"{project.step_name} {progress}{f' of {project.goal}' if shown else ''}"


def known_roadblocks(viewer: Viewer, project: Project) -> list[Roadblock]:
    roadblocks, reached, _ = _roadblocks(viewer, project)
    return [each for each in roadblocks if viewer.is_gm or each.announced or each in reached]


def known_discoveries(viewer: Viewer, project: Project) -> list[Discovery]:
    found = found_up_to(viewer, project)
    discoveries = sorted(viewer.rows.under(project, Discovery), key=lambda discovery: discovery.at)
    return [discovery for discovery in discoveries if viewer.is_gm or discovery.at <= found]


def found_with_rewards(viewer: Viewer, project: Project) -> list[Discovery]:
    found = found_up_to(viewer, project)
    return [each for each in known_discoveries(viewer, project) if each.at <= found and discovery_rewards(viewer, each)]


def find_roadblock(viewer: Viewer, project_id: int, roadblock_id: int) -> Roadblock:
    for roadblock in known_roadblocks(viewer, find_project(viewer, project_id)):
        if roadblock.pk == roadblock_id:
            return roadblock
    raise Http404("No such roadblock.")


def find_discovery(viewer: Viewer, project_id: int, discovery_id: int) -> Discovery:
    for discovery in known_discoveries(viewer, find_project(viewer, project_id)):
        if discovery.pk == discovery_id:
            return discovery
    raise Http404("No such discovery.")


KNOWN_LINKS.append(links_in_sight)
CHARACTER_SOURCES.append(characters_in_sight)
SKILL_SOURCES.append(skills_in_sight)
SHEET_READERS.append(numbers_read)
