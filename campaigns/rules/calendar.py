"""The world's calendar, which gives each reading of the clock a date. It changes no rule."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from campaigns.rules.sheets import tidy_name
from campaigns.rules.sizes import NOT_TEXT
from campaigns.rules.words import and_list, count

MOST_MONTHS, LONGEST_MONTH, MOST_DAYS_IN_A_UNIT, LONGEST_WORDS = 40, 400, 10_000, 60
# Our own calendar repeats itself every 400 years, which lets `datetime` serve for any year.
CYCLE_YEARS, CYCLE_DAYS = 400, 146_097
DAYS_IN = {"week": 7, "tenday": 10, "fortnight": 14, "month": 30, "year": 365}
NUMERIC = re.compile(r"(-?\d{1,15})-(\d{1,2})-(\d{1,3})", re.ASCII)


class Month(NamedTuple):
    name: str
    days: int


OUR_NAMES = "January February March April May June July August September October November December"
OUR_MONTHS = tuple(map(Month, OUR_NAMES.split(), (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)))
ORDINALS = "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth"
EVEN_MONTHS = tuple(Month(f"{ordinal}month", 30) for ordinal in ORDINALS.split())


class Date(NamedTuple):
    """Months and days count from 1. Years run on through 0 into negative numbers."""

    year: int
    month: int
    day: int

    def __str__(self) -> str:
        return f"{'-' * (self.year < 0)}{abs(self.year):04}-{self.month:02}-{self.day:02}"


@dataclass(frozen=True)
class Year:
    """The months of a year. With none of its `own`, it is ours, with leap years."""

    own: tuple[Month, ...] = ()

    @property
    def months(self) -> tuple[Month, ...]:
        return self.own or OUR_MONTHS

    @property
    def length(self) -> int:
        return sum(month.days for month in self.months)

    def in_words(self) -> str:
        if not self.own:
            return "The months are our own, with leap years."
        months = (f"{name} ({'a festival' if days == 1 else days})" for name, days in self.own)
        return f"A year has {count(self.length, 'day')}: {and_list(list(months))}."

    def days_in(self, year: int, month: int) -> int:
        is_leap_year = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
        return self.months[month - 1].days + (not self.own and month == 2 and is_leap_year)

    def check(self, date: Date) -> None:
        """Raises ValueError if there is no such date."""
        if not 1 <= date.month <= len(self.months):
            raise ValueError(f"There is no month {date.month}: a year has {len(self.months)}.")
        last = self.days_in(date.year, date.month)
        if not 1 <= date.day <= last:
            raise ValueError(f"There is no day {date.day} in {self.months[date.month - 1].name}, which has {last}.")

    def number_of(self, date: Date) -> int:
        """The days since the first day of the year 1."""
        if self.own:
            earlier = sum(month.days for month in self.own[: date.month - 1])
            return (date.year - 1) * self.length + earlier + date.day - 1
        cycles, year = divmod(date.year - 1, CYCLE_YEARS)
        return cycles * CYCLE_DAYS + datetime.date(year + 1, date.month, date.day).toordinal() - 1

    def date_of(self, number: int) -> Date:
        if not self.own:
            cycles, day = divmod(number, CYCLE_DAYS)
            ours = datetime.date.fromordinal(day + 1)
            return Date(cycles * CYCLE_YEARS + ours.year, ours.month, ours.day)
        (years, day), month = divmod(number, self.length), 0
        while day >= self.own[month].days:
            day -= self.own[month].days
            month += 1
        return Date(years + 1, month + 1, day + 1)


@dataclass(frozen=True)
class Calendar:
    """A calendar: it is `date` when the clock is at `reading`, and each unit on the clock is so many `days`."""

    year: Year
    date: Date
    reading: int = 0
    era: str = ""
    days: int = 1

    @classmethod
    def of(cls, fields: Mapping[str, Any], reading: int) -> Self:
        """From the API's fields, as of that reading. Use `read_calendar` on what has not been checked."""
        year = Year(tuple(Month(each["name"], each["days"]) for each in fields["months"] or ()))
        return cls(year, Date(*map(int, fields["date"].rsplit("-", 2))), reading, fields["era"], fields["days"])

    def fields_at(self, reading: int) -> dict[str, Any]:
        months = [month._asdict() for month in self.year.own] or None
        return {"date": str(self.date_at(reading)), "months": months, "era": self.era, "days": self.days}

    def date_at(self, reading: int) -> Date:
        return self.year.date_of(self.year.number_of(self.date) + (reading - self.reading) * self.days)

    def reading_at(self, date: Date, *, round_up: bool) -> int:
        """For a date that falls between two readings, the one before it, or with `round_up` the one after."""
        units, over = divmod(self.year.number_of(date) - self.year.number_of(self.date), self.days)
        return self.reading + units + (round_up and over > 0)

    def words_at(self, reading: int) -> str:
        """Such as "15 January 1925", "3 Thaw 1491 AR" or, for a festival, "Midwinter 1491 AR"."""
        date = self.date_at(reading)
        month = self.year.months[date.month - 1]
        day = month.name if month.days == 1 else f"{date.day} {month.name}"
        if date.year < 1 and not (self.year.own or self.era):
            return f"{day} {1 - date.year} BC"
        return f"{day} {date.year} {self.era}".rstrip()


def days_in(unit: str) -> int:
    """The days that one unit of downtime is taken to last: 7 for weeks, and 1 where there is no telling."""
    return DAYS_IN.get(unit.casefold().partition(" of ")[0].removesuffix("s"), 1)


def _words(text: str, what: str) -> str:
    if len(text) > LONGEST_WORDS or NOT_TEXT.search(text):
        raise ValueError(f"{what} is plain text of at most {LONGEST_WORDS} characters.")
    return tidy_name(text)


def checked_month(name: str, days: int) -> Month:
    """Validate a month. Raises ValueError, with a sentence that says what is wrong."""
    if not (name := _words(name, "A month's name")):
        raise ValueError("Each month needs a name.")
    if not 1 <= days <= LONGEST_MONTH:
        raise ValueError(f"A month has 1 to {LONGEST_MONTH} days, and {name} has {days:,}.")
    return Month(name, days)


def _read_month(given: object) -> Month:
    match given:
        case {"name": str(name), "days": int(days), **rest} if not rest:
            return checked_month(name, int(days))
    raise ValueError("Each month has a “name” and a whole number of “days”.")


def read_calendar(fields: Mapping[str, Any], reading: int, usual_days: int = 1) -> Calendar:
    """From the API's fields, as of that reading. Raises ValueError, with a sentence that says why."""
    months, era, days = fields.get("months"), fields.get("era") or "", fields.get("days")
    days = usual_days if days is None else days
    if months is not None and not 1 <= len(months) <= MOST_MONTHS:
        raise ValueError(f"A year has 1 to {MOST_MONTHS} months.")
    if not 1 <= days <= MOST_DAYS_IN_A_UNIT:
        raise ValueError(f"A unit of downtime is 1 to {MOST_DAYS_IN_A_UNIT:,} days.")
    if not (numbers := NUMERIC.fullmatch(fields.get("date", ""))):
        raise ValueError("Give “date” as year, month and day, such as 1925-01-15.")
    year, date = Year(tuple(map(_read_month, months or ()))), Date(*map(int, numbers.groups()))
    year.check(date)
    return Calendar(year, date, reading, _words(era, "An era"), days)
