"""What has happened on a project that a GM has yet to deal with."""

from django.db.models import QuerySet
from django.http import Http404

from campaigns.queries.viewer import Viewer
from research.models import Project, Reminder
from research.queries.state import is_complete


def _raised(viewer: Viewer) -> QuerySet[Reminder]:
    viewer.require_gm()
    return Reminder.objects.filter(project__campaign=viewer.campaign, raised=True).order_by("pk")


def find_reminder(viewer: Viewer, reminder_id: int) -> Reminder:
    reminder = _raised(viewer).filter(pk=reminder_id).first()
    if reminder is None:
        raise Http404("Nothing of the kind needs you.")
    return reminder


def open_reminders(viewer: Viewer) -> list[Reminder]:
    """A project that was finished, reopened and finished again is spoken of once, for the last time that it was."""
    latest = {each.project_id: each for each in _raised(viewer).filter(kind="complete", project__archived=False)}
    return [
        each for pk, each in latest.items() if not each.dealt_with and is_complete(viewer, viewer.rows.one(Project, pk))
    ]


def reminder_text(viewer: Viewer, reminder: Reminder) -> str:
    return f"“{viewer.rows.one(Project, reminder.project_id).title}” is complete"
