"""A project, as one viewer may know it."""

from collections import defaultdict
from datetime import datetime
from typing import Annotated, Any, NotRequired, TypedDict, cast

from django.http import Http404

from campaigns.models import Character
from campaigns.models.fields import values_of
from campaigns.queries.characters import names_of
from campaigns.queries.pictures import MayUsePicture, PictureInfo, picture_info, picture_use
from campaigns.queries.sketches import Track, track
from campaigns.queries.skills import skill_names
from campaigns.queries.viewer import PageOnly, Viewer, pick
from campaigns.rules.words import and_list
from research.models import Discovery, Note, Prerequisite, Project, ProjectSkill, Roadblock
from research.queries import state as states
from research.queries.approaches import ApproachInfo, approach_info
from research.queries.researchers import ResearcherInfo, is_exhausted, researcher_info
from research.queries.rewards import (
    discovery_rewards,
    gifts,
    known_row_rewards,
    outcomes_of,
    reward_in_words,
    shows_rows,
)
from research.queries.self_running import next_turn
from research.rules.approaches import as_setting
from research.rules.limits import grows_with_study
from research.rules.progress import Status, fit_story
from research.rules.rewards import Gift
from research.rules.sizing import Sizing
from research.rules.terms import Terms


class Handout(TypedDict):
    id: int
    at: int
    title: str
    body: str


class DiscoveryInfo(Handout):
    revealed: bool
    picture: PictureInfo | None
    gives: NotRequired[Annotated[list[Gift], "For GMs only."]]
    gives_words: NotRequired[PageOnly[str]]


class RoadblockInfo(Handout):
    announced: bool
    cleared: bool
    reached: bool


RowNumbers = TypedDict("RowNumbers", {"from": int | None, "steps": int}, total=False)


class RowInfo(RowNumbers, total=False):
    """A row of a table. Players get `text` and `gives` only with `show_rows`, and never `tell_gm`."""

    text: str
    tell_gm: bool
    gives: list[dict[str, Any]]


class NoteInfo(TypedDict):
    id: int
    author: str
    body: str
    created: datetime
    may_delete: PageOnly[bool]


class OpenSettings(TypedDict):
    title: str
    description: str
    step_name: str
    mark: Annotated[str, "Its drawing and its words on the pages. If blank, they follow from its other settings."]
    verb: Annotated[str, "What its button says. If blank, the mark's own."]
    draft: bool
    paused: bool
    archived: bool
    hide_numbers: bool
    private: bool
    template: bool
    less_intelligence: bool
    once: Annotated[bool, "In a template: a character with an unfinished or complete copy cannot start another."]
    endless: bool
    method: str
    die: int
    head_start: int
    bonus: int
    team_only: bool
    roll: str
    adds_mod: bool
    against_dc: bool
    naturals: bool
    pool: bool
    roll_under: Annotated[bool, "The total is mod less the dice."]
    counts_total: Annotated[bool, "The total is itself the steps gained, and at least 1."]
    show_rows: Annotated[bool, "Players read each row's `text` and `gives` beforehand."]
    limit: str
    limit_base: int
    pace: int | None
    deadline: int | None
    cost: int
    par_skill: int | None
    fee: str
    every: Annotated[int | None, "It runs by itself, with a turn each time that the clock has gone on by this much."]
    whole_party: Annotated[bool, "With `every`: it runs for every active player character, and names no participants."]


class HiddenNumbers(TypedDict, total=False):
    """What `hide_numbers` keeps from players."""

    goal: int
    dc: int | None
    learning_dc: int | None
    margin: int
    double_margin: int | None
    difficulty: int
    minimum_skill: int | None


class ProjectTerms(TypedDict):
    dc: int
    learning_dc: int


class ProjectSecrets(TypedDict, total=False):
    gm_notes: str
    complication: Annotated[int, "For GMs only. The percent chance, for each attempt."]
    successes: Annotated[int, "For GMs only. Some may be waiting behind a roadblock."]


