"""The rolls that the server makes for standing work.

Giving time only queues them. They are made afterwards, in short transactions, by the same thread or, if its server
dies, by the next background round of any server.
"""

from collections import deque
from collections.abc import Iterable
from functools import partial, singledispatch
from time import monotonic, sleep
from typing import Any

from campaigns.actions.lessons import attend
from campaigns.actions.study import study
from campaigns.actions.table import Table, open_table_as_server
from campaigns.actions.transactions import after_writing
from campaigns.actions.work import choose_work, chosen_task, trim_set_aside
from campaigns.models import AutoRolls, Campaign, Character, Entry
from campaigns.queries.characters import work_row
from campaigns.queries.log import not_voided
from campaigns.queries.skills import skill_name
from campaigns.queries.tasks import LessonTask, StudyTask
from campaigns.queries.work import Task, task_of

MOST_ROLLS = 100
# In seconds: how long one transaction goes on rolling, and the pause in which others get the lock.
BATCH_TIME, PAUSE = 0.1, 0.005


@singledispatch
def roll_task(task: Task, table: Table) -> Entry:
    raise NotImplementedError


@roll_task.register
def _(task: StudyTask, table: Table) -> Entry:
    assert task.text
    skill = skill_name(table.viewer, task.skill_id)
    return study(table, text_id=task.text.pk, character_id=task.character.pk, skill=skill)


@roll_task.register
def _(task: LessonTask, table: Table) -> Entry:
    return attend(table, lesson_id=task.lesson.pk, character_id=task.character.pk)


def _paid_up(table: Table, character: Character | None) -> Task | None:
    """Their work, if it rolls by itself and they have the time for a roll."""
    task = task_of(table.viewer, character) if character and work_row(table.viewer, character).auto else None
    return task if task and task.time_held >= task.price()[0] else None


def _roll(table: Table, task: Task, cause_id: int) -> None:
    as_player = Table(task.player, "", rolling_for=cause_id)
    roll_task(task, as_player)
    table.logged += as_player.logged


def keep_at(table: Table, *, character_id: int, auto: bool = False, **work: Any) -> Character:
    """`work` is as `chosen_task` takes it."""
    character = (task := chosen_task(table.viewer, character_id, **work)).character
    chosen = choose_work(table, task, auto=auto)
    for _ in range(MOST_ROLLS):
        if not (ready := _paid_up(table, character)) or ready.waiting():
            break
        _roll(table, ready, chosen.pk)
    return character


def will_roll(table: Table, characters: Iterable[Character]) -> list[Task]:
    """Those of these characters' automatic work for which there is time, and which may be able to go on."""
    tasks = (task for character in characters if (task := _paid_up(table, character)))
    # Someone else's rolls may finish the project that locks this one.
    return [task for task in tasks if not (waiting := task.waiting()) or waiting.code == "not_open"]


def queue_rolls(table: Table, tasks: Iterable[Task], cause: Entry) -> None:
    if added := sorted(task.character.pk for task in tasks):
        rolls = next(iter(table.rows.all(AutoRolls)), None) or AutoRolls(campaign=table.campaign)
        turns = {pk: (left, cause_id) for pk, left, cause_id in rolls.turns}
        turns |= {pk: (turns.get(pk, (0, 0))[0] + MOST_ROLLS, cause.pk) for pk in added}
        rolls.turns, rolls.passes = [[pk, *turn] for pk, turn in turns.items()], 0
        table.save(rolls, ["turns", "passes"])
        after_writing(partial(finish_rolls, table.campaign.pk))


def _roll_a_batch(table: Table) -> bool:
    """Returns whether there are more."""
    rolls, ends = next(iter(table.rows.all(AutoRolls)), None), monotonic() + BATCH_TIME
    if rolls is None:
        return False
    causes = set(not_voided(table.viewer).filter(pk__in={turn[2] for turn in rolls.turns}).values_list("pk", flat=True))
    turns, finished = deque(rolls.turns), list[list[int]]()
    while rolls.passes < len(turns):
        pk, left, cause_id = turns.popleft()
        task = _paid_up(table, table.rows.get(Character, pk)) if left and cause_id in causes else None
        waiting = task.waiting() if task else None
        if task and not waiting:
            _roll(table, task, cause_id)
            turns.append([pk, left - 1, cause_id])
            rolls.passes = 0
            if monotonic() > ends:
                break
        elif waiting and waiting.code == "not_open":
            turns.append([pk, left, cause_id])
            rolls.passes += 1
        else:
            finished.append([pk, left, cause_id])
    if more := rolls.passes < len(turns):
        AutoRolls.objects.filter(pk=rolls.pk).update(turns=list(turns), passes=rolls.passes)
    else:
        AutoRolls.objects.filter(pk=rolls.pk).delete()
        finished += turns
    for cause_id in {turn[2] for turn in finished}:
        characters = table.rows.some(Character, [pk for pk, _, each in finished if each == cause_id])
        trim_set_aside(table, characters, cause_id if cause_id in causes else None)
    return more


def finish_rolls(campaign_id: int) -> None:
    try:
        while True:
            with open_table_as_server(campaign_id) as table:
                if not _roll_a_batch(table):
                    return
            sleep(PAUSE)
    except Campaign.DoesNotExist:
        return


def campaigns_with_rolls_due() -> list[int]:
    return list(AutoRolls.objects.values_list("campaign", flat=True))
