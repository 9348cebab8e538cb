"""The clock that runs in real time."""

from rest_framework import serializers

from campaigns.actions.schedule import update_schedule
from campaigns.actions.writer import Writer
from campaigns.queries.schedule import ScheduleInfo, schedule_info
from campaigns.rules.time import MOST_AT_ONCE
from campaigns.web import fields
from campaigns.web.endpoints import Data, Shows, Updates


class ScheduleSerializer(serializers.Serializer):
    running = serializers.BooleanField(help_text="The first PATCH starts the clock, unless this is false.")
    amount = fields.between(1, MOST_AT_ONCE, help_text="How far each tick advances it.")
    weekdays = serializers.ListField(child=fields.between(0, 6), min_length=1, max_length=7, help_text="0 is Monday.")
    time = serializers.RegexField(
        r"^([01][0-9]|2[0-3]):[0-5][0-9]$", error_messages={"invalid": "Give a time from 00:00 to 23:59."}
    )
    zone = serializers.CharField(max_length=64, help_text="A name in the tz database, such as Europe/Berlin.")


class OneSchedule(Shows, Updates):
    """The timetable by which the clock advances in real time. Until one is set, this shows the defaults."""

    sends, replies = ScheduleSerializer, ScheduleInfo
    show = staticmethod(schedule_info)
    gms_write = True

    def perform(self, writer: Writer, data: Data) -> ScheduleInfo:
        update_schedule(writer, values=data)
        return schedule_info(writer.viewer)
