"""What has happened on a project that a GM has yet to deal with."""

from collections import defaultdict
from functools import partial

from django.db.models import QuerySet
from django.http import Http404

from campaigns.models import Character
from campaigns.models.fields import values_of
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import how_often
from research.models import Project, Reminder
from research.queries.state import is_complete

ALIKE = ("project_id", "kind", "character_id", "text")


def _raised(viewer: Viewer) -> QuerySet[Reminder]:
    viewer.require_gm()
    return Reminder.objects.filter(project__campaign=viewer.campaign, raised=True).order_by("pk")


def find_reminder(viewer: Viewer, reminder_id: int) -> Reminder:
    reminder = _raised(viewer).filter(pk=reminder_id).first()
    if reminder is None:
        raise Http404("Nothing of the kind needs you.")
    return reminder


def alike_up_to(viewer: Viewer, reminder: Reminder) -> QuerySet[Reminder]:
    return _raised(viewer).filter(**values_of(reminder, ALIKE), dealt_with=False, pk__lte=reminder.pk)


def open_reminders(viewer: Viewer) -> list[tuple[Reminder, int]]:
    """The reminders that need a GM: the latest of each set that are alike, with their number.

    A completion is listed only while the project is still complete and not archived.
    """
    viewer.require_gm()
    raised = partial(viewer.rows.where, Reminder, raised=True)
    may_be_open = {*raised(dealt_with=False), *raised(kind="complete", project__archived=False)}
    alike = defaultdict(list)
    for each in sorted(may_be_open, key=lambda each: each.pk):
        alike[tuple(values_of(each, ALIKE).values())].append(each)
    found = []
    for *earlier, last in alike.values():
        project = viewer.rows.one(Project, last.project_id)
        if last.kind != "complete":
            found.append((last, len(earlier) + 1))
        elif not last.dealt_with and not project.archived and is_complete(viewer, project):
            found.append((last, 1))
    return found


def reminder_text(viewer: Viewer, reminder: Reminder, times: int = 1) -> str:
    project = viewer.rows.one(Project, reminder.project_id)
    character = viewer.rows.get(Character, reminder.character_id or project.started_by_id or 0)
    name, often = character.name if character else "Someone", f" {how_often(times)}" if times > 1 else ""
    if reminder.kind == "complete":
        return f"{name} has finished “{project.title}”" if character else f"“{project.title}” is complete"
    if reminder.kind == "complication":
        return f"{name} ran into a complication{often} at “{project.title}”, and does not know it"
    if reminder.kind == "size":
        return f"{name} started “{project.title}”, which is more than one project can hold. {reminder.text}"
    said = f": {reminder.text.removesuffix('.')}" if reminder.text else ""
    return f"{name}'s roll on “{project.title}” needs you{often and f' ({often.strip()})'}{said}"
