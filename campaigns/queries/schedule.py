"""The real-time clock's timetable, which every member may know."""

from datetime import datetime, time, timedelta
from typing import Annotated, NotRequired, TypedDict

from django.utils import timezone

from campaigns.models import AutoRolls, Campaign, Schedule
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.rules.ticks import WEEKDAYS
from campaigns.rules.time import span
from campaigns.rules.words import and_list
from campaigns.rules.zones import zone_in_words

MOST_WEEKS_AHEAD = 520
SETTINGS = ("amount", "weekdays", "time", "zone")


class ScheduleInfo(TypedDict):
    running: bool
    amount: int
    weekdays: list[int]
    time: str
    zone: str
    summary: str
    next_tick: datetime | None
    failure: NotRequired[Annotated[str, "For GMs: why the server stopped the clock, if it did."]]
    saved: PageOnly[bool]


def schedule_of(viewer: Viewer) -> Schedule:
    """The campaign's schedule, or an unsaved default if it has never had one."""
    usual = Schedule(campaign=viewer.campaign, amount=7, weekdays=[0], time=time(18), zone="UTC")
    return next(iter(viewer.rows.all(Schedule)), usual)


def schedule_info(viewer: Viewer) -> ScheduleInfo:
    schedule, campaign = schedule_of(viewer), viewer.campaign
    daily = len(schedule.weekdays) == len(WEEKDAYS)
    days = "day" if daily else and_list([WEEKDAYS[day] for day in schedule.weekdays])
    at = f"{schedule.time:%H:%M}"
    zone = zone_in_words(schedule.zone)
    info: ScheduleInfo = {
        "amount": schedule.amount,
        "weekdays": schedule.weekdays,
        "zone": schedule.zone,
        "time": at,
        "summary": f"{span(schedule.amount, campaign.time_unit)} every {days} at {at}, {zone} time",
        "saved": schedule.pk is not None,
        "running": campaign.next_tick is not None,
        "next_tick": campaign.next_tick,
    }
    return {**info, "failure": schedule.failure} if viewer.is_gm else info


def when_time_comes(viewer: Viewer, amount: int) -> datetime | None:
    """The tick by which the real-time clock will have given this much, if it runs and that is not too far off."""
    tick = viewer.campaign.next_tick
    if tick is None:
        return None
    schedule = schedule_of(viewer)
    weeks, ticks = divmod((amount - 1) // schedule.amount, len(schedule.weekdays))
    if weeks > MOST_WEEKS_AHEAD:
        return None
    # From half a day before, so that daylight saving cannot skip or repeat a tick.
    tick = schedule.timetable.after(tick + timedelta(weeks=weeks, hours=-12))
    for _ in range(ticks):
        tick = schedule.timetable.after(tick)
    return tick


def campaigns_due() -> list[int]:
    """For the server: the campaigns whose next tick has come, or that have automatic rolls to make."""
    ticking = Campaign.objects.filter(next_tick__lte=timezone.now()).values_list("pk", flat=True)
    # One that is still being imported has a version below 0.
    rolling = AutoRolls.objects.filter(campaign__version__gte=0).values_list("campaign", flat=True)
    return sorted(ticking.union(rolling))