class ProjectCard(OpenSettings, HiddenNumbers, ProjectSecrets):
    """What a list of projects needs: no discoveries, and no line for each researcher."""

    id: int
    started_by: Annotated[int | None, "The character whose own project it is."]
    started_from: Annotated[int | None, "The template of which it is a copy, if the caller knows of that."]
    starter: PageOnly[str]
    picture: PictureInfo | None
    size: Annotated[Sizing | None, "In a template: starting takes a size, which sets the copy's goal and price."]
    skills: list[str]
    secondary_skills: list[str]
    participants: list[int]
    prerequisites: list[int]
    in_effect: NotRequired[Annotated[ProjectTerms, "With the defaults filled in."]]
    dc_now: NotRequired[PageOnly[int]]
    outcomes: NotRequired[Annotated[list[RowInfo], "Under `hide_numbers`, players get no `from` or `steps`."]]
    approaches: Annotated[list[ApproachInfo], "If there are any, each attempt names one."]
    status: Status
    exhausted: Annotated[bool, "Every researcher has run out of attempts."]
    reopens: NotRequired[Annotated[str, "When exhausted: what would let the work go on."]]
    next_turn: Annotated[int | None, "With `every`, while it is open: the clock's reading at its next turn."]
    insight: int
    crossed: Annotated[list[int], "The numbers crossed off the card."]
    progress: int
    roadblocks: list[RoadblockInfo]
    progress_words: PageOnly[str]
    badge: PageOnly[str]
    method_title: PageOnly[str]
    # The mark that it shows, what sort of project that makes it, and its progress if that is drawn as a clock.
    mark_name: PageOnly[str]
    sort: PageOnly[str]
    dial: PageOnly[Track | None]
    # What its button says.
    button: PageOnly[str]
    uses: PageOnly[tuple[str, ...]]
    uses_card: PageOnly[bool]
    has_insight: PageOnly[bool]
    rolls_dice: PageOnly[bool]
    teamwork: PageOnly[bool]
    needs_team: PageOnly[bool]
    is_upkeep: PageOnly[bool]
    in_the_way: PageOnly[RoadblockInfo | None]


class ProjectInfo(ProjectCard):
    discoveries: list[DiscoveryInfo]
    researchers: list[ResearcherInfo]
    method_blurb: PageOnly[str]
    insight_means: PageOnly[str]
    participant_names: PageOnly[list[str]]


HIDDEN_NUMBERS = tuple(HiddenNumbers.__annotations__)
COLUMNS = (*OpenSettings.__annotations__, *HIDDEN_NUMBERS, "size", "outcomes", "gm_notes", "complication")
# What a GM can set. `crossed` is one too, and is stored as `first_crossed`.
SETTINGS = (*COLUMNS, "skills", "secondary_skills", "participants", "prerequisites", "approaches")
# The settings that belong to one campaign's people or clock, and so are left out of a design.
OF_ONE_CAMPAIGN = ("draft", "paused", "archived", "participants", "prerequisites", "deadline")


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
    badge = state.status if state.status != "open" else "out of attempts" if exhausted else ""
    template = viewer.rows.one(Project, project.started_from_id) if project.started_from_id else None
    card: ProjectCard = {
        "id": project.pk,
        "started_by": project.started_by_id,
        "started_from": template.pk if template and states.knows_project(viewer, template) else None,
        "starter": viewer.rows.one(Character, project.started_by_id).name if project.started_by_id else "",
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


def note_info(viewer: Viewer, note: Note) -> NoteInfo:
    return {
        "id": note.pk,
        "body": note.body,
        "created": note.created,
        "author": note.author_name,
        "may_delete": viewer.is_gm or (note.author_id is not None and note.author_id == viewer.user_id),
    }


def note_infos(viewer: Viewer, project: Project) -> list[NoteInfo]:
    return [note_info(viewer, note) for note in Note.objects.filter(project=project).order_by("pk")]


def find_note(viewer: Viewer, project_id: int, note_id: int) -> Note:
    note = Note.objects.filter(project=states.find_project(viewer, project_id), pk=note_id).first()
    if note is None:
        raise Http404("No such note.")
    return note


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
