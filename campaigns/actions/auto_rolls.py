"""The rolls that the server makes: what sets them off, and the batches in which they are made.

An action only queues them, as a run. They are made afterwards, in short transactions, by the same request or else by
the background round of any server. No more time is given until they are made, so two runs never overlap.
"""

from collections.abc import Iterable
from functools import partial
from time import sleep
from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.days import Days, Stuck, roll_once, rolling_for, stop_routine
from campaigns.actions.input import require_within
from campaigns.actions.transactions import after_writing
from campaigns.actions.work import choose_work, chosen_task, review_work, set_resting, stop_auto
from campaigns.actions.writer import AFTER_ACTION, Writer, open_server_writer
from campaigns.entries.undo import Voided
from campaigns.models import AutoRolls, Campaign, Character, Entry
from campaigns.models.work import MOST_IN_A_RUN, MOST_ROLLS, MOST_TIMES, Turn
from campaigns.queries.characters import work_row
from campaigns.queries.kinds import KINDS
from campaigns.queries.routines import Routine
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import ready_task

# The rolls of one transaction, which take about a tenth of a second, and the pause in which other processes can write.
BATCH_ROLLS, PAUSE = 50, 0.005
# The campaigns whose rolls a request in this process is making. A second thread would only slow it.
IN_HAND: list[int] = []
# The settings that decide how much time a roll takes.
COSTS = {"cost", "study_cost", "par_skill"}


def keep_at(
    writer: Writer, *, character_id: int, auto: bool = False, times: int | None = None, **work: Any
) -> Character:
    """Choose a character's work, named as `chosen_task` takes it, and make the automatic rolls that it has time for."""
    character = (task := chosen_task(writer.viewer, character_id, **work)).character
    if times is not None:
        require_within("times", times, 1, MOST_TIMES)
        if not auto:
            raise ValidationError({"times": "This limits automatic rolls, so it needs `auto`."})
    auto = auto and task.makes_rolls
    chosen = choose_work(writer, task, auto=auto, times=times if auto else None)
    # While a run is under way, some of their time may be still to come. Its end sets these rolls off.
    rolls = 0 if not auto or writer.rows.all(AutoRolls) else MOST_ROLLS
    made = 0
    while made < rolls and (ready := ready_task(writer.viewer, character)):
        with rolling_for(writer, ready, chosen.pk) as automatic:
            roll_once(automatic, ready)
        made += 1
    set_resting(writer, character, resting=made == MOST_ROLLS)
    return character


def queue_run(writer: Writer, turns: Iterable[Turn], cause: Entry | None, *, day: int, routines_run: int) -> None:
    """Start a run on `day`. Routines fall due in it only after the reading `routines_run`."""
    cause_id = cause.pk if cause else None
    writer.save(
        AutoRolls(campaign=writer.campaign, cause=cause_id, day=day, routines_run=routines_run, turns=list(turns))
    )
    if writer.waits_for_rolls:
        after_writing(partial(finish_rolls, writer.campaign.pk))


def set_off(writer: Writer, characters: Iterable[Character], cause: Entry | None) -> None:
    """Queue the automatic rolls that these characters can now make, and any that those lead to.

    Call it after an action. Rolls that an undo or a lower cost has just brought within reach wait for more time, so
    that a slip can be put right before anything is spent.
    """
    ready, undoing = [], any(entry.kind == Voided.name for entry in writer.logged)
    for character in characters:
        if not (task := ready_task(writer.viewer, character)):
            set_resting(writer, character, resting=False)
        elif undoing or (writer.settings_changed & COSTS and task.time_held < task.agreed_cost()):
            set_resting(writer, character, resting=True)
        elif not work_row(writer.viewer, character).resting:
            ready.append(character)
    if ready and not writer.rows.all(AutoRolls):
        today, works = writer.campaign.today, (work_row(writer.viewer, each) for each in writer.rows.all(Character))
        turns = [Turn(work.character_id, MOST_IN_A_RUN, today, 0) for work in works if work.auto and not work.resting]
        queue_run(writer, turns, cause, day=today, routines_run=today)
        writer.set_off = [each.name for each in ready]


def after_action(writer: Writer) -> None:
    """A hook that reviews standing work and queues its rolls. Anything but a roll may have changed anyone's work."""
    deeds = [entry for entry in writer.logged if not KINDS[entry.kind].follows]
    cause = deeds[-1] if deeds and KINDS[deeds[-1].kind].voidable else None
    if writer.concerns_everyone or not all(KINDS[entry.kind].is_roll for entry in deeds):
        review_work(writer, characters := writer.rows.all(Character), cause)
    else:
        characters = writer.rows.some(Character, {pk for each in deeds if not each.auto for pk in each.everyone})
    set_off(writer, characters, cause)


def catch_up_on_rolls(viewer: Viewer) -> None:
    """Make the rolls that are still queued, in batches. A request that gives time calls this before it locks."""
    if viewer.is_gm and viewer.rows.all(AutoRolls):
        finish_rolls(viewer.campaign.pk)


def finish_earlier_rolls(writer: Writer) -> None:
    """Make any rolls that were queued since `catch_up_on_rolls`, in this transaction, before more time is given."""
    while _play_a_batch(writer):
        pass


def _play_a_batch(writer: Writer) -> bool:
    """Make one batch of the queued rolls. Returns whether there are more."""
    run = next(iter(writer.rows.all(AutoRolls)), None)
    if run is None:
        return False
    cause = Entry.objects.filter(pk=run.cause or 0, campaign=writer.campaign).only("voided_by").first()
    run.cause = cause.pk if cause else None
    if not (cause and cause.voided_by_id) and Days(writer, run).play(BATCH_ROLLS):
        run.save()
        return True
    writer.rows.drop(run)
    run.delete()
    # Anyone's wait may have ended while it ran.
    writer.concerns_everyone = True
    return False


def roll_a_batch(campaign_id: int) -> bool:
    """Make one batch in a transaction of its own. Returns whether there are more."""
    sleep(PAUSE)
    try:
        with open_server_writer(campaign_id) as writer:
            writer.waits_for_rolls = False
            _play_a_batch(writer)
    except Campaign.DoesNotExist:
        return False
    except Stuck as stuck:
        with open_server_writer(campaign_id) as writer:
            writer.waits_for_rolls = False
            if isinstance(stuck.what, Routine):
                stop_routine(stuck.what, writer, stuck.detail)
            else:
                stop_auto(writer, writer.rows.some(Character, [stuck.what.character.pk]), stuck.detail)
    return AutoRolls.objects.filter(campaign=campaign_id).exists()


def finish_rolls(campaign_id: int) -> None:
    IN_HAND.append(campaign_id)
    try:
        while roll_a_batch(campaign_id):
            pass
    finally:
        IN_HAND.remove(campaign_id)


AFTER_ACTION.append(after_action)
