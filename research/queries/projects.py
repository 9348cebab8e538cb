"""A project, as one viewer may know it."""

from django.http import Http404

from campaigns.models import Character
from campaigns.queries.characters import names_of
from campaigns.queries.viewer import View, Viewer, pick
from research.models import Discovery, Note, Project, Roadblock
from research.queries import state as states
from research.queries.researchers import is_exhausted, researcher_view
from research.rules.limits import grows_with_study
from research.rules.terms import HIDDEN_NUMBERS

PUBLIC = (
    "title",
    "description",
    "step_name",
    "draft",
    "paused",
    "archived",
    "hide_numbers",
    "private",
    "participants",
    "method",
    "die",
    "head_start",
    "skills",
    "bonus",
    "team_only",
    "limit",
    "limit_base",
    "secondary_skills",
    "pace",
    "deadline",
    "cost",
    "par_skill",
    "fee",
)
# What a GM can set. `crossed` is one too, and is stored as `first_crossed`.
SETTINGS = (*PUBLIC, *HIDDEN_NUMBERS, "gm_notes", "prerequisites")


def roadblock_view(viewer: Viewer, roadblock: Roadblock) -> View:
    state = states.state_of(viewer, viewer.rows.one(Project, roadblock.project_id))
    return {
        **pick(roadblock, ("id", "at", "title", "body", "announced", "cleared")),
        "reached": roadblock in state.reached,
    }


def discovery_view(viewer: Viewer, discovery: Discovery) -> View:
    state = states.state_of(viewer, viewer.rows.one(Project, discovery.project_id))
    return {**pick(discovery, ("id", "at", "title", "body")), "revealed": discovery.at <= state.progress}


def what_would_reopen(project: Project) -> str:
    ways = ["the GM gives extra attempts", "a new researcher joins"]
    if project.limit == "intelligence":
        ways.insert(0, "someone's Intelligence rises")
    elif grows_with_study(project.terms):
        ways.insert(0, f"someone studies {' or '.join(project.skills)}")
    return f"It reopens if {', '.join(ways[:-1])} or {ways[-1]}."


def project_card(viewer: Viewer, project: Project) -> View:
    """What a list of projects needs: no discoveries, and no line for each researcher."""
    state = states.state_of(viewer, project)
    prerequisites = viewer.rows.some(Project, project.prerequisites)
    view = {
        **pick(project, ("id", *PUBLIC, "insight", "crossed")),
        "status": state.status,
        "progress": state.progress,
        "exhausted": is_exhausted(viewer, project),
        "progress_words": states.progress_in_words(viewer, project),
        "method_title": project.rules.title,
        "uses": project.rules.settings,
        "uses_card": project.rules.uses_card,
        "teamwork": project.rules.teamwork,
        "needs_team": state.terms.team_only,
        "in_the_way": state.in_the_way and roadblock_view(viewer, state.in_the_way),
        "prerequisites": [each.pk for each in prerequisites if states.knows_project(viewer, each)],
        "roadblocks": [roadblock_view(viewer, each) for each in states.known_roadblocks(viewer, project)],
    }
    view["badge"] = "archived" if project.archived else state.status
    if state.status == "open":
        view["badge"] = "out of attempts" if view["exhausted"] else ""
    if view["exhausted"]:
        view["reopens"] = what_would_reopen(project)
    if states.sees_numbers(viewer, project):
        view |= pick(project, HIDDEN_NUMBERS)
        view["in_effect"] = {name: getattr(state.terms, name) for name in ("dc", "learning_dc")}
    if viewer.is_gm:
        view |= pick(project, ("gm_notes", "successes"))
    return view


def project_view(viewer: Viewer, project: Project) -> View:
    method, terms = project.rules, states.state_of(viewer, project).terms
    characters = [character for character in viewer.rows.all(Character) if not character.npc]
    return {
        **project_card(viewer, project),
        "method_blurb": method.blurb,
        "insight_means": method.describe_insight(terms, project.insight, numbers=states.sees_numbers(viewer, project)),
        "participant_names": names_of(viewer, project.participants),
        "discoveries": [discovery_view(viewer, each) for each in states.known_discoveries(viewer, project)],
        "researchers": [researcher_view(viewer, project, character) for character in characters],
    }


def project_cards(viewer: Viewer) -> list[View]:
    return [project_card(viewer, project) for project in states.known_projects(viewer)]


def note_view(viewer: Viewer, note: Note) -> View:
    return {
        **pick(note, ("id", "body", "created")),
        "author": note.author_name,
        "may_delete": viewer.is_gm or (note.author_id is not None and note.author_id == viewer.user_id),
    }


def note_views(viewer: Viewer, project: Project) -> list[View]:
    return [note_view(viewer, note) for note in Note.objects.filter(project=project).order_by("pk")]


def find_note(viewer: Viewer, project_id: int, note_id: int) -> Note:
    note = Note.objects.filter(project=states.find_project(viewer, project_id), pk=note_id).first()
    if note is None:
        raise Http404("No such note.")
    return note


def settings_of(viewer: Viewer, project: Project) -> View:
    """Everything that a GM has set."""
    viewer.require_gm()
    lists = {name: sorted(getattr(project, name)) for name in ("participants", "prerequisites")}
    return {**pick(project, SETTINGS), **lists, "crossed": project.first_crossed}


def design_of(viewer: Viewer, project: Project) -> View:
    """A project without its play, and without anything that belongs to its campaign's people or clock."""
    of_this_table = ("draft", "paused", "archived", "participants", "prerequisites", "deadline")
    return {
        "settings": {name: value for name, value in settings_of(viewer, project).items() if name not in of_this_table},
        # One that a lowered goal left stranded moves to the last step that can hold it.
        "discoveries": [
            {**pick(each, ("title", "body")), "at": min(each.at, project.goal)}
            for each in states.known_discoveries(viewer, project)
        ],
        "roadblocks": [
            {**pick(each, ("title", "body", "announced")), "at": min(each.at, project.goal - 1)}
            for each in states.known_roadblocks(viewer, project)
        ],
    }
