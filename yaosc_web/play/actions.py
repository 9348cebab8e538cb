"""Asking the GM, and answering."""

from django.core.exceptions import ValidationError

from campaigns.actions.input import Values, assign, require_room
from campaigns.actions.writer import Writer
from campaigns.entries.private import Answered, Asked
from campaigns.models import Character, Request
from campaigns.queries.characters import own_character
from campaigns.queries.log import not_voided
from campaigns.rules.refusals import Refused
from research.actions.projects import create_project
from research.entries.requests import MadeOnRequest
from research.models import Project
from yaosc_web.play.queries.requests import find_request, known_requests

MOST_OPEN_REQUESTS = 20


def ask(writer: Writer, *, character_id: int, text: str) -> Request:
    character = own_character(writer.viewer, character_id)
    author = writer.viewer.user_id
    waiting = known_requests(writer.viewer).filter(character=character, author=author, answer="").count()
    require_room("text", waiting, MOST_OPEN_REQUESTS, "unanswered requests from one character")
    request = Request(character_id=character.pk, author_id=author, author_name=writer.actor_name)
    assign(request, {"text": text.strip()}, ("text",))
    writer.set(request, "asked", True)
    writer.log(Asked(), character=character, request=request, note=request.text)
    return request


def answer(writer: Writer, *, request_id: int, text: str, project_id: int | None = None) -> Request:
    request = find_request(writer.viewer, request_id)
    writer.viewer.require_gm()
    if request.answer:
        raise Refused("already_answered", "This has been answered already. Undo the answer to give another.")
    if not text.strip():
        raise ValidationError({"text": "Write an answer."})
    if project_id and not writer.rows.get(Project, project_id):
        raise ValidationError({"project": f"This campaign has no project with the id {project_id}."})
    writer.set(request, "answer", text.strip())
    writer.set(request, "project_id", project_id)
    cause = not_voided(writer.viewer).filter(kind=Asked.name, request=request).first()
    character = writer.rows.one(Character, request.character_id)
    writer.log(Answered(request.text), character=character, request=request, note=request.answer, cause=cause)
    return request


def answer_with_project(writer: Writer, *, request_id: int, text: str, values: Values) -> Project:
    """Answer a request by making a project that is the character's own. Undoing the answer withdraws the project."""
    character = writer.rows.one(Character, find_request(writer.viewer, request_id).character_id)
    project = create_project(writer, values={**values, "participants": [character.pk]}, started_by=character)
    answer(writer, request_id=request_id, text=text, project_id=project.pk)
    writer.log(MadeOnRequest(), project=project, cause=writer.logged[-1])
    return project
