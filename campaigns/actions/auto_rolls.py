"""The rolls that the server makes for standing work.

Giving time only queues them. They are made afterwards, in short transactions, by the same request or else by the
background round of any server. No more time is given until they are made, so two advances never run together.
"""

from collections import deque
from collections.abc import Iterable
from functools import partial, singledispatch
from time import sleep
from typing import Any

from campaigns.actions.lessons import attend
from campaigns.actions.study import study
from campaigns.actions.transactions import after_writing
from campaigns.actions.work import choose_work, chosen_task, review_work, stop_auto, trim_set_aside
from campaigns.actions.writer import Writer, open_server_writer
from campaigns.models import AutoRolls, Campaign, Character, Entry
from campaigns.models.work import MOST_ROLLS
from campaigns.queries.characters import work_row
from campaigns.queries.log import not_voided
from campaigns.queries.skills import skill_name
from campaigns.queries.tasks import LessonTask, StudyTask
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import Task, task_of
from campaigns.rules.refusals import Refused

# The rolls of one transaction, which take about a tenth of a second, and the pause in which other processes can write.
BATCH_ROLLS, PAUSE = 50, 0.005
# The campaigns whose rolls a request in this process is making. A second thread would only slow it.
IN_HAND: list[int] = []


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


def _paid_up(writer: Writer, character: Character | None) -> Task | None:
    """Their work, if it rolls by itself at the price agreed, and they have the time for a roll."""
    task = task_of(writer.viewer, character) if character and work_row(writer.viewer, character).auto else None
    return task if task and task.has_its_time() and task.is_agreed() else None


class _Stuck(Refused):
    """A refusal that only rolling could find, such as a figure leaving its range."""

    def __init__(self, character: Character, refusal: Refused) -> None:
        super().__init__(refusal.code, refusal.detail)
        self.character_id = character.pk


def _roll(writer: Writer, task: Task, cause_id: int) -> None:
    as_player = Writer(task.player, "", rolling_for=cause_id)
    try:
        roll_task(task, as_player)
    except Refused as refusal:
        raise _Stuck(task.character, refusal) from refusal
    writer.logged += as_player.logged


def keep_at(writer: Writer, *, character_id: int, auto: bool = False, **work: Any) -> Character:
    """`work` is as `chosen_task` takes it."""
    character = (task := chosen_task(writer.viewer, character_id, **work)).character
    chosen = choose_work(writer, task, auto=auto)
    for _ in range(MOST_ROLLS):
        if not (ready := _paid_up(writer, character)) or ready.waiting():
            break
        _roll(writer, ready, chosen.pk)
    return character


def will_roll(writer: Writer, characters: Iterable[Character]) -> list[Task]:
    """Those of these characters' automatic work for which there is time, and which may be able to go on."""
    tasks = (task for character in characters if (task := _paid_up(writer, character)))
    # Someone else's rolls may finish the project that locks this one.
    return [task for task in tasks if not (waiting := task.waiting()) or waiting.code == "not_open"]


def queue_rolls(writer: Writer, tasks: Iterable[Task], cause: Entry) -> None:
    if turns := sorted([task.character.pk, MOST_ROLLS, cause.pk] for task in tasks):
        writer.save(AutoRolls(campaign=writer.campaign, turns=turns))
        if writer.waits_for_rolls:
            after_writing(partial(finish_rolls, writer.campaign.pk))


def catch_up_on_rolls(viewer: Viewer) -> None:
    """Make the rolls that are still queued, in batches. A request that gives time calls this before it locks."""
    if viewer.is_gm and viewer.rows.all(AutoRolls):
        finish_rolls(viewer.campaign.pk)


def finish_earlier_rolls(writer: Writer) -> None:
    """Make any rolls that were queued since `catch_up_on_rolls`, in this transaction, before more time is given.

    Otherwise the rolls of two advances would share one pace, and rest on one of them.
    """
    while _take_turns(writer):
        pass


def _take_turns(writer: Writer) -> bool:
    """Make one batch of the queued rolls. Returns whether there are more."""
    rolls = next(iter(writer.rows.all(AutoRolls)), None)
    if rolls is None:
        return False
    causes = not_voided(writer.viewer).only("pk").in_bulk({turn[2] for turn in rolls.turns})
    turns, finished, made = deque(rolls.turns), list[list[int]](), 0
    while rolls.passes < len(turns) and made < BATCH_ROLLS:
        pk, left, cause_id = turns.popleft()
        task = _paid_up(writer, writer.rows.get(Character, pk)) if left and cause_id in causes else None
        waiting = task.waiting() if task else None
        if task and not waiting:
            _roll(writer, task, cause_id)
            turns.append([pk, left - 1, cause_id])
            rolls.passes, made = 0, made + 1
        elif waiting and waiting.code == "not_open":
            turns.append([pk, left, cause_id])
            rolls.passes += 1
        else:
            finished.append([pk, left, cause_id])
    rolls.turns = list(turns)
    if more := rolls.passes < len(turns):
        rolls.save()
    else:
        writer.rows.drop(rolls)
        rolls.delete()
        finished += turns
    for cause_id in {turn[2] for turn in finished}:
        characters = writer.rows.some(Character, [pk for pk, _, each in finished if each == cause_id])
        review_work(writer, characters, causes.get(cause_id))
        trim_set_aside(writer, characters, cause_id if cause_id in causes else None)
    return more


def roll_a_batch(campaign_id: int) -> bool:
    """Returns whether there are more."""
    sleep(PAUSE)
    try:
        with open_server_writer(campaign_id) as writer:
            more = _take_turns(writer)
    except Campaign.DoesNotExist:
        return False
    except _Stuck as stuck:
        with open_server_writer(campaign_id) as writer:
            stop_auto(writer, writer.rows.some(Character, [stuck.character_id]), stuck.detail)
        return True
    return more


def finish_rolls(campaign_id: int) -> None:
    IN_HAND.append(campaign_id)
    try:
        while roll_a_batch(campaign_id):
            pass
    finally:
        IN_HAND.remove(campaign_id)
