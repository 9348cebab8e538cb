"""Fields in which a date of the campaign's calendar is typed. Their value is a reading of the clock."""

import re
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.html import escape

from campaigns.models.fields import as_validation_error
from campaigns.queries.dates import calendar_of
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.time import MOST_IN_ALL, span
from campaigns.rules.typed_dates import as_typed, read_date
from campaigns.web.pages import campaign_page
from campaigns.web.saying_back import SaysBack

READING = re.compile(r"[0-9]{1,10}")


class DateField(forms.Field):
    """For a campaign that has a calendar. A date between two readings gives the earlier, as a deadline needs.

    A bare number is a reading, since links and the odds' proposals send those.
    """

    past = round_up = False
    takes_readings = True

    def __init__(self, viewer: Viewer, name: str, **options: Any) -> None:
        calendar = calendar_of(viewer.campaign)
        assert calendar
        self.campaign, self.calendar = viewer.campaign, calendar
        url = f"{campaign_url(viewer, 'date-reading')}?{urlencode({'field': name, 'as': type(self).__name__})}"
        super().__init__(**{"widget": SaysBack(url, self.said_back), "required": False, **options})

    def prepare_value(self, value: Any) -> Any:
        return as_typed(self.calendar, int(value)) if self._is_reading(value) else value

    def _is_reading(self, value: Any) -> bool:
        return isinstance(value, int) or (self.takes_readings and bool(READING.fullmatch(str(value).strip())))

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        if self._is_reading(value):
            return int(value)
        with as_validation_error():
            date = read_date(value, self.calendar, self.campaign.today, past=self.past)
        reading = self.calendar.reading_at(date, round_up=self.round_up)
        return max(reading, 0) if self.past else reading

    def validate(self, value: int | None) -> None:
        super().validate(value)
        if value is not None and value < 0:
            raise ValidationError(f"That is before the campaign began, on {self.calendar.words_at(0)}.")
        if value is not None and value > MOST_IN_ALL:
            raise ValidationError(f"The clock goes no further than {self.calendar.words_at(MOST_IN_ALL)}.")

    def said_back(self, text: str) -> str:
        today, unit = self.campaign.today, self.campaign.time_unit
        if not text.strip():
            return f"It is now {self.calendar.words_at(today)}."
        try:
            reading = self.clean(text)
        except ValidationError as error:
            return error.messages[0]
        distance = f"{span(abs(reading - today), unit)} {'from now' if reading > today else 'ago'}"
        steps = f" Time passes in steps of {self.calendar.days:,} days." if self.calendar.days > 1 else ""
        return f"That is {self.calendar.words_at(reading)}: {'today' if reading == today else distance}.{steps}"


class LaterDateField(DateField):
    """A date to wait for. One between two readings gives the later."""

    round_up, takes_readings = True, False

    def validate(self, value: int | None) -> None:
        if value is not None and value <= self.campaign.today:
            raise ValidationError(f"Give a date after today, which is {self.calendar.words_at(self.campaign.today)}.")
        super().validate(value)


class PastDateField(DateField):
    """Without a year it is the last such date, and any date before the campaign began is its first day."""

    past = True


@campaign_page
def date_reading(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not viewer.campaign.calendar:
        return HttpResponse("This campaign has no calendar.")
    name, kind = request.GET.get("field", ""), request.GET.get("as")
    field = (LaterDateField if kind == LaterDateField.__name__ else DateField)(viewer, name)
    return HttpResponse(escape(field.said_back(request.GET.get(name, ""))))
