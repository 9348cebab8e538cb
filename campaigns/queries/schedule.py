"""The real-time clock's timetable, which every member may know."""

from datetime import time

from django.utils import timezone

from campaigns.models import Campaign, Schedule
from campaigns.queries.kinds import and_list
from campaigns.queries.viewer import View, Viewer, pick
from campaigns.rules.ticks import WEEKDAYS
from campaigns.rules.time import span

SETTINGS = ("amount", "weekdays", "time", "zone")


def schedule_of(viewer: Viewer) -> Schedule:
    """A campaign that has never had one gets the usual one, unsaved."""
    usual = Schedule(campaign=viewer.campaign, amount=7, weekdays=[0], time=time(18), zone="UTC")
    return next(iter(viewer.rows.all(Schedule)), usual)


def schedule_view(viewer: Viewer) -> View:
    schedule, campaign = schedule_of(viewer), viewer.campaign
    daily = len(schedule.weekdays) == len(WEEKDAYS)
    days = "day" if daily else and_list([WEEKDAYS[day] for day in schedule.weekdays])
    at = f"{schedule.time:%H:%M}"
    return {
        **pick(schedule, SETTINGS),
        "time": at,
        "summary": f"{span(schedule.amount, campaign.time_unit)} every {days} at {at}, {schedule.zone} time",
        "saved": schedule.pk is not None,
        "running": campaign.next_tick is not None,
        "next_tick": campaign.next_tick,
        **({"failure": schedule.failure} if viewer.is_gm else {}),
    }


def campaigns_due() -> list[int]:
    """For the server: the campaigns whose next tick has come."""
    return list(Campaign.objects.filter(next_tick__lte=timezone.now()).values_list("pk", flat=True))
