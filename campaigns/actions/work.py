"""Choosing what a character keeps at, and keeping that true as the game moves on."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.http import Http404
from msgspec.structs import replace

from campaigns.actions.input import require_within
from campaigns.actions.study import skill_in
from campaigns.actions.writer import AFTER_ENTRY, Writer
from campaigns.entries.sheets import SheetEdited
from campaigns.entries.work import (
    AutoStopped,
    WorkChange,
    WorkChosen,
    WorkDeleted,
    WorkEnded,
    WorkStopped,
)
from campaigns.models import Character, Entry, Lesson, Work
from campaigns.models.work import Prices, Target
from campaigns.queries.characters import find_character, own_character, work_row
from campaigns.queries.kinds import KINDS
from campaigns.queries.lessons import find_lesson, is_offered_to, students_keeping_at
from campaigns.queries.plans import plan_for
from campaigns.queries.skills import skill_called
from campaigns.queries.texts import find_text
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import Task, task_for, task_of, why_it_ends
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE, tidy_name
from campaigns.rules.time import span
from campaigns.rules.words import and_list, count

NO_PLAYER = "They were left with no player."


def _has_a_part(lesson: Lesson, character: Character) -> bool:
    return lesson.teacher_id == character.pk or is_offered_to(lesson, character)


def chosen_task(
    viewer: Viewer,
    character_id: int,
    *,
    text: int | None = None,
    skill: str | None = None,
    lesson: int | None = None,
    project: int | None = None,
    approach: str | None = None,
    wanted: int | None = None,
) -> Task:
    """The work that a request names, if the character could take it up."""
    character = own_character(viewer, find_character(viewer, character_id).pk)
    player = viewer.as_player_of(character)
    if character.npc:
        raise ValidationError({"character": "NPCs have no standing work. Roll for them whenever you like."})
    if sum(each is not None for each in (text, lesson, project, wanted)) != 1 or (skill and (lesson or project)):
        raise ValidationError("Give one of `text`, `lesson`, `project`, or `skill` and `wanted`.")
    if text:
        target = Target(text, skill_in(player, find_text(player, text), skill))
    elif lesson and not _has_a_part(find_lesson(player, lesson), character):
        raise ValidationError({"lesson": f"These lessons are not for {character.name}."})
    elif wanted is None:
        target = Target(lesson_id=lesson, project_id=project)
    else:
        require_within("wanted", wanted, LOWEST_SCORE, HIGHEST_SCORE)
        if not (name := tidy_name(skill or "")):
            raise ValidationError({"skill": "Name the skill that is to reach the score wanted."})
        found = skill_called(player, name)
        if not found or not plan_for(player, character, found.pk, wanted)[1]:
            raise ValidationError({"skill": f"{character.name} has no text that teaches “{name}”."})
        target = Target(skill_id=found.pk, wanted=wanted)
    task = task_for(viewer, character, target)
    if not task.is_known_to(player):
        raise Http404("No such project.")
    task.choose_approach(approach)
    if refusal := viewer.worded(why_it_ends(task) or task.over() or task.hopeless()):
        raise refusal
    if not any(cost for cost, _ in task.prices().values()):
        raise ValidationError("This takes no time, so there is nothing to keep at. Just roll it.")
    return task


def loss_warnings(viewer: Viewer, character: Character, target: Target) -> list[str]:
    """What taking up this work, or with an empty target none, would throw away."""
    work = work_row(viewer, character)
    time = span(work.set_aside, viewer.campaign.time_unit)
    loses = work.set_aside and work.target != target
    return [f"The {time} set aside for {character.name}'s present work will be lost."] if loses else []


def student_warnings(viewer: Viewer, teacher: Character) -> list[str]:
    """Whose standing work it would stop if this character retired."""
    names = [each.name for students in students_keeping_at(viewer, teacher).values() for each in students]
    keep = "keep" if len(names) > 1 else "keeps"
    return [f"{and_list(names)} {keep} at {teacher.name}'s lessons, and will be left without them."] if names else []


def _set_work(
    writer: Writer,
    character: Character,
    target: Target,
    agreed: Prices,
    times: int | None = None,
    approach_id: int | None = None,
) -> int:
    """Set a character's work, which is automatic only if there is an `agreed` price. Returns the time that was lost."""
    work = work_row(writer.viewer, character)
    lost = work.set_aside if work.target != target else 0
    values = {**target._asdict(), "auto": bool(agreed), "agreed": {key: list(each) for key, each in agreed.items()}}
    values["approach_id"] = approach_id
    values["last_roll"] = None if times is None else work.rolls_counted + times
    for name, value in values.items():
        writer.set(work, name, value)
    writer.add(work, "set_aside", -lost)
    return lost


def _log(writer: Writer, data: WorkChange, task: Task, cause: Entry | None = None) -> Entry:
    target = task.target
    skill_id = writer.rows.one(Lesson, target.lesson_id).skill_id if target.lesson_id else target.skill_id
    return writer.log(
        replace(data, teaching=not task.makes_rolls),
        character=task.character,
        cause=cause,
        text_id=target.text_id,
        project_id=target.project_id,
        skill_id=skill_id,
    )


