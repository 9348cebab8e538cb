"""Moving a project's shared figures, and recording how far that took it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from campaigns.actions.writer import Writer
from campaigns.models import Entry
from campaigns.rules.dice import Dice
from research.actions.rewards import rewarding
from research.entries.running import Adjusted, Blocked, DealtWith, ProjectSaved, Rerouted, Setting
from research.models import Project, Reminder
from research.queries.reminders import alike_up_to, find_reminder, reminder_text
from research.queries.side_effects import finish_taken_back, hidden_again, side_effects
from research.queries.state import ProjectState, find_project, state_of
from research.rules.head_start import most_insight
from research.rules.terms import MOST_SUCCESSES


def movement(writer: Writer, project: Project, before: ProjectState) -> tuple[tuple[int, int], int, bool, bool]:
    """Return the fields of a `Movement` since `before`. If that completed the project, also remind the GM."""
    after = state_of(writer.viewer, project)
    if after.complete and not before.complete:
        writer.concerns_everyone = True
        writer.set(Reminder(project_id=project.pk, kind="complete"), "raised", True)
    blocked = after.in_the_way not in (None, before.in_the_way)
    return (before.progress, after.progress), project.goal, blocked, after.complete and not before.complete


@contextmanager
def changing_course(writer: Writer, project: Project) -> Iterator[list[tuple[str, Setting, Setting]]]:
    """Wrap a change of the goal or of a roadblock, to warn of its side effects and log them.

    The caller adds the settings that it changed to the yielded list.
    """
    before, moves = state_of(writer.viewer, project), list[tuple[str, Setting, Setting]]()
    with rewarding(writer, project):
        yield moves
        _log_new_course(writer, project, before, moves)


def _log_new_course(
    writer: Writer, project: Project, before: ProjectState, moves: list[tuple[str, Setting, Setting]]
) -> None:
    after = state_of(writer.viewer, project)
    effects = side_effects(writer.viewer, project, before, after)
    writer.warnings += effects
    if moves or effects:
        writer.log(ProjectSaved(moves, effects), project=project)
    moved = (after.progress, after.complete) != (before.progress, before.complete)
    unblocked = before.in_the_way is not None and before.in_the_way is not after.in_the_way
    if moved or (unblocked and not after.in_the_way):
        reopened = before.complete and not after.complete
        writer.log(
            Rerouted(*movement(writer, project, before), unblocked, reopened, furthest=project.furthest),
            project=project,
        )
    elif after.in_the_way and not before.in_the_way:
        writer.log(Blocked(), project=project, roadblock=after.in_the_way)


def set_insight(writer: Writer, project: Project, insight: int, crossed: frozenset[int]) -> None:
    """Set a project's insight. On a card, numbers are crossed off or restored at random until there are that many."""
    if project.rules.uses_card:
        if insight > len(crossed):
            crossed |= Dice().pick(set(range(1, project.die + 1)) - crossed, insight - len(crossed))
        crossed = Dice().pick(crossed, insight)
    writer.set(project, "insight", insight)
    writer.set(project, "crossed", sorted(crossed) if project.rules.uses_card else [])


def adjust(writer: Writer, *, project_id: int, insight: int = 0, successes: int = 0, note: str = "") -> Entry:
    project = find_project(writer.viewer, project_id)
    writer.viewer.require_gm()
    if not insight and not successes and not project.rules.has_insight:
        raise ValidationError({"successes": "A change of 0 would do nothing."})
    if project.template:
        raise ValidationError({"successes": "A template has no progress. Adjust a project that was started from it."})
    if not insight and not successes:
        raise ValidationError({"insight": "Change insight, successes or both."})
    if insight and not project.rules.has_insight:
        raise ValidationError({"insight": f"The method “{project.rules.title}” has no insight."})
    tops = {"insight": most_insight(project.rules, project.die), "successes": MOST_SUCCESSES}
    for (name, most), change in zip(tops.items(), (insight, successes), strict=True):
        present = getattr(project, name)
        if change and not 0 <= present + change <= most:
            bound = "below 0" if change < 0 else f"above {most:,}"
            raise ValidationError({name: f"This stands at {present}, and cannot go {bound}."})
    before = state_of(writer.viewer, project)
    with rewarding(writer, project):
        set_insight(writer, project, project.insight + insight, frozenset(project.crossed))
        writer.add(project, "successes", successes)
        writer.warnings += hidden_again(writer.viewer, project, before)
        writer.warnings += finish_taken_back(writer.viewer, project, before)
        data = Adjusted(*movement(writer, project, before), insight, successes, furthest=project.furthest)
        return writer.log(data, project=project, note=note)


def deal_with(writer: Writer, *, reminder_id: int) -> None:
    """Take a reminder off Needs you, with the earlier ones just like it. Doing so twice is harmless."""
    reminder = find_reminder(writer.viewer, reminder_id)
    if not reminder.dealt_with:
        for each in alike_up_to(writer.viewer, reminder):
            writer.set(each, "dealt_with", True)
        writer.log(DealtWith(reminder_text(writer.viewer, reminder)), project_id=reminder.project_id)
