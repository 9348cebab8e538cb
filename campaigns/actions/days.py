"""Playing through the days of an advance, from one event to the next.

The advance's entry has already moved the clock to its end, and given each character who may spend it all their time,
whatever the cap. Their `Turn` says how much of that is still to come. Only what has arrived pays for a roll, and the
cap is applied to it as it arrives. A run that passes no time, as after a grant, is the same with nothing to come.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import singledispatch

from campaigns.actions.lessons import attend
from campaigns.actions.study import study
from campaigns.actions.work import set_resting
from campaigns.actions.writer import Writer
from campaigns.entries.work import CameBack, TimeLost
from campaigns.models import AutoRolls, Character, Entry, Lesson, Work
from campaigns.models.work import Turn
from campaigns.queries.characters import work_row
from campaigns.queries.routines import Routine, routines
from campaigns.queries.skills import skill_name
from campaigns.queries.tasks import LessonTask, StudyTask
from campaigns.queries.work import Task, automatic_task, room_for
from campaigns.rules.cap import Held
from campaigns.rules.refusals import Refused


@singledispatch
def roll_task(task: Task, writer: Writer) -> Entry:
    raise NotImplementedError


@roll_task.register
def _(task: StudyTask, writer: Writer) -> Entry:
    assert task.text
    skill = skill_name(writer.viewer, task.skill_id)
    return study(writer, text_id=task.text.pk, character_id=task.character.pk, skill=skill)


@roll_task.register
def _(task: LessonTask, writer: Writer) -> Entry:
    return attend(writer, lesson_id=task.lesson.pk, character_id=task.character.pk)


@singledispatch
def run_routine(routine: Routine, writer: Writer) -> None:
    """Make today's roll for each of its characters who may."""
    raise NotImplementedError


@singledispatch
def stop_routine(routine: Routine, writer: Writer, why: str) -> None:
    """Keep it from running until a GM has seen to it."""
    raise NotImplementedError


class Stuck(Refused):
    """A refusal that only came up while rolling, such as a figure leaving its range."""

    def __init__(self, what: Task | Routine, refusal: Refused) -> None:
        super().__init__(refusal.code, refusal.detail)
        self.what = what


@contextmanager
def rolling_for(writer: Writer, what: Task | Routine, cause_id: int | None) -> Iterator[Writer]:
    """A writer for automatic rolls. Standing work has its player's rights, and a routine the server's."""
    inner = Writer(what.player if isinstance(what, Task) else writer.viewer, "", automatic=True, cause_id=cause_id)
    try:
        yield inner
    except Refused as refusal:
        raise Stuck(what, refusal) from refusal
    writer.logged += inner.logged
    writer.concerns_everyone |= inner.concerns_everyone


def roll_once(writer: Writer, task: Task) -> None:
    """Make one automatic roll at the work, and count it against the player's limit if they set one."""
    work = work_row(writer.viewer, task.character)
    if work.last_roll is not None:
        writer.add(work, "rolls_counted", 1)
    roll_task(task, writer)


@contextmanager
def clock_at(writer: Writer, day: int) -> Iterator[None]:
    """Make the rules and the log read this day on the clock, inside the block. The stored clock does not move."""
    present, writer.campaign.today = writer.campaign.today, day
    writer.viewer.forget()
    try:
        yield
    finally:
        writer.campaign.today = present
        writer.viewer.forget()


def bring_back(writer: Writer, character: Character, cause_id: int | None) -> None:
    writer.set(character, "away", False)
    writer.set(character, "away_until", None)
    # Someone who retired meanwhile may well be dead, so the table is not told that they are back.
    writer.log(CameBack(away=False), character=character, cause_id=cause_id, gm_only=character.state == "retired")


