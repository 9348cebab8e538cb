"""What players have asked the GM. Only whoever wrote a request, and the GMs, see it or its answer."""

from datetime import datetime
from typing import Annotated, NotRequired, TypedDict

from django.db.models import QuerySet
from django.http import Http404

from campaigns.models import Character, Request
from campaigns.queries.news import reported_entries
from campaigns.queries.viewer import PageOnly, Viewer
from research.models import Project
from research.queries.state import knows_project


class RequestInfo(TypedDict):
    id: int
    character: int
    author: Annotated[str, "Who wrote it. It stays theirs when the character is handed over."]
    text: str
    created: datetime
    answer: Annotated[str | None, "Null until a GM answers."]
    project: Annotated[int | None, "The project that came of it, once the caller may know of it."]
    character_name: PageOnly[str]
    project_title: PageOnly[str]
    # For a GM: who will read the answer, where that is not the character's player.
    readers: PageOnly[str]
    # The entry of its answer, while that is news.
    unread: NotRequired[PageOnly[int]]


def known_requests(viewer: Viewer) -> QuerySet[Request]:
    requests = Request.objects.filter(character__campaign=viewer.campaign.pk, asked=True).order_by("pk")
    return requests if viewer.is_gm else requests.filter(author=viewer.user_id or 0)


def find_request(viewer: Viewer, request_id: int) -> Request:
    request = known_requests(viewer).filter(pk=request_id).first()
    if request is None:
        raise Http404("No such request.")
    return request


def _readers(request: Request, character: Character) -> str:
    if request.author_id is None:
        return "Whoever wrote this is not in the campaign now, so only GMs see it and its answer."
    if request.author_id != character.owner_id:
        return f"{request.author_name} wrote this, and does not play {character.name}. No other player sees it."
    return ""


def request_info(viewer: Viewer, request: Request) -> RequestInfo:
    character = viewer.rows.one(Character, request.character_id)
    project = viewer.rows.get(Project, request.project_id or 0)
    known = project if project and knows_project(viewer, project) else None
    return {
        "id": request.pk,
        "character": request.character_id,
        "character_name": character.name,
        "author": request.author_name,
        "text": request.text,
        "created": request.created,
        "answer": request.answer or None,
        "project": known.pk if known else None,
        "project_title": known.title if known else "",
        "readers": _readers(request, character) if viewer.is_gm else "",
    }


def open_requests(viewer: Viewer) -> list[RequestInfo]:
    viewer.require_gm()
    return [request_info(viewer, request) for request in viewer.rows.where(Request, asked=True, answer="")]


def requests_in_the_news(viewer: Viewer) -> list[RequestInfo]:
    """The viewer's own requests: those answered since they last looked, and then those that are still open."""
    unread = {entry.request_id: entry.pk for entry in viewer.cached(reported_entries) if entry.request_id}
    answered = viewer.rows.named_in_log(Request, unread)
    still_open = viewer.rows.where(Request, asked=True, answer="", author_id=viewer.user_id or 0)
    infos: list[RequestInfo] = [{**request_info(viewer, answered[pk]), "unread": unread[pk]} for pk in sorted(unread)]
    return [*infos, *(request_info(viewer, each) for each in still_open)]


def latest_requests(viewer: Viewer, character: Character, most: int = 10) -> list[RequestInfo]:
    return [request_info(viewer, each) for each in known_requests(viewer).filter(character=character).reverse()[:most]]
