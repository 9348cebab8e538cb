"""A project, as one viewer may know it."""

from collections import defaultdict
from typing import cast

from campaigns.models import Character
from campaigns.queries.characters import names_of
from campaigns.queries.pictures import picture_info
from campaigns.queries.sketches import Track, track
from campaigns.queries.skills import skill_names
from campaigns.queries.viewer import Viewer, pick
from campaigns.rules.words import and_list
from research.models import Discovery, Prerequisite, Project, ProjectSkill, Roadblock
from research.queries import state as states
from research.queries.approaches import approach_info
from research.queries.dead_ends import could_team_up, why_no_roll
from research.queries.project_types import (
    DiscoveryInfo,
    Handout,
    HiddenNumbers,
    OpenSettings,
    ProjectCard,
    ProjectInfo,
    ProjectSecrets,
    ProjectTerms,
    RoadblockInfo,
    RowInfo,
)
from research.queries.researchers import is_exhausted, researcher_info
from research.queries.rewards import (
    discovery_rewards,
    gifts,
    known_row_rewards,
    outcomes_of,
    reward_in_words,
    shows_rows,
)
from research.queries.self_running import factions, next_turn, why_it_stopped
from research.rules.limits import grows_with_study
from research.rules.terms import Terms


def roadblock_info(viewer: Viewer, roadblock: Roadblock) -> RoadblockInfo:
    reached = roadblock in states.state_of(viewer, viewer.rows.one(Project, roadblock.project_id)).reached
    return {
        **pick(roadblock, Handout),
        "announced": roadblock.announced,
        "cleared": roadblock.cleared,
        "reached": reached,
    }


def discovery_info(viewer: Viewer, discovery: Discovery) -> DiscoveryInfo:
    found = states.found_up_to(viewer, viewer.rows.one(Project, discovery.project_id))
    info: DiscoveryInfo = {
        **pick(discovery, Handout),
        "revealed": discovery.at <= found,
        "picture": picture_info(viewer, discovery),
    }
    if viewer.is_gm:
        rewards = discovery_rewards(viewer, discovery)
        info["gives"] = gifts(viewer, rewards)
        info["gives_words"] = and_list([reward_in_words(viewer, each) for each in rewards])
    return info


def row_infos(viewer: Viewer, project: Project) -> list[RowInfo]:
    """As much of each row as the viewer may know."""
    if viewer.is_gm:
        return cast(list[RowInfo], outcomes_of(viewer, project))
    rows: list[RowInfo] = [{} for _ in project.outcomes]
    for number, (info, row) in enumerate(zip(rows, project.outcomes, strict=True), start=1):
        if states.sees_numbers(viewer, project):
            info.update({"from": row["from"], "steps": row["steps"]})
        if shows_rows(project):
            info["text"] = row["text"]
            info["gives"] = [dict(each) for each in gifts(viewer, known_row_rewards(viewer, project, number))]
    return rows


def what_would_reopen(viewer: Viewer, terms: Terms) -> str:
    ways = [f"{'you give' if viewer.is_gm else 'the GM gives'} extra attempts", "a new researcher joins"]
    if terms.limit == "intelligence":
        ways.insert(0, "someone's Intelligence rises")
    elif grows_with_study(terms):
        ways.insert(0, f"someone studies {' or '.join(terms.skills)}")
    return f"It reopens if {', '.join(ways[:-1])} or {ways[-1]}."


def dial_of(viewer: Viewer, project: Project) -> Track | None:
    """Its progress as a clock, if it is one and the viewer may count its segments."""
    if not project.wording.is_clock or project.template or not states.sees_goal(viewer, project):
        return None
    progress = states.state_of(viewer, project).progress
    drawn = track(progress, progress, project.goal, as_clock=True)
    return drawn if "wedges" in drawn else None


