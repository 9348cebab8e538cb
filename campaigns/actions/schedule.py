"""Letting the clock run in real time.

A tick moves `next_tick` on in the transaction that advances the clock, under the campaign's lock. That alone makes it
happen once, however many servers try, and voiding its entry does not move `next_tick` back.
"""

from dataclasses import replace
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from campaigns.actions.auto_rolls import IN_HAND, roll_a_batch
from campaigns.actions.input import Values, assign
from campaigns.actions.time import TooManyRolls, advance_clock
from campaigns.actions.writer import Writer, open_server_writer
from campaigns.models import AutoRolls, Campaign
from campaigns.queries.schedule import SETTINGS, schedule_of

# Older ticks are dropped, which bounds the work of catching up.
LONGEST_ABSENCE = timedelta(days=366)


def update_schedule(writer: Writer, *, values: Values) -> None:
    """Change the clock's timetable. `values` may also hold `running`. A first timetable runs unless told not to."""
    writer.viewer.require_gm()
    # What has already fallen due belongs to the old timetable.
    while _tick(clock := Writer(replace(writer.viewer, member=None), "")):
        clock.close()
    campaign, schedule, values = writer.campaign, schedule_of(writer.viewer), dict(values)
    running = values.pop("running", campaign.next_tick is not None or schedule.pk is None)
    before = schedule.timetable
    assign(schedule, values, SETTINGS)
    schedule.weekdays, schedule.failure = sorted(set(schedule.weekdays)), ""
    writer.save(schedule, [*SETTINGS, "failure"])
    if not running:
        campaign.next_tick = None
    elif campaign.next_tick is None or schedule.timetable != before:
        campaign.next_tick = schedule.timetable.first(timezone.now(), schedule.last_tick)
    writer.save(campaign, ["next_tick"])


def play_on(campaign_id: int) -> bool:
    """One short step: a batch of the rolls that are due, or else a tick. Returns whether there may be another.

    If the rules refuse a tick, it stops the clock, and keeps the reason.
    """
    if campaign_id in IN_HAND:
        return False
    if AutoRolls.objects.filter(campaign=campaign_id).exists():
        roll_a_batch(campaign_id)
        return True
    try:
        with open_server_writer(campaign_id) as writer:
            writer.waits_for_rolls = False
            return bool(writer.rows.all(AutoRolls)) or _tick(writer)
    except Campaign.DoesNotExist:
        return False
    except (ValidationError, TooManyRolls) as error:
        with open_server_writer(campaign_id) as writer:
            schedule = schedule_of(writer.viewer)
            why = error.detail if isinstance(error, TooManyRolls) else error.messages[0]
            schedule.failure, writer.campaign.next_tick = why, None
            writer.save(schedule, ["failure"])
            writer.save(writer.campaign, ["next_tick"])
        return False


def _tick(writer: Writer) -> bool:
    """Make the next tick if it is due, and return whether it was."""
    campaign, now = writer.campaign, timezone.now()
    if campaign.next_tick is None or campaign.next_tick > now:
        return False
    schedule = schedule_of(writer.viewer)
    tick = max(campaign.next_tick, schedule.timetable.after(now - LONGEST_ABSENCE))
    advance_clock(writer, amount=schedule.amount)
    # Not simply the one after: a change in the zone's own rules may have moved this tick since it was set.
    schedule.last_tick, campaign.next_tick = tick, schedule.timetable.first(tick, last_tick=tick)
    writer.save(schedule, ["last_tick"])
    writer.save(campaign, ["next_tick"])
    return True
