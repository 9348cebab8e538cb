"""Dates as people type them: "15 January 1925", "Jan 15th", "Midwinter 1491 DR", "1925-01-15"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from campaigns.rules.calendar import Calendar, Date, Year
from campaigns.rules.sheets import tidy_name

LONGEST_DATE = 200
SHORTEST_ABBREVIATION = 3
# The longest wait for a 29 February, in years.
LEAP_GAP = 8

_DAY = r"(?:the )?(?P<day>[0-9]{1,3})(?![0-9])(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15}))(?![0-9])"
_ERA = r"(?:,? ?(?P<era>[^\W\d].*|(?<= )\S.*))?"
_REST = rf"(?:,? (?:year |AD )?{_YEAR}{_ERA})?"
# A year of one or two digits could be a day, written first.
NUMERIC = re.compile(rf"(?P<year>-?[0-9]{{3,15}})[-/.](?P<month>[0-9]{{1,2}})[-/.](?P<day>[0-9]{{1,3}}){_ERA}")
WEEKDAY = re.compile(r"^(?:mon|tues|wednes|thurs|fri|satur|sun)day,? ", re.IGNORECASE)


class TypedDate(NamedTuple):
    year: int | None
    month: int
    day: int
    era: str


def _plain(text: str) -> str:
    return tidy_name(text).replace("−", "-").replace("’", "'")


def _matches(text: str, year: Year, *, abbreviated: bool) -> Iterator[tuple[int, re.Match[str]]]:
    """Each month whose name the text has, with the day and the year around it."""
    for number, month in enumerate(year.months, start=1):
        whole = _plain(month.name)
        lengths = range(SHORTEST_ABBREVIATION, len(whole)) if abbreviated else [len(whole)]
        names = [re.escape(whole[:length]) for length in lengths if whole[:length].lower() in text.lower()]
        if not names:
            continue
        name = rf"(?:{'|'.join(names)})\.?"
        shapes = [name] * (month.days == 1) + [rf"{_DAY} ?(?:day )?(?:of )?{name}", rf"{name} {_DAY}"]
        if match := next(filter(None, (re.fullmatch(shape + _REST, text, re.IGNORECASE) for shape in shapes)), None):
            yield number, match


def _find(text: str, year: Year, example_year: int) -> tuple[int, re.Match[str]]:
    if match := NUMERIC.fullmatch(text):
        return int(match["month"]), match
    found = list(_matches(text, year, abbreviated=False)) or list(_matches(text, year, abbreviated=True))
    if not found:
        month = max(year.months[:3], key=lambda each: each.days > 1)
        example = f"{min(month.days, 15)} {month.name}" if month.days > 1 else month.name
        advice = f"Write it like “{example} {example_year}”, with one of the year's months."
        raise ValueError(f"That was not read as a date. {advice}")
    # In "3 Thaw 2 1491", a month called Thaw 2 is a better reading than Thaw with an era of 1491.
    fewest = min(len(match["era"] or "") for _, match in found)
    best = [(number, match) for number, match in found if len(match["era"] or "") == fewest]
    if best[1:]:
        raise ValueError("That fits more than one month. Write its name in full, or numbers: year-month-day.")
    return best[0]


def _read(text: str, year: Year, example_year: int = 1925) -> TypedDate:
    text = _plain(text[:LONGEST_DATE])
    month, match = _find(text if year.own else WEEKDAY.sub("", text), year, example_year)
    number, era = int(match["year"].replace(",", "")) if match["year"] else None, match["era"] or ""
    if number and not year.own and _letters(era) in ("bc", "bce"):
        number, era = 1 - number, ""
    return TypedDate(number, month, int(match.groupdict().get("day") or 1), era)


def _letters(era: str) -> str:
    return re.sub(r"\W", "", era).casefold()


def read_whole_date(text: str, year: Year) -> tuple[Date, str]:
    """The date, and the words after its year. Raises ValueError, with a sentence that says why."""
    typed = _read(text, year)
    if typed.year is None:
        raise ValueError("Add the year.")
    year.check(date := Date(typed.year, typed.month, typed.day))
    return date, typed.era


def read_date(text: str, calendar: Calendar, today: int, *, past: bool = False) -> Date:
    """Parse a typed date. Without a year it is the next such date from the reading `today` on, or with `past` the last.

    Raises ValueError, with a sentence that says what is wrong.
    """
    year, now = calendar.year, calendar.date_at(today)
    typed = _read(text, year, now.year)
    if _letters(typed.era) not in ("", _letters(calendar.era), *(() if year.own else ("ad", "ce"))):
        raise ValueError(f"“{typed.era}” was not understood. End with the year.")
    date = Date(now.year if typed.year is None else typed.year, typed.month, typed.day)
    if typed.year is None:
        dates = (date._replace(year=now.year + (-away if past else away)) for away in range(LEAP_GAP + 1))
        ahead = (each for each in dates if (each <= now if past else each >= now))
        date = next((each for each in ahead if each.day <= year.days_in(each.year, each.month)), date)
    year.check(date)
    return date


def as_typed(calendar: Calendar, reading: int) -> str:
    """A reading's date in words, or in numbers where the words would fit another month too."""
    words, date = calendar.words_at(reading), calendar.date_at(reading)
    numbers = f"{date} {calendar.era}".rstrip()
    try:
        return words if read_date(words, calendar, reading) == date else numbers
    except ValueError:
        return numbers
