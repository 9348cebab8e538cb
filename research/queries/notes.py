"""The notes that members leave on a project."""

from datetime import datetime
from typing import TypedDict

from django.http import Http404

from campaigns.queries.viewer import PageOnly, Viewer
from research.models import Note, Project
from research.queries import state as states


class NoteInfo(TypedDict):
    id: int
    author: str
    body: str
    created: datetime
    may_delete: PageOnly[bool]


def note_info(viewer: Viewer, note: Note) -> NoteInfo:
    return {
        "id": note.pk,
        "body": note.body,
        "created": note.created,
        "author": note.author_name,
        "may_delete": viewer.is_gm or (note.author_id is not None and note.author_id == viewer.user_id),
    }


def note_infos(viewer: Viewer, project: Project) -> list[NoteInfo]:
    return [note_info(viewer, note) for note in Note.objects.filter(project=project).order_by("pk")]


def find_note(viewer: Viewer, project_id: int, note_id: int) -> Note:
    note = Note.objects.filter(project=states.find_project(viewer, project_id), pk=note_id).first()
    if note is None:
        raise Http404("No such note.")
    return note