class Days:
    """One transaction's part of a run. It keeps `run` up to date, for the caller to save."""

    def __init__(self, writer: Writer, run: AutoRolls) -> None:
        self.writer, self.run, self.end = writer, run, writer.campaign.today
        # In the order in which they are next offered a roll.
        self.turns = {turn.character: turn for turn in map(Turn._make, run.turns)}
        self.turns = {each.pk: self.turns[each.pk] for each in writer.rows.some(Character, self.turns)}
        # For each character, the first day on which their next roll can be paid for. It is kept until that may change.
        self._due: dict[int, int | None] = {}
        self._returning = [each for each in writer.rows.all(Character) if each.away_until is not None]

    def play(self, most_rolls: int) -> bool:
        """Go on until about so many rolls have been made. Returns whether there may be more."""
        made, day = 0, self.run.day
        while made < most_rolls:
            with clock_at(self.writer, day):
                for character in (each for each in self._returning if each.away_until == day):
                    bring_back(self.writer, character, self.run.cause)
                while made < most_rolls and (rolls := self._take_a_turn() or self._run_routines()):
                    made += rolls
                if made < most_rolls:
                    day = self._next_day()
            if day > self.end:
                self._finish()
                return False
            if day > self.run.day:
                self.run.day, self.run.routines_run = day, day - 1
                self.turns = dict(sorted(self.turns.items()))
        self.run.turns = list(self.turns.values())
        return True

    def _next_day(self) -> int:
        """The next day on which something may happen, or else one that is past the end."""
        today, viewer = self.run.day, self.writer.viewer
        days = [self._due_day(pk) for pk in self.turns] + [each.away_until for each in self._returning]
        days += [day for routine in routines(viewer) for day in routine.days(today, self.end)[:1]]
        return min((day for day in days if day is not None and day > today), default=self.end + 1)

    def _task(self, pk: int) -> Task | None:
        character = self.writer.rows.one(Character, pk)
        return automatic_task(self.writer.viewer, character) if self.turns[pk].rolls_left else None

    def _due_day(self, pk: int) -> int | None:
        if pk not in self._due:
            task = self._task(pk)
            days = [self._day_to_pay(each, task) for each in task.payers()] if task else [None]
            self._due[pk] = None if None in days else max(day or 0 for day in days)
        return self._due[pk]

    def _day_to_pay(self, payer: Character, task: Task) -> int | None:
        """The first day on which they are here and have the time for the task's next roll, if there is one."""
        turn = self.turns.get(payer.pk) or Turn(payer.pk, 0, self.run.day, 0)
        work, cost, cap = work_row(self.writer.viewer, payer), task.price()[0], self.writer.campaign.downtime_cap
        saves_up = work.covers(task.target)
        lack = 0 if payer.npc else max(cost - (payer.downtime - turn.to_come) - work.set_aside * saves_up, 0)
        held_down = cap is not None and cost > cap and not saves_up
        return None if lack > (0 if held_down else turn.to_come) else turn.since + lack

    def _ready_task(self, pk: int) -> Task | None:
        """Their work, if it can be rolled today."""
        day = self._due_day(pk)
        task = self._task(pk) if day is not None and day <= self.run.day else None
        if task is None or not (waiting := task.waiting()):
            return task
        # Anyone's roll at a project may make it worth trying. Other waits end only as `_look_again` expects.
        if waiting.code != "no_gain":
            self._due[pk] = None
        return None

    def _take_a_turn(self) -> int:
        """Make the roll of the first in line who can make one today. Returns how many were made."""
        task = next(filter(None, map(self._ready_task, self.turns)), None)
        if task is None:
            return 0
        with rolling_for(self.writer, task, self.run.cause) as writer:
            for payer in task.payers():
                self._let_time_arrive(writer, payer, rolling=work_row(writer.viewer, payer).covers(task.target))
            roll_once(writer, task)
        pk, line = task.character.pk, list(self.turns)
        self.turns[pk] = self.turns[pk]._replace(rolls_left=self.turns[pk].rolls_left - 1)
        after = line.index(pk) + 1
        self.turns = {each: self.turns[each] for each in (*line[after:], *line[:after])}
        self._look_again(writer)
        return 1

    def _run_routines(self) -> int:
        """Run all that fall due today, once its other rolls have been made. Returns how many rolls that may be."""
        today, rolls = self.run.day, 0
        if self.run.routines_run >= today:
            return 0
        self.run.routines_run = today
        for routine in routines(self.writer.viewer):
            if routine.days(today - 1, today):
                with rolling_for(self.writer, routine, self.run.cause) as writer:
                    run_routine(routine, writer)
                self._look_again(writer)
                rolls += len(routine.characters)
        return rolls

    def _look_again(self, writer: Writer) -> None:
        """Clear the cached due days of the characters in these rolls, and of their students."""
        touched = {pk for entry in writer.logged for pk in entry.everyone}
        for character in writer.rows.some(Character, self._due):
            if writer.concerns_everyone or character.pk in touched or self._teacher_of(character) in touched:
                del self._due[character.pk]

    def _teacher_of(self, character: Character) -> int | None:
        work = next(iter(self.writer.rows.under(character, Work)), None)
        return self.writer.rows.one(Lesson, work.lesson_id).teacher_id if work and work.lesson_id else None

    def _let_time_arrive(self, writer: Writer, character: Character, *, rolling: bool = False) -> None:
        """Apply the cap to the time that has come since they last rolled.

        A loss gets an entry of its own. Time that is only set aside, just before `rolling` at that work, shares
        the roll's.
        """
        turn = self.turns.get(character.pk)
        if not turn or not (arrived := min(writer.campaign.today - turn.since, turn.to_come)):
            return
        self.turns[character.pk] = turn._replace(since=turn.since + arrived, to_come=turn.to_come - arrived)
        work, room = work_row(writer.viewer, character), room_for(writer.viewer, character)
        before = Held(character.downtime - turn.to_come, work.set_aside)
        held = before.after(arrived, writer.campaign.downtime_cap, room)
        # Work that can go on straight away spends all that was set aside for it, even at a lower cost.
        held = held if rolling and arrived == 1 else held.trimmed(room)
        lost = sum(before) + arrived - sum(held)
        if held == Held(before.balance + arrived, before.set_aside):
            return
        writer.add(character, "downtime", held.balance - before.balance - arrived)
        writer.set(work, "set_aside", held.set_aside)
        if lost or not rolling:
            writer.log(TimeLost(lost), character=character, cause_id=self.run.cause)

    def _finish(self) -> None:
        for character in self.writer.rows.some(Character, self.turns):
            self._let_time_arrive(self.writer, character)
            if not self.turns[character.pk].rolls_left:
                set_resting(self.writer, character, resting=True)
