"""The view for a screen that the whole table can see."""

from django.http import HttpRequest, HttpResponse

from campaigns.models import Entry
from campaigns.queries.character_info import busy_character
from campaigns.queries.characters import party
from campaigns.queries.moments import moment_of
from campaigns.queries.runs import lately
from campaigns.queries.sketches import Sketch, track
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import span
from campaigns.web.pages import campaign_page, show
from research.models import Project
from research.queries.milestones import Milestone, milestones
from research.queries.projects import project_card
from research.queries.self_running import factions
from research.queries.state import known_projects, sees_goal, sees_numbers, state_of, status_of
from research.rules.attempts import NOT_OPEN
from research.views.drawing import notecard
from yaosc_web.play.queries.story import RECENT_STEPS, in_order, latest_discovery, moment_info

RECENT, MOST_PROJECTS = 8, 23
# The wall has six places. If the projects and the party leave one free, the latest discovery takes it.
PLACES = 6
# With more projects than places, no more than this many finished ones stay.
MOST_FINISHED = 2
ORDER = {"open": 0, "blocked": 0, "complete": 2}


def _due(viewer: Viewer, project: Project) -> str:
    """Its deadline in words. What runs by itself is never due, and only stops then."""
    if project.every or project.deadline is None or (left := project.deadline - viewer.campaign.today) < 0:
        return ""
    return f"due in {span(left, viewer.campaign.time_unit)}" if left else "due now"


def _tile(viewer: Viewer, project: Project) -> dict[str, object]:
    card, terms = project_card(viewer, project), state_of(viewer, project).terms
    next_roll = project.rules.describe_insight(terms, project.insight, numbers=sees_numbers(viewer, project))
    # A finished project has shown where its goal was, even if that was hidden.
    goal = card["progress"] if card["status"] == "complete" else card.get("goal")
    return {
        **card,
        "card": notecard(card),
        "track": card["dial"] or track(card["progress"], card["progress"], goal),
        "blurb": NOT_OPEN.get(card["status"]) or ("" if card["description"].strip() else next_roll),
        "due": _due(viewer, project) if card["status"] != "complete" else "",
    }


def _has_tile(viewer: Viewer, project: Project) -> bool:
    """Whether it is the table's, and has something to show.

    Upkeep, such as living costs, has no dice and no goal. A faction's full clock is no trophy of the party's.
    """
    if factions(viewer, project) and status_of(viewer, project) == "complete":
        return False
    return not (project.template or project.started_by_id or project.archived or project.is_upkeep)


def _given_a_place(viewer: Viewer, projects: list[Project], reached: list[Milestone]) -> list[Project]:
    """The projects for the wall. If not all fit, the latest finished ones get only places that the others leave."""
    room = PLACES - 1
    if len(projects) <= room:
        return projects
    unfinished = [each for each in projects if status_of(viewer, each) != "complete"]
    by_id = {each.pk: each for each in projects}
    finished = [by_id[each.project] for each in reversed(reached) if each.sort == "finish" and each.project in by_id]
    return unfinished[:MOST_PROJECTS] + finished[: max(min(room - len(unfinished), MOST_FINISHED), 0)]


def _is_outdated(viewer: Viewer, entry: Entry, sketch: Sketch) -> bool:
    """Whether the progress, insight or goal that an entry's sketch draws is no longer its project's."""
    if entry.project_id is None or "track" not in sketch:
        return False
    project = viewer.rows.one(Project, entry.project_id)
    present = (state_of(viewer, project).progress, project.insight)
    moved = any(gauge["after"] != figure for gauge, figure in zip(sketch["gauges"], present, strict=False))
    return moved or (sees_goal(viewer, project) and entry.data["goal"] != project.goal)


@campaign_page
def table_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The shared screen. Whoever is logged in, it shows only what every player may see."""
    everyone = viewer.as_everyone()
    rows = lately(everyone, count=RECENT)
    standing = (row for row in rows if not row["voided"] and "books" not in row)
    last = next((row for row in standing if row["outcome"] or row["events"]), None)
    moment = last and moment_of(everyone, [everyone.rows.one(Entry, last["id"])], [last])
    if last and moment and _is_outdated(everyone, everyone.rows.one(Entry, last["id"]), moment["sketch"]):
        last = moment = None
    shared = [each for each in known_projects(everyone) if _has_tile(everyone, each)]
    ordered = sorted(shared, key=lambda each: (ORDER.get(status_of(everyone, each), 1), bool(factions(everyone, each))))
    reached = [each for each, _ in in_order(everyone, everyone.cached(milestones), among=RECENT_STEPS)]
    projects = [_tile(everyone, each) for each in _given_a_place(everyone, ordered, reached)]
    latest = latest_discovery(everyone)
    on_wall = latest is not None and len(projects) + 1 < PLACES
    return show(
        request,
        everyone,
        "screen.html",
        projects=projects,
        unlisted=len(ordered) - len(projects),
        characters=[busy_character(everyone, character) for character in party(everyone)],
        entries=[row for row in rows if row is not last or "run" in row],
        last=last,
        moment=moment,
        milestones=[each.key for each in reached],
        latest=latest,
        on_wall=on_wall,
        tiles=len(projects) + 1 + on_wall,
    )


@campaign_page
def spotlight_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The milestone whose `key` is asked for, which screen.js lays over the shared screen."""
    everyone = viewer.as_everyone()
    asked = [each for each in milestones(everyone) if each.key == request.GET.get("key")]
    moment = moment_info(everyone, in_order(everyone, asked)[0]) if asked else None
    return show(request, everyone, "play/spotlight.html", moment=moment)
