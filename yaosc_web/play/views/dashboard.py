"""A campaign's first page: the GM's dashboard, or a player's characters."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.actions.members import mark_seen
from campaigns.actions.table import Table
from campaigns.models import Text
from campaigns.queries.character_views import CharacterView, character_views
from campaigns.queries.characters import character_card, mine, party
from campaigns.queries.log import find_entry
from campaigns.queries.news import reported_entries
from campaigns.queries.runs import lately
from campaigns.queries.viewer import Viewer
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done
from campaigns.web.pages import campaign_page, show
from research.queries.own import by_character
from research.queries.projects import ProjectCard, project_cards
from yaosc_web.play.queries.characters import foremost, my_characters
from yaosc_web.play.queries.dashboard import needs

RECENT = 8
# Characters on Play, and options on each one's card.
CARDS, OPTIONS = 4, 5
# Of projects and of characters, until all are asked for, so that neither list buries the other.
ROWS = 15

# Each filter keeps some projects and some characters.
FILTERS: dict[str, tuple[str, Callable[[ProjectCard], bool], Callable[[CharacterView], bool]]] = {
    "current": (
        "In play",
        lambda p: p["status"] != "complete" and not p["archived"],
        lambda c: c["state"] != "retired",
    ),
    "open": (
        "Able to roll",
        lambda p: p["status"] == "open",
        lambda c: c["state"] == "active" and not c["away"] and c["downtime"] + c["set_aside"] > 0,
    ),
    "secret": ("Drafts, secrets and NPCs", lambda p: p["draft"] or p["private"], lambda c: c["npc"]),
    "done": (
        "Complete or retired",
        lambda p: p["status"] == "complete" or p["archived"],
        lambda c: c["state"] == "retired",
    ),
    "all": ("Everything", lambda p: True, lambda c: True),
}
SORTS: dict[str, tuple[str, Callable[[ProjectCard], Any], Callable[[CharacterView], Any]]] = {
    "name": ("By name", lambda p: p["title"].casefold(), lambda c: (c["npc"], c["name"].casefold())),
    "new": ("Newest first", lambda p: -p["id"], lambda c: -c["id"]),
    "most": ("Most progress, most downtime", lambda p: -p["progress"] / p.get("goal", inf), lambda c: -c["downtime"]),
}


def _matches(words: list[str], *texts: str | None) -> bool:
    haystack = " ".join(filter(None, texts)).casefold()
    return all(word in haystack for word in words)


def _dashboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    search, chosen, order = (request.GET.get(name, "") for name in ("q", "show", "sort"))
    _, keeps_project, keeps_character = FILTERS.get(chosen, FILTERS["current"])
    _, project_order, character_order = SORTS.get(order, SORTS["name"])
    every_character, every_project = character_views(viewer), project_cards(viewer)
    projects, characters = filter(keeps_project, every_project), filter(keeps_character, every_character)
    if words := search.casefold().split():
        projects = filter(lambda p: _matches(words, p["title"], p["starter"], p["status"], *p["skills"]), projects)
        characters = filter(
            lambda c: _matches(words, c["name"], c["owner"], *(skill["name"] for skill in c["skills"])), characters
        )
    matching = sorted(projects, key=project_order)
    # Personal projects are folded away under their characters, until they are searched for.
    listed = [each for each in matching if words or not each["started_by"]], sorted(characters, key=character_order)
    found: dict[str, Sequence[object]] = dict(zip(("projects", "characters"), listed, strict=True))
    every_need = needs(viewer)
    shown = {name: rows if request.GET.get("all") == name else rows[:ROWS] for name, rows in found.items()}
    return show(
        request,
        viewer,
        "dashboard.html",
        tab="home",
        needs=every_need,
        personal_needs=[need for need in every_need if need.get("personal")],
        own_projects=[] if words else by_character(matching),
        projects=shown["projects"],
        characters=shown["characters"],
        more={name: len(found[name]) - len(shown[name]) for name in found},
        has={
            "projects": len(every_project),
            "characters": len(every_character),
            "party": bool(party(viewer)),
            "texts": bool(viewer.rows.all(Text)),
            "own": bool(mine(viewer)),
        },
        finder={
            "q": search,
            "filters": [(name, label, name == chosen) for name, (label, *_) in FILTERS.items()],
            "sorts": [(name, label, name == order) for name, (label, *_) in SORTS.items()],
        },
        entries=lately(viewer, count=RECENT),
    )


def _play(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    shown = foremost(viewer, CARDS)
    latest = max((entry.pk for entry in viewer.cached(reported_entries)), default=None)
    return show(
        request,
        viewer,
        "play.html",
        tab="home",
        characters=my_characters(viewer, most=OPTIONS, only=shown),
        others=[character_card(viewer, each) for each in mine(viewer) if each not in shown],
        entries=lately(viewer, count=RECENT),
        latest=latest,
    )


class SeenForm(ActionForm):
    """Puts away what a character's card reports."""

    title = button = "Mark as read"
    entry = inputs.OneOf(widget=forms.HiddenInput)

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        mark_seen(self.viewer, entry_id=find_entry(self.viewer, data["entry"]).pk)
        return Done()


@campaign_page
def campaign_home(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return (_dashboard if viewer.is_gm else _play)(request, viewer)


@campaign_page
def play_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """For a GM who plays a character too."""
    return _play(request, viewer)
