"""The pages that show projects."""

from contextlib import suppress
from functools import partial

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from campaigns.queries.characters import mine
from campaigns.queries.runs import lately
from campaigns.queries.viewer import Viewer
from campaigns.web import inputs
from campaigns.web.pages import campaign_page, show
from campaigns.web.paging import FEW, ROWS, ListPage, searched
from research.entries.given import given_by_discoveries
from research.models import Project
from research.queries.milestones import waiting_info
from research.queries.notes import note_infos
from research.queries.options import research_option
from research.queries.own import by_character, copies_of, may_give_up, start_info, was_given_up
from research.queries.projects import discovery_info, linked_cards, project_card, project_info, project_words
from research.queries.reminders import RemindedRolls, reminded_rolls
from research.queries.researchers import researchers
from research.queries.state import (
    find_project,
    is_complete,
    is_for_one,
    is_invited,
    known_discoveries,
    known_projects,
    sees_numbers,
    state_of,
)
from research.queries.table_rows import row_lines
from research.queries.teams import team_info
from research.rules.limits import limit_in_words
from research.rules.sizing import share_in_words
from research.views import drawing

LISTS = ("under-way", "my-own", "templates", "others-own", "complete", "archived")


def _list_for(viewer: Viewer, project: Project, own: set[int]) -> str:
    if project.archived:
        return "archived"
    if project.started_by_id:
        return "my-own" if project.started_by_id in own else "others-own"
    if project.template:
        return "templates"
    return "complete" if not project.draft and is_complete(viewer, project) else "under-way"


@campaign_page
def research_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    known, own = known_projects(viewer), {character.pk for character in mine(viewer)}
    lists: dict[str, list[Project]] = {name: [] for name in LISTS}
    for project in searched(request, known, partial(project_words, viewer)):
        lists[_list_for(viewer, project, own)].append(project)
    card = partial(project_card, viewer)
    parts = {name.replace("-", "_"): ListPage(request, name, rows, card) for name, rows in lists.items()}
    maps = drawing.maps(linked_cards(viewer))
    return show(
        request,
        viewer,
        "research/list.html",
        nav="research",
        waiting_moments=waiting_info(viewer),
        searchable=len(known) > FEW,
        **parts,
        my_groups=by_character(parts["my_own"]),
        others_groups=by_character(parts["others_own"]),
        maps=[each for each in maps if not all(node["archived"] for node in each["nodes"])],
    )


def _reminded(request: HttpRequest, viewer: Viewer, project: Project) -> RemindedRolls | None:
    """The rolls that a GM has come from Needs you to see."""
    with suppress(ValidationError):
        if viewer.is_gm and (pk := inputs.OneOf(required=False).clean(request.GET.get("reminder"))):
            return reminded_rolls(viewer, project, pk)
    return None


@campaign_page
def project_page(request: HttpRequest, viewer: Viewer, project_id: int) -> HttpResponse:
    project = find_project(viewer, project_id)
    info = project_info(viewer, project)
    cards = linked_cards(viewer, project)
    working = {character.pk for character in researchers(viewer, project)}
    under_way = info["status"] not in ("complete", "draft", "template") and not project.archived
    involved = [each for each in mine(viewer) if not project.started_by_id or is_invited(viewer, project, each)]
    option, terms = partial(research_option, viewer, project), state_of(viewer, project).terms
    starters = [each for each in involved if project.template and is_invited(viewer, project, each)]
    starts = [(each.name, start_info(viewer, project, each)) for each in starters]
    copies = ListPage(
        request, "copies", copies_of(viewer, project) if project.template else [], partial(project_card, viewer)
    )
    given = given_by_discoveries(viewer, [project])
    handouts = [{**each, "given": given.get(each["id"])} for each in info["discoveries"]]
    teams_up = info["teamwork"] and (project.team_only or not is_for_one(viewer, project))
    return show(
        request,
        viewer,
        "research/project.html",
        nav="research",
        waiting_moments=waiting_info(viewer),
        project=info,
        handouts=handouts,
        reminded=_reminded(request, viewer, project),
        waits_for=[each for each in cards if each["id"] in info["prerequisites"] and each["status"] != "complete"],
        may_give_up=may_give_up(viewer, project) and under_way,
        given_up=was_given_up(viewer, project),
        starts=starts,
        share=share_in_words(info["size"]) if info["size"] else "",
        may_start=state_of(viewer, project).status_of_copy == "open"
        if viewer.is_gm
        else any(not start["why_not"] for _, start in starts),
        copies=copies,
        copy_groups=by_character(copies),
        rows=row_lines(viewer, project),
        numbers=sees_numbers(viewer, project),
        skills_by_approach=terms.is_checked_by_approaches,
        limit=limit_in_words(terms),
        track=[] if project.endless else drawing.track_cells(info),
        card=drawing.notecard(info),
        maps=[each for each in drawing.maps(cards) if any(node["id"] == project.pk for node in each["nodes"])],
        options=ListPage(request, "rollers", involved if under_way and not project.every else [], option, ROWS),
        team=team_info(viewer, project) if teams_up and under_way and not project.every else None,
        researchers=[each for each in info["researchers"] if each["character"] in working or each["attempts_used"]],
        notes=note_infos(viewer, project),
        entries=lately(viewer, count=10, project=project.pk),
    )


@campaign_page
def print_page(request: HttpRequest, viewer: Viewer, project_id: int) -> HttpResponse:
    """A project's page for printing.

    It holds what a player may see, unless a GM asks for the handouts still to come.
    """
    project = find_project(viewer, project_id)
    info = project_info(viewer.as_everyone() if viewer.is_gm else viewer, project)
    whole = viewer.is_gm and "all" in request.GET
    handouts = (
        [discovery_info(viewer, each) for each in known_discoveries(viewer, project)] if whole else info["discoveries"]
    )
    context = {
        "project": info,
        "card": drawing.notecard(info),
        "found": [each for each in handouts if each["revealed"]],
        "to_come": [each for each in handouts if not each["revealed"]],
        "whole": whole,
    }
    return show(request, viewer, "research/print.html", nav="research", **context)
