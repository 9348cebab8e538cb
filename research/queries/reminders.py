"""What has happened on a project that a GM has yet to deal with."""

from collections import defaultdict
from functools import partial
from itertools import islice
from typing import TypedDict

from django.db.models import QuerySet
from django.http import Http404

from campaigns.models import Character, Entry
from campaigns.models.fields import values_of
from campaigns.queries.log import BATCH, EntryInfo, entry_infos, matching, not_voided
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import how_often
from research.models import Project, Reminder
from research.queries.state import is_complete

ALIKE = ("project_id", "kind", "character_id", "text")
MOST_ROLLS_SHOWN = 10


class RemindedRolls(TypedDict):
    text: str
    # The latest of the rolls that it means, newest first.
    entries: list[EntryInfo]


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


def is_about_a_roll(reminder: Reminder) -> bool:
    return reminder.kind in ("complication", "outcome") and reminder.character_id is not None


def reminded_rolls(viewer: Viewer, project: Project, reminder_id: int) -> RemindedRolls | None:
    """The rolls that raised a reminder and the earlier ones like it. None once it no longer needs a GM."""
    reminder = _raised(viewer).filter(pk=reminder_id, project=project, dealt_with=False).first()
    if reminder is None or not is_about_a_roll(reminder):
        return None
    alike = set(alike_up_to(viewer, reminder).values_list("pk", flat=True))

    def raised_one(entry: Entry) -> bool:
        return any(figure == "reminder.raised" and pk in alike for figure, pk, *_ in entry.changes)

    theirs = matching(not_voided(viewer), project=project.pk, character=reminder.character_id)
    rolls = list(islice(filter(raised_one, theirs.iterator(BATCH)), min(len(alike), MOST_ROLLS_SHOWN)))
    return {"text": reminder_text(viewer, reminder, len(alike)), "entries": entry_infos(viewer, rolls)}
