"""What players have asked the GM. Only that player and the GMs see a request, or its answer."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, TypedDict

from django.db.models import Q, QuerySet
from django.http import Http404

from campaigns.models import Character, Entry, Request
from campaigns.queries.prepared import rows_where
from campaigns.queries.viewer import PageOnly, Viewer
from research.models import Project
from research.queries.state import knows_project


class RequestView(TypedDict):
    id: int
    character: int
    text: str
    created: datetime
    answer: Annotated[str | None, "Null until a GM answers."]
    project: Annotated[int | None, "The project that came of it, once the caller may know of it."]
    character_name: PageOnly[str]
    project_title: PageOnly[str]


def known_requests(viewer: Viewer) -> QuerySet[Request]:
    own = [character.pk for character in viewer.rows.all(Character) if viewer.may_act_for(character)]
    return Request.objects.filter(character__in=own, asked=True).order_by("pk")


def find_request(viewer: Viewer, request_id: int) -> Request:
    request = known_requests(viewer).filter(pk=request_id).first()
    if request is None:
        raise Http404("No such request.")
    return request


def request_view(viewer: Viewer, request: Request) -> RequestView:
    project = viewer.rows.get(Project, request.project_id or 0)
    known = project if project and knows_project(viewer, project) else None
    return {
        "id": request.pk,
        "character": request.character_id,
        "character_name": viewer.rows.one(Character, request.character_id).name,
        "text": request.text,
        "created": request.created,
        "answer": request.answer or None,
        "project": known.pk if known else None,
        "project_title": known.title if known else "",
    }


def open_requests(viewer: Viewer) -> list[RequestView]:
    every = rows_where(Request, Q(asked=True, answer=""), character__campaign_id=viewer.campaign.pk)
    own = (each for each in every if viewer.may_act_for(viewer.rows.one(Character, each.character_id)))
    return [request_view(viewer, request) for request in own]


def requests_in_the_news(viewer: Viewer, answers: Iterable[Entry]) -> list[RequestView]:
    """Those that are still open, and those that these entries answered."""
    answered = [row for entry in answers for figure, row, *_ in entry.changes if figure == "request.answer"]
    if not answered:
        return open_requests(viewer)
    return [request_view(viewer, each) for each in known_requests(viewer).filter(Q(answer="") | Q(pk__in=answered))]


def latest_requests(viewer: Viewer, character: Character, most: int = 10) -> list[RequestView]:
    return [request_view(viewer, each) for each in known_requests(viewer).filter(character=character).reverse()[:most]]
