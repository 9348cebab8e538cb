"""A campaign's first page: the GM's dashboard, or a player's characters."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.models import Character, Text
from campaigns.queries.character_info import character_words, owned_character, players_of
from campaigns.queries.characters import character_card, mine, party
from campaigns.queries.runs import lately
from campaigns.queries.viewer import Viewer
from campaigns.web.pages import campaign_page, show
from campaigns.web.paging import ROWS, ListPage, searched
from research.models import Project
from research.queries.milestones import trophies_info, waiting_info
from research.queries.own import by_character
from research.queries.projects import project_card, project_words
from research.queries.state import progress_of, status_of
from yaosc_web.play.queries.characters import foremost, has_time, my_characters
from yaosc_web.play.queries.dashboard import needs
from yaosc_web.play.queries.requests import requests_in_the_news

RECENT = 8
# Characters on Play, and options on each one's card.
CARDS, OPTIONS = 4, 5


def _is_done(viewer: Viewer, project: Project) -> bool:
    return project.archived or status_of(viewer, project) == "complete"


def _share_done(viewer: Viewer, project: Project) -> float:
    return 0 if project.endless else progress_of(viewer, project) / project.goal


# Each filter keeps some projects and some characters.
FILTERS: dict[str, tuple[str, Callable[[Viewer, Project], bool], Callable[[Viewer, Character], bool]]] = {
    "current": ("In play", lambda v, p: not _is_done(v, p), lambda v, c: c.state != "retired"),
    "open": ("Able to roll", lambda v, p: status_of(v, p) == "open", has_time),
    "secret": ("Drafts, secrets and NPCs", lambda v, p: p.is_secret, lambda v, c: c.npc),
    "done": ("Complete or retired", _is_done, lambda v, c: c.state == "retired"),
    "all": ("Everything", lambda v, p: True, lambda v, c: True),
}
SORTS: dict[str, tuple[str, Callable[[Viewer, Project], Any], Callable[[Character], Any]]] = {
    "name": ("By name", lambda v, p: p.title.casefold(), lambda c: (c.npc, c.name.casefold())),
    "new": ("Newest first", lambda v, p: -p.pk, lambda c: -c.pk),
    "most": ("Most progress, most downtime", lambda v, p: -_share_done(v, p), lambda c: -c.downtime),
}


def _dashboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    search, chosen, order = (request.GET.get(name, "") for name in ("q", "show", "sort"))
    _, keeps_project, keeps_character = FILTERS.get(chosen, FILTERS["current"])
    _, project_order, character_order = SORTS.get(order, SORTS["name"])
    every_character, every_project = viewer.rows.all(Character), viewer.rows.all(Project)
    owners, card = players_of(viewer, every_character), partial(project_card, viewer)
    projects = searched(request, every_project, partial(project_words, viewer))
    projects = sorted(filter(partial(keeps_project, viewer), projects), key=partial(project_order, viewer))
    characters = searched(request, every_character, partial(character_words, viewer, owners))
    characters = sorted(filter(partial(keeps_character, viewer), characters), key=character_order)
    # Personal projects are folded away under their characters, until they are searched for.
    listed = [each for each in projects if search.strip() or not each.started_by_id]
    folded = ListPage(request, "own-projects", [] if search.strip() else [p for p in projects if p.started_by_id], card)
    every_need = needs(viewer)
    return show(
        request,
        viewer,
        "dashboard.html",
        nav="home",
        need_count=len(every_need),
        needs=ListPage(request, "needs", [need for need in every_need if not need.get("personal")], dict, ROWS),
        personal_needs=ListPage(request, "personal-needs", [n for n in every_need if n.get("personal")], dict, ROWS),
        folded=folded,
        own_projects=by_character(folded),
        projects=ListPage(request, "projects", listed, card, ROWS),
        characters=ListPage(request, "characters", characters, partial(owned_character, viewer, owners), ROWS),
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
    on_cards = {each.pk for each in shown}
    requests = [each for each in viewer.cached(requests_in_the_news) if each["character"] not in on_cards]
    return show(
        request,
        viewer,
        "play.html",
        nav="home",
        characters=my_characters(viewer, most=OPTIONS, only=shown),
        others=[character_card(viewer, each) for each in mine(viewer) if each not in shown],
        entries=lately(viewer, count=RECENT),
        requests=requests,
        waiting_moments=waiting_info(viewer),
        trophies=trophies_info(viewer),
    )


@campaign_page
def campaign_home(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return (_dashboard if viewer.is_gm else _play)(request, viewer)


@campaign_page
def play_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The player's page, which a GM who has a character can open too."""
    return _play(request, viewer)
