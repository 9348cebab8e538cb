"""What players have asked the GM. Only that player and the GMs see a request, or its answer."""

from datetime import datetime
from typing import Annotated, TypedDict

from django.db.models import QuerySet
from django.http import Http404

from campaigns.models import Character, Request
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
    return {
        "id": request.pk,
        "character": request.character_id,
        "character_name": viewer.rows.one(Character, request.character_id).name,
        "text": request.text,
        "created": request.created,
        "answer": request.answer or None,
        "project": request.project_id if project and knows_project(viewer, project) else None,
    }


def open_requests(viewer: Viewer) -> list[RequestView]:
    return [request_view(viewer, request) for request in known_requests(viewer).filter(answer="")]
