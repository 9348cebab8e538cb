"""Projects that run by themselves: for whom, when, and how that is put in words."""

from collections.abc import Iterator
from math import ceil
from typing import TypedDict

from campaigns.models import Character
from campaigns.queries.characters import work_row
from campaigns.queries.dates import when
from campaigns.queries.routines import ROUTINES, Routine
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import every_in_words
from campaigns.rules.words import some_names
from research.models import Project
from research.queries.approaches import fee_in_words, possible_fees
from research.queries.researchers import eligibility_of, researchers
from research.queries.state import (
    is_complete,
    knows_project,
    participants,
    prerequisites,
    progress_in_words,
    sees_numbers,
    state_of,
    status_of,
)
from research.rules.approaches import used_up
from research.rules.limits import grows_with_study
from research.rules.rhythm import Rhythm, rhythm


class Running(TypedDict):
    """A project that runs for a character, as their card lists it."""

    id: int
    title: str
    terms: str


def rhythm_of(viewer: Viewer, project: Project) -> Rhythm | None:
    """When a project's turns come, or None. A draft or a template has not begun, so it is counted from today."""
    today = viewer.campaign.today
    since = today if project.running_since is None else project.running_since
    return rhythm(project.every, since=since, today=today) if project.every else None


def runners(viewer: Viewer, project: Project) -> list[Character]:
    """The active characters for whom it takes turns, by id."""
    return researchers(viewer, project) if project.whole_party or participants(viewer, project) else []


def factions(viewer: Viewer, project: Project) -> list[Character]:
    """The NPCs whose clock it is, if it is a faction's. Whoever knows of the project knows of them."""
    named = participants(viewer, project) if project.is_ominous else []
    return [each for each in viewer.rows.some(Character, named) if each.npc]


def why_it_stopped(viewer: Viewer, project: Project) -> str:
    """A sentence, if it would be running but that everyone for whom it runs has retired."""
    if not project.every or status_of(viewer, project) != "open":
        return ""
    named = viewer.rows.some(Character, participants(viewer, project))
    if not named or any(each.state != "retired" for each in named):
        return ""
    names = some_names([each.name for each in named])
    return f"It has stopped, because {names} {'are' if named[1:] else 'is'} retired."


def may_take_turn(viewer: Viewer, project: Project, character: Character) -> bool:
    """Whether a character may take a turn. Being away, a closed table and lack of time do not matter."""
    state = state_of(viewer, project)
    barred = used_up(state.terms, None) or eligibility_of(viewer, project, character).refusal()
    return state.status == "open" and not barred


class ProjectRoutine(Routine):
    """A project that runs by itself, as the clock sees it."""


def _most_turns(viewer: Viewer, project: Project, able: list[Character]) -> int | None:
    """The turns until its attempts run out or, for work without dice, until its next roadblock or its goal."""
    lefts = [eligibility_of(viewer, project, each).attempts_left for each in able]
    if None not in lefts:
        # Study may raise a limit on the way.
        return None if grows_with_study(state_of(viewer, project).terms) else max(filter(None, lefts), default=0)
    stops = [each.at for each in state_of(viewer, project).roadblocks if not each.cleared]
    stops += [] if project.endless else [project.goal]
    if project.rules.rolls_dice or not stops:
        return None
    skilled = sum(eligibility_of(viewer, project, each).skilled for each in able)
    return max(ceil((min(stops) - project.successes) / max(skilled, 1)), 1)


def _may_qualify(viewer: Viewer, project: Project, character: Character) -> bool:
    """Whether they may take a turn now, or once their automatic study has raised a skill."""
    eligibility, work = eligibility_of(viewer, project, character), work_row(viewer, character)
    lacks_only_skill = eligibility.attempts_left != 0 or eligibility.study_helps
    return not eligibility.refusal() or (lacks_only_skill and work.auto and not work.project_id)


def project_routines(viewer: Viewer) -> Iterator[Routine]:
    for project in viewer.rows.all(Project):
        if project.every and project.running_since is not None:
            status = status_of(viewer, project)
            goes_on = status in ("open", "locked") and not used_up(state_of(viewer, project).terms, None)
            able = runners(viewer, project) if goes_on else []
            if able := [each for each in able if _may_qualify(viewer, project, each)]:
                most = _most_turns(viewer, project, able)
                skilled = all(eligibility_of(viewer, project, each).skilled for each in able)
                alone = len(able) == 1 and not project.rules.rolls_dice
                yield ProjectRoutine(
                    project_id=project.pk,
                    title=project.title,
                    since=project.running_since,
                    every=project.every,
                    characters=able,
                    fees=possible_fees(viewer, project),
                    deadline=project.deadline,
                    most=most,
                    certain=project.limit == "none" and skilled and (alone or (project.is_upkeep and most is None)),
                    waits_for=frozenset(
                        each.pk for each in prerequisites(viewer, project) if not is_complete(viewer, each)
                    ),
                )


def _known_to_be_barred(viewer: Viewer, project: Project, character: Character) -> bool:
    """Whether they take no turn, as far as the viewer could tell without hidden numbers or an NPC's sheet."""
    if not sees_numbers(viewer, project) or (character.npc and not viewer.is_gm):
        return False
    return not may_take_turn(viewer, project, character)


def next_turn(viewer: Viewer, project: Project, character: Character | None = None) -> int | None:
    """The reading of the clock at which it next takes a turn, for anyone or for one character, if nothing changes."""
    beat = rhythm_of(viewer, project)
    if beat is None or status_of(viewer, project) != "open":
        return None
    who = [character] if character else runners(viewer, project)
    awaits_party = project.whole_party and not who
    if not awaits_party and all(_known_to_be_barred(viewer, project, each) for each in who):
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


def _terms(viewer: Viewer, project: Project, character: Character) -> Iterator[str]:
    unit = viewer.campaign.time_unit
    if not project.endless:
        yield progress_in_words(viewer, project)
    yield f"{fee_in_words(viewer, project)} {every_in_words(project.every or 0, unit)}".strip()
    if (status := status_of(viewer, project)) != "open":
        yield status
    elif (day := next_turn(viewer, project, character)) is not None:
        yield f"next on {when(viewer.campaign, day)}"
    else:
        yield "no turn to come"


def running_for(viewer: Viewer, character: Character) -> list[Running]:
    return [
        {"id": project.pk, "title": project.title, "terms": ", ".join(_terms(viewer, project, character))}
        for project, ids in viewer.shared(_under_way)
        if character.pk in ids and knows_project(viewer, project)
    ]


ROUTINES.append(project_routines)
