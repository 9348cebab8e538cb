"""Readings of a campaign's clock, in the words of its calendar."""

from typing import Annotated, TypedDict, cast

from campaigns.models import Campaign
from campaigns.rules.calendar import Calendar
from campaigns.rules.time import date_in


class MonthInfo(TypedDict):
    name: str
    days: int


class CalendarInfo(TypedDict):
    date: Annotated[str, "Today, as year-month-day."]
    months: Annotated[list[MonthInfo] | None, "Null for our own calendar."]
    era: str
    days: Annotated[int, "The days in one unit of downtime."]


def calendar_of(campaign: Campaign) -> Calendar | None:
    return Calendar.of(campaign.calendar, campaign.calendar["reading"]) if campaign.calendar else None


def calendar_info(campaign: Campaign) -> CalendarInfo | None:
    calendar = calendar_of(campaign)
    return cast(CalendarInfo, calendar.fields_at(campaign.today)) if calendar else None


def date_at(campaign: Campaign, reading: int) -> str | None:
    """Such as "15 January 1925", or None without a calendar."""
    calendar = calendar_of(campaign)
    return calendar.words_at(reading) if calendar else None


def when(campaign: Campaign, reading: int) -> str:
    """The date, or without a calendar such as "day 118"."""
    return date_at(campaign, reading) or date_in(reading, campaign.time_unit)
