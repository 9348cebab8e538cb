"""Choosing the world's calendar."""

from typing import Any

from django import forms

from campaigns.actions.campaign import update_campaign
from campaigns.actions.writer import Writer
from campaigns.models.fields import as_validation_error
from campaigns.queries.dates import calendar_info, calendar_of
from campaigns.rules.calendar import EVEN_MONTHS, MOST_DAYS_IN_A_UNIT, Calendar, Year, days_in
from campaigns.rules.time import span
from campaigns.rules.typed_dates import LONGEST_DATE, as_typed, read_whole_date
from campaigns.rules.typed_months import as_lines, read_months
from campaigns.web import inputs
from campaigns.web.conditions import Condition
from campaigns.web.forms import ActionForm, Done

CHOICES = [
    ("none", "None"),
    ("ours", "Our own, with its leap years"),
    ("even", "Twelve months of thirty days"),
    ("pasted", "The months of your world"),
]
YEARS = {"ours": Year(), "even": Year(EVEN_MONTHS)}
ANY_CALENDAR = Condition("kind", ["ours", "even", "pasted"])


class CalendarForm(ActionForm):
    title = "The world's calendar"
    gm_only = expects_warnings = True
    nav = back_to = "settings"
    changed = "The date has changed since you looked, so nothing was saved. Check today's date, and try again."
    only_when = {"months": Condition("kind", ["pasted"]), "date": ANY_CALENDAR, "days": ANY_CALENDAR}
    aliases = {"calendar": "date"}

    kind = forms.ChoiceField(label="Calendar", choices=CHOICES, widget=forms.RadioSelect)
    months = inputs.Prose(
        "Months",
        "Type or paste one to a line, with its days, such as “Thaw 30”. A month of one day is a festival.",
        rows=6,
    )
    date = inputs.line(
        "Today's date in the world",
        LONGEST_DATE,
        "Day, month and year, such as “15 January 1925”. Words after the year are its era: “3 Thaw 1491 AR”.",
        required=False,
    )
    days = inputs.number("Days", "The date moves by whole days.", min_value=1, max_value=MOST_DAYS_IN_A_UNIT)

    def prepare(self, **ids: Any) -> None:
        campaign = self.viewer.campaign
        self.initial = {"kind": "none", "days": days_in(campaign.time_unit)}
        if calendar := calendar_of(campaign):
            self.initial = {
                "kind": next((name for name, year in YEARS.items() if year == calendar.year), "pasted"),
                "months": as_lines(calendar.year.own),
                "date": as_typed(calendar, campaign.today),
                "days": calendar.days,
            }
        self.fields["days"].label = f"Days in {span(1, campaign.time_unit)}"
        if campaign.time_unit.casefold() == "days" and self.initial["days"] == 1:
            del self.fields["days"]

    def terms(self) -> object:
        return self.viewer.campaign.today, calendar_info(self.viewer.campaign)

    def before_showing(self) -> None:
        self.button = "Save" if self.warnings else "Continue"

    def _chosen(self, data: dict[str, Any]) -> Calendar:
        with as_validation_error("months"):
            year = YEARS.get(data["kind"]) or Year(read_months(data["months"]))
        with as_validation_error("date"):
            date, era = read_whole_date(data["date"], year)
        return Calendar(year, date, self.viewer.campaign.today, era, data.get("days", 1))

    def _said_back(self, calendar: Calendar) -> list[str]:
        today, one = calendar.reading, span(1, self.viewer.campaign.time_unit)
        dates = f"Today is {calendar.words_at(today)}. After {one} it will be {calendar.words_at(today + 1)}."
        began = f"The log is dated to match, from {calendar.words_at(0)}. Nobody gains or loses any time."
        return [dates, calendar.year.in_words(), *([began] if today else [])]

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        if data["kind"] == "none":
            if writer.campaign.calendar:
                writer.warnings.append("The calendar is removed, with its months. The clock and the log stay.")
            update_campaign(writer, values={"calendar": None})
            return Done("Time is counted, with no dates.")
        calendar = self._chosen(data)
        update_campaign(writer, values={"calendar": calendar.fields_at(calendar.reading)})
        writer.warnings += self._said_back(calendar)
        return Done(f"Today is {calendar.words_at(calendar.reading)}.")
