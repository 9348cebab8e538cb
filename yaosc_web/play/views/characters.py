"""A character's page and journal."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django_htmx.http import retarget

from campaigns.queries.character_info import character_info
from campaigns.queries.characters import character_card, find_character, own_character
from campaigns.queries.journal import SkillHistory
from campaigns.queries.lessons import lesson_infos
from campaigns.queries.plans import plannable_skills
from campaigns.queries.runs import lately
from campaigns.queries.viewer import Viewer
from campaigns.views.library import offer_outlook
from campaigns.web.acting import PANEL
from campaigns.web.pages import campaign_page, from_script, show
from campaigns.web.paging import searched
from research.queries.own import by_character
from research.queries.projects import project_card
from research.queries.state import known_projects
from yaosc_web.play.queries.characters import journal_info
from yaosc_web.play.queries.options import leads
from yaosc_web.play.queries.requests import latest_requests

WIDTH, HEIGHT, MARGIN = 300, 72, 8
OPTIONS_TO_A_PAGE = 30


def skill_chart(history: SkillHistory, today: int) -> dict[str, object]:
    """The SVG path of a skill's score over the campaign's clock. If the clock has never moved, the steps are even."""
    steps = history["steps"]
    scores = [history["start"], *(step["score"] for step in steps)]
    low, high = min(scores), max(scores)
    end = max(today, *(step["today"] for step in steps))
    heights = [round(HEIGHT - MARGIN - (score - low) / max(high - low, 1) * (HEIGHT - 2 * MARGIN)) for score in scores]
    along = [step["today"] / end if end else (index + 1) / (len(steps) + 1) for index, step in enumerate(steps)]
    moves = "".join(
        f"H{round(3 * MARGIN + share * (WIDTH - 6 * MARGIN))}V{height}"
        for share, height in zip(along, heights[1:], strict=True)
    )
    return {**history, "path": f"M0 {heights[0]}{moves}H{WIDTH}", "end": end, "latest": steps[-1]["today"]}


@campaign_page
def character_page(request: HttpRequest, viewer: Viewer, character_id: int) -> HttpResponse:
    character = find_character(viewer, character_id)
    entries = lately(viewer, count=10, character=character.pk)
    journal = journal_info(viewer, character)
    offers = (offer for offer in lesson_infos(viewer) if offer["teacher"] == character.pk)
    own = (each for each in known_projects(viewer) if each.started_by_id == character.pk and not each.archived)
    return show(
        request,
        viewer,
        "character.html",
        nav="party",
        character=character_info(viewer, character),
        journal=journal,
        offers=[{**offer, **offer_outlook(viewer, offer["id"])} for offer in offers],
        requests=latest_requests(viewer, character),
        own_projects=by_character(project_card(viewer, each) for each in own),
        plan_skills=plannable_skills(viewer, character),
        charts=[skill_chart(history, viewer.campaign.today) for history in journal["skills"]],
        entries=entries,
    )


@campaign_page
def options_page(request: HttpRequest, viewer: Viewer, character_id: int) -> HttpResponse:
    """Everything that one character can do. The dashboard opens it as a panel, to roll for anyone."""
    character = own_character(viewer, find_character(viewer, character_id).pk)
    found = searched(request, leads(viewer, character), lambda lead: [lead.title])
    page = Paginator(found, OPTIONS_TO_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "character": character_card(viewer, character),
        "options": [lead.build() for lead in page],
        "next_page": page.has_next() and page.next_page_number(),
        "searchable": bool(request.GET.get("q")) or page.has_other_pages(),
    }
    if from_script(request) and "HX-Boosted" in request.headers:
        return retarget(show(request, viewer, "options.html#panel", **context), f"#{PANEL}")
    return show(request, viewer, "options.html", nav="party", **context)
