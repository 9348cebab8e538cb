"""The timetable by which a campaign's clock runs in real time."""

from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models.campaign import Campaign
from campaigns.models.fields import within
from campaigns.rules.ticks import Timetable
from campaigns.rules.time import MOST_AT_ONCE
from campaigns.rules.zones import zone_names


def known_zone(name: str) -> None:
    if name not in zone_names():
        raise ValidationError("Give a time zone by its name in the tz database, such as Europe/Berlin.")


def some_weekdays(days: object) -> None:
    if not (isinstance(days, list) and days and all(type(day) is int and 0 <= day <= 6 for day in days)):
        raise ValidationError("Choose at least one day, from 0 for Monday to 6 for Sunday.")


class Schedule(models.Model):
    """The clock's timetable. It runs while its campaign has a `next_tick`. Stopping keeps the row, for `last_tick`."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="schedule")
    amount = models.IntegerField(validators=within(1, MOST_AT_ONCE))
    weekdays = models.JSONField(validators=[some_weekdays])
    time = models.TimeField()
    zone = models.CharField(max_length=64, validators=[known_zone])
    # When the last tick was due, however late it ran.
    last_tick = models.DateTimeField(null=True, blank=True)
    # Why the server stopped it.
    failure = models.CharField(max_length=200, blank=True)

    @property
    def timetable(self) -> Timetable:
        return Timetable(frozenset(self.weekdays), self.time, ZoneInfo(self.zone))