def choose_work(writer: Writer, task: Task, *, auto: bool, times: int | None = None) -> Entry:
    writer.warnings += loss_warnings(writer.viewer, task.character, task.target)
    work = work_row(writer.viewer, task.character)
    if not auto and work.target == task.target:
        # As in `stop_auto`, what is left of a limit is kept.
        times = work.times or None
    lost = _set_work(writer, task.character, task.target, task.prices() if auto else {}, times, task.approach_id)
    limit = "" if times is None else f", {count(times, 'roll')} at most"
    how = [f"The approach is “{name}”."] if (name := task.approach_name()) else []
    why = " ".join(how + [f"The rolls are automatic{limit}."] * auto)
    return _log(writer, WorkChosen(task.target.wanted, lost, why if task.makes_rolls else ""), task)


def set_resting(writer: Writer, character: Character, *, resting: bool) -> None:
    """Set whether work is resting: it then makes no automatic roll until time is next given, although it could."""
    work = work_row(writer.viewer, character)
    if work.auto and work.resting != resting:
        work.resting = resting
        writer.save(work, ["resting"])


def stop_work(writer: Writer, *, character_id: int) -> None:
    character = own_character(writer.viewer, find_character(writer.viewer, character_id).pk)
    if task := task_of(writer.viewer, character):
        writer.warnings += loss_warnings(writer.viewer, character, Target())
        _log(writer, WorkStopped(task.target.wanted, _set_work(writer, character, Target(), {})), task)


def stop_auto(writer: Writer, characters: Iterable[Character], why: str, cause: Entry | None = None) -> None:
    for character in characters:
        work = work_row(writer.viewer, character)
        if work.auto and (task := task_of(writer.viewer, character)):
            # What is left of a limit is kept, so that it can be offered when the player agrees again.
            _set_work(writer, character, task.target, {}, work.times or None, task.approach_id)
            _log(writer, AutoStopped(task.target.wanted, why=why), task, cause)


def end_work(writer: Writer, task: Task, why: str, cause: Entry | None) -> None:
    lost = _set_work(writer, task.character, Target(), {})
    _log(writer, WorkEnded(task.target.wanted, lost, why), task, cause)


def review_work(writer: Writer, characters: Iterable[Character], cause: Entry | None) -> None:
    """End what is done or gone, and stop automatic rolls whose price is no longer the one agreed."""
    for character in characters:
        if task := task_of(writer.viewer, character):
            work = work_row(writer.viewer, character)
            if over := why_it_ends(task):
                end_work(writer, task, over.cause, cause)
            elif work.auto and not task.is_agreed():
                stop_auto(writer, [character], "The price has changed, so it needs a new yes.", cause)
            elif work.auto and work.times == 0:
                stop_auto(writer, [character], "That was the last of the rolls that were asked for.", cause)


def rolls_turned_off(writer: Writer) -> list[str]:
    """A warning, if this change of settings turns off automatic rolls that its maker may know of.

    Those that stop for want of a player are left out: nobody remains to agree again.
    """
    if not writer.concerns_everyone or any(KINDS[entry.kind].is_roll for entry in writer.logged):
        return []
    viewer, stops = writer.viewer, (entry for entry in writer.logged if entry.kind == AutoStopped.name)
    stopped = {entry.character_id for entry in stops if entry.data["why"] != NO_PLAYER}
    names = [
        each.name
        for each in writer.rows.all(Character)
        if (task := task_of(viewer, each)) and task.is_known_to(viewer) and not why_it_ends(task)
        if each.pk in stopped or (work_row(viewer, each).auto and not task.is_agreed())
    ]
    return [f"This turns off the automatic rolls of {and_list(names)}, until they agree again."] if names else []


def time_thrown_away(writer: Writer) -> list[str]:
    """A warning for each character whose work this edit of settings or of a sheet ends, with time set aside for it."""
    edits = writer.concerns_everyone or any(entry.kind == SheetEdited.name for entry in writer.logged)
    if not edits or any(KINDS[entry.kind].is_roll for entry in writer.logged):
        return []
    viewer, unit = writer.viewer, writer.campaign.time_unit
    return [
        f"This ends what {each.name} keeps at, and the {span(lost, unit)} set aside for it will be lost."
        for each in writer.rows.all(Character)
        # Whatever takes a character out of play gives its own warning.
        if each.state == "active" and not each.npc and (lost := work_row(viewer, each).set_aside)
        if (task := task_of(viewer, each)) and task.is_known_to(viewer) and why_it_ends(task)
    ]


def end_deleted_work(writer: Writer, work: Work) -> None:
    """End work whose text, lesson or project has just been deleted.

    The log has been rewritten to name nothing there.
    """
    character = writer.rows.one(Character, work.character_id)
    work.text_id = work.lesson_id = work.project_id = work.approach_id = None
    lost = work.set_aside
    _set_work(writer, character, Target(), {})
    writer.set(work, "set_aside", 0)
    writer.log(WorkDeleted(None, lost), character=character)


def after_roll(writer: Writer, entry: Entry) -> None:
    if KINDS[entry.kind].is_roll:
        rolled = writer.rows.some(Character, entry.everyone)
        review_work(writer, writer.rows.all(Character) if writer.concerns_everyone else rolled, entry)


AFTER_ENTRY.append(after_roll)
