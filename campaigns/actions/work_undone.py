"""What an undo does to standing work, beyond putting its figures back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from campaigns.actions.undo import AFTER_UNDO
from campaigns.actions.work import NO_PLAYER, end_work, stop_auto
from campaigns.actions.writer import Writer
from campaigns.entries.sheets import CharacterSaved
from campaigns.entries.work import (
    TimeLost,
    WorkChange,
    WorkChosen,
    WorkEvent,
)
from campaigns.models import Character, Entry, Member, Work
from campaigns.models.figures import Figure
from campaigns.models.work import Target
from campaigns.queries.characters import work_row
from campaigns.queries.kinds import KINDS, subject
from campaigns.queries.log import not_voided
from campaigns.queries.undo import Restored, restored_figures
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import task_of
from campaigns.rules.words import FORMER_MEMBER


def _refunds_to_old_work(viewer: Viewer, undone: Sequence[Entry]) -> Iterator[tuple[Entry, int]]:
    """Each change of work that stands, with the set-aside time that undoing these gives back to the work it dropped."""
    refunds: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for entry in undone:
        for figure, row, before, after in entry.changes:
            if figure == "work.set_aside":
                refunds[row].append(((entry.kind == TimeLost.name and entry.cause_id) or entry.pk, before - after))
    if not refunds:
        return
    since, _ = min(map(min, refunds.values()))
    gone = {entry.pk for entry in undone}
    for change in not_voided(viewer).filter(kind__in=WorkChange.names(), pk__gte=since).order_by("pk"):
        figures_changed = (figure.removeprefix("work.") for figure, *_ in change.changes)
        if change.pk not in gone and any(name in Target._fields for name in figures_changed):
            row = work_row(viewer, subject(viewer, change)).pk
            refund = sum(amount for place, amount in refunds[row] if place <= change.pk)
            refunds[row] = [each for each in refunds[row] if each[0] > change.pk]
            if refund > 0:
                yield change, refund


def lose_what_old_work_gets_back(writer: Writer, undone: Sequence[Entry]) -> None:
    """After an undo, take away any set-aside time that it gave back to work which the character has since dropped.

    That time would have been lost with the rest when the work changed.
    """
    for change, refund in _refunds_to_old_work(writer.viewer, undone):
        work = work_row(writer.viewer, character := subject(writer.viewer, change))
        if lost := min(refund, work.set_aside):
            writer.add(work, "set_aside", -lost)
            writer.log(TimeLost(lost, with_work=True), character=character, cause=change)


def mark_undone_causes(writer: Writer, undone: Sequence[Entry]) -> None:
    """After an undo, mark each end of work that outlasts its cause, so that it no longer calls a project complete."""
    outlasting = not_voided(writer.viewer).filter(kind__in=WorkEvent.names(), cause__voided_by__isnull=False)
    for entry in (each for each in outlasting if not each.data.get("cause_undone")):
        entry.data["cause_undone"] = True
        entry.save(update_fields=["data"])


def _handed_over_since(viewer: Viewer, choice: Entry) -> bool:
    """Whether its character was given a player after this choice of work, other than before an import."""
    records = not_voided(viewer).filter(kind=CharacterSaved.name, character=choice.character_id, pk__gt=choice.pk)
    made_here = (each for each in records if each.actor_id or each.actor_name == FORMER_MEMBER)
    return any(CharacterSaved.of(each).player for each in made_here)


def _left_by_whoever_agreed(viewer: Viewer, undone: Sequence[Entry]) -> Iterator[Character]:
    """Each character with no player for whom undoing these may bring back a former player's automatic rolls.

    Those that a GM chose go on. So do those that came with an import, whose entries name no user, if the character
    had a player when they were exported. Both stop once a player has come and gone.
    """
    gone = {entry.pk for entry in undone}
    switched = (entry for entry in undone if any(figure == "work.auto" for figure, *_ in entry.changes))
    gms = Member.objects.filter(campaign=viewer.campaign, role="gm")
    for character in dict.fromkeys(subject(viewer, entry) for entry in switched):
        if character.owner_id:
            continue
        choices = not_voided(viewer).filter(kind=WorkChosen.name, character=character).order_by("-pk")
        if choice := next((each for each in choices if each.pk not in gone), None):
            by_player = choice.actor_id and not gms.filter(user_id=choice.actor_id).exists()
            left_before_import = not choice.actor_id and not hasattr(character, "former_player")
            if (
                by_player
                or left_before_import
                or choice.actor_name == FORMER_MEMBER
                or _handed_over_since(viewer, choice)
            ):
                yield character


def stop_auto_with_no_player(writer: Writer, undone: Sequence[Entry]) -> None:
    """After an undo, turn off any automatic rolls that it brought back for a character whose player has gone."""
    stop_auto(writer, _left_by_whoever_agreed(writer.viewer, undone), NO_PLAYER)


def end_work_on_undone_starts(writer: Writer, undone: Sequence[Entry]) -> None:
    """After an undo, end standing work on a project whose start it took back, unless that would lose time set aside."""
    for start in (each for each in undone if KINDS[each.kind].starts_project):
        character = subject(writer.viewer, start)
        task = task_of(writer.viewer, character)
        if task and task.target.project_id == start.project_id and not work_row(writer.viewer, character).set_aside:
            end_work(writer, task, "Its start was undone.", None)


def _after(restored: Restored, work: Work, name: str) -> object:
    return restored.get((work, Figure(Work, name)), getattr(work, name))


def figures_after_undo(viewer: Viewer, newest_first: Sequence[Entry]) -> Restored:
    """The figures as an undo would leave them, less what the hooks above would then take away again."""
    restored = restored_figures(viewer, newest_first)
    for change, refund in _refunds_to_old_work(viewer, newest_first):
        set_aside = work_row(viewer, subject(viewer, change)), Figure(Work, "set_aside")
        restored[set_aside] = max(restored[set_aside] - refund, 0)
    for work in [row for row, _ in restored if isinstance(row, Work) and row.is_set]:
        if all(_after(restored, work, name) is None for name in Target._fields):
            restored[work, Figure(Work, "set_aside")] = 0
    for character in _left_by_whoever_agreed(viewer, newest_first):
        restored[work_row(viewer, character), Figure(Work, "auto")] = False
    for start in (each for each in newest_first if KINDS[each.kind].starts_project):
        work = work_row(viewer, subject(viewer, start))
        comes_back = work.pk and work.project_id != start.project_id == _after(restored, work, "project_id")
        if comes_back and not _after(restored, work, "set_aside"):
            for name, value in (("project_id", None), ("approach_id", None), ("auto", False)):
                restored[work, Figure(Work, name)] = value
    return restored


AFTER_UNDO.extend(
    [lose_what_old_work_gets_back, mark_undone_causes, stop_auto_with_no_player, end_work_on_undone_starts]
)
