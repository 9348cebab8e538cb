"""What a GM should know before an undo, which its figures do not make plain."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from django.db.models import Model

from campaigns.models import Campaign, Character, Entry, Text, Work
from campaigns.models.work import Target
from campaigns.queries.kinds import subject
from campaigns.queries.log import not_voided
from campaigns.queries.rows import LARGEST_ID, Rows
from campaigns.queries.undo import Restored, Settings, restored_figures
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import Task, task_of
from campaigns.rules.time import span
from campaigns.rules.words import some_names

# Hooks that each warn of what differs between the campaign as it is, and as an undo would leave it.
MORE_UNDO_WARNINGS: list[Callable[[Viewer, Viewer], Iterable[str]]] = []


def _as_if_undone(viewer: Viewer, figures: Restored, settings: Settings) -> Viewer:
    """A viewer with rows of its own, changed in memory as the undo would change them. Its log is the present one."""
    values = {(row, figure.attribute): value for (row, figure), value in figures.items() if row.pk}
    changes = [*values.items(), *settings.items()]
    wanted = defaultdict[type[Model], set[int]](set, {Campaign: {viewer.campaign.pk}})
    for (row, _), _ in changes:
        wanted[type(row)].add(row.pk)
    rows = Rows(viewer.campaign.pk)
    copies = {model: rows.named_in_log(model, pks) for model, pks in wanted.items()}
    for (row, name), value in changes:
        if copy := copies[type(row)].get(row.pk):
            setattr(copy, name, value)
    return replace(viewer, campaign=rows.one(Campaign, viewer.campaign.pk), rows=rows, memo={})


def _texts_hidden(settings: Settings) -> Iterator[str]:
    texts = [row for (row, name), value in settings.items() if isinstance(row, Text) and name == "hidden" and value]
    if titles := sorted(f"“{each.title}”" for each in texts if not each.hidden):
        yield f"The {'texts' if titles[1:] else 'text'} {some_names(titles)} will be hidden again."


def _hindrance(task: Task) -> str:
    """What stops this work. The pace is left out: it lifts as time passes, and is counted from the log."""
    refusal = task.waiting(once_back=True)
    return refusal.cause if refusal and refusal.code != "too_soon" else ""


def _work_stopped(now: Viewer, then: Viewer) -> Iterator[str]:
    """Standing work that the undo leaves chosen, but unable to go on."""
    for character in then.rows.all(Character):
        if (after := task_of(then, character)) and (why := _hindrance(after)):
            before = task_of(now, now.rows.one(Character, character.pk))
            if before and before.target == after.target and why != _hindrance(before):
                yield f"{character.name} will be unable to keep at “{before.title}”. The reason will be: “{why}”"


def _time_lost(viewer: Viewer, newest_first: Sequence[Entry], kept: Restored) -> Iterator[str]:
    """The set-aside time that these entries restore, less what is `kept`.

    Either the undo takes away the work that it is set aside for, or it would go back to work that was left earlier.
    """
    restored, alike = restored_figures(viewer, newest_first), defaultdict[tuple[int, bool], list[str]](list)
    after = {(row.pk, figure.attribute): value for (row, figure), value in kept.items() if isinstance(row, Work)}
    for (row, figure), value in kept.items():
        if isinstance(row, Work) and figure.attribute == "set_aside":
            lost = restored.get((row, figure), row.set_aside) - value
            ends = row.is_set and all(after.get((row.pk, name), getattr(row, name)) is None for name in Target._fields)
            if lost > 0:
                alike[lost, ends].append(viewer.rows.one(Character, row.character_id).name)
    for (lost, ends), names in sorted(alike.items(), reverse=True):
        who, time = some_names(sorted(names)), span(lost, viewer.campaign.time_unit)
        if ends:
            loses = "each lose" if names[1:] else "loses"
            yield f"{who} {loses} {time} set aside for work that they will no longer keep at."
        else:
            each = " each" if names[1:] else ""
            yield f"{who} will not get back {time}{each} that they had set aside for earlier work."


def _time_missed(viewer: Viewer, newest_first: Sequence[Entry]) -> Iterator[str]:
    """Absences that are undone, while an advance that passed during them stands."""
    undone, back_at = {each.pk for each in newest_first}, dict[int | None, int]()
    missed = set[str]()
    for entry in (each for each in newest_first if each.kind in ("away", "came_back")):
        until = back_at.get(entry.character_id, LARGEST_ID)
        during = not_voided(viewer).filter(kind="advance", pk__range=(entry.pk, until))
        back_at[entry.character_id] = entry.pk
        if entry.data["away"] and set(during.values_list("pk", flat=True)) - undone:
            missed.add(subject(viewer, entry).name)
    if missed:
        who = some_names(sorted(missed))
        yield f"{who} will not get the time that passed while they were away. You can grant it afterwards."


def _edits_undone(viewer: Viewer, newest_first: Sequence[Entry]) -> Iterator[str]:
    """Numbers that someone typed onto a sheet, which go because they rest on what is undone."""
    if names := sorted({subject(viewer, each).name for each in newest_first[:-1] if each.kind == "edit"}):
        sheets = "sheets" if names[1:] else "sheet"
        yield f"Later changes that were typed onto the {sheets} of {some_names(names)} are undone too."


def undo_warnings(viewer: Viewer, newest_first: Sequence[Entry], figures: Restored, settings: Settings) -> list[str]:
    """Warnings for an undo of these entries, which would leave these `figures` and `settings`."""
    viewer.require_gm()
    then = _as_if_undone(viewer, figures, settings)
    return [
        *(warning for warn in MORE_UNDO_WARNINGS for warning in warn(viewer, then)),
        *_texts_hidden(settings),
        *_work_stopped(viewer, then),
        *_time_lost(viewer, newest_first, figures),
        *_time_missed(viewer, newest_first),
        *_edits_undone(viewer, newest_first),
    ]