def project_card(viewer: Viewer, project: Project) -> ProjectCard:
    state, exhausted = states.state_of(viewer, project), is_exhausted(viewer, project)
    numbers: HiddenNumbers = pick(project, HiddenNumbers) if states.sees_numbers(viewer, project) else {}
    secrets: ProjectSecrets = pick(project, ProjectSecrets) if viewer.is_gm else {}
    stopped = why_it_stopped(viewer, project)
    held_up = "stopped" if stopped else "out of attempts" if exhausted else ""
    badge = state.status if state.status != "open" else held_up
    template = viewer.rows.one(Project, project.started_from_id) if project.started_from_id else None
    card: ProjectCard = {
        "id": project.pk,
        "started_by": project.started_by_id,
        "started_from": template.pk if template and states.knows_project(viewer, template) else None,
        "starter": viewer.rows.one(Character, project.started_by_id).name if project.started_by_id else "",
        "faction": and_list([each.name for each in factions(viewer, project)]),
        **pick(project, OpenSettings),
        "picture": picture_info(viewer, project),
        "size": states.known_sizing(viewer, project),
        **numbers,
        **secrets,
        "skills": list(state.terms.skills),
        "secondary_skills": list(state.terms.secondary_skills),
        "participants": states.participants(viewer, project),
        "prerequisites": [
            each.pk for each in states.prerequisites(viewer, project) if states.knows_project(viewer, each)
        ],
        "approaches": [approach_info(each, numbers=bool(numbers)) for each in state.terms.approaches],
        "status": state.status,
        "exhausted": exhausted,
        "next_turn": next_turn(viewer, project),
        "why_stopped": stopped,
        "is_upkeep": project.is_upkeep,
        "insight": project.insight,
        "crossed": project.crossed,
        "progress": state.progress,
        "roadblocks": [roadblock_info(viewer, each) for each in states.known_roadblocks(viewer, project)],
        "progress_words": states.progress_in_words(viewer, project),
        "badge": "archived" if project.archived else badge,
        "mark_name": project.mark_name,
        "sort": project.wording.noun,
        "button": project.wording.verb,
        "dial": dial_of(viewer, project),
        "method_title": project.rules.title,
        "uses": project.rules.settings_in_use(state.terms),
        "uses_card": project.rules.uses_card,
        "has_insight": project.rules.has_insight,
        "rolls_dice": project.rules.rolls_dice,
        "teamwork": project.rules.teamwork,
        "needs_team": state.terms.team_only,
        "in_the_way": roadblock_info(viewer, state.in_the_way) if state.in_the_way else None,
    }
    if project.endless:
        card.pop("goal", None)
    if viewer.is_gm and state.status == "open" and not stopped:
        card["why_no_roll"], card["could_team_up"] = why_no_roll(viewer, project), could_team_up(viewer, project)
    if exhausted:
        card["reopens"] = what_would_reopen(viewer, state.terms)
    if numbers:
        card["in_effect"] = pick(state.terms, ProjectTerms)
        card["dc_now"] = project.rules.dc_now(state.terms, project.insight)
    if numbers or shows_rows(project):
        card["outcomes"] = row_infos(viewer, project)
    return card


def project_info(viewer: Viewer, project: Project) -> ProjectInfo:
    method, terms = project.rules, states.state_of(viewer, project).terms
    characters = [character for character in viewer.rows.all(Character) if not character.npc]
    return {
        **project_card(viewer, project),
        "method_blurb": method.blurb,
        "insight_means": method.describe_insight(terms, project.insight, numbers=states.sees_numbers(viewer, project)),
        "participant_names": names_of(viewer, states.participants(viewer, project)),
        "discoveries": [discovery_info(viewer, each) for each in states.known_discoveries(viewer, project)],
        "researchers": [researcher_info(viewer, project, character) for character in characters],
    }


def project_cards(viewer: Viewer) -> list[ProjectCard]:
    return [project_card(viewer, project) for project in states.known_projects(viewer)]


def linked_cards(viewer: Viewer, to: Project | None = None) -> list[ProjectCard]:
    """The known projects that unlock one another: all of them, or those of one project's family."""
    known, links = {each.pk: each for each in states.known_projects(viewer)}, defaultdict(set)
    for pk, project in known.items():
        for before in viewer.rows.listed(project, Prerequisite):
            if before in known:
                links[pk].add(before)
                links[before].add(pk)
    family, new = set[int](), links.keys() & {to.pk} if to else set(links)
    while new:
        family |= new
        new = {other for pk in new for other in links[pk]} - family
    return [project_card(viewer, known[pk]) for pk in sorted(family)]


def project_words(viewer: Viewer, project: Project) -> list[str]:
    """The words by which a search finds this project."""
    starter = names_of(viewer, filter(None, [project.started_by_id]))
    skills = skill_names(viewer, viewer.rows.listed(project, ProjectSkill))
    return [project.title, "archived" if project.archived else states.status_of(viewer, project), *starter, *skills]
