import datetime
import random

import pytest

from campaigns.rules.calendar import EVEN_MONTHS, Calendar, Date, Month, Year
from campaigns.rules.typed_dates import as_typed, read_date, read_whole_date
from campaigns.rules.typed_months import as_lines, read_months

OURS = Year()
NORTH = Year((Month("Frost", 30), Month("Midwinter", 1), Month("Thaw", 28), Month("Sun’s Height", 400)))
TWENTIES = Calendar(OURS, Date(1925, 1, 15), reading=10)
REALM = Calendar(NORTH, Date(1491, 3, 3), era="AR")


def day_after(date, own):
    """The reference: turn one page of the calendar."""
    year, month, day = date
    leap = year % 400 == 0 or (year % 4 == 0 and year % 100 != 0)
    lengths = [days for _, days in own] or [31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    if day < lengths[month - 1]:
        return year, month, day + 1
    return (year, month + 1, 1) if month < len(lengths) else (year + 1, 1, 1)


@pytest.mark.parametrize("year", [OURS, NORTH, Year(EVEN_MONTHS), Year((Month("Day", 1),))])
@pytest.mark.parametrize("first", [-402, -101, -3, 398, 1898, 1998, 9998, 10**12 - 2])
def test_each_reading_is_the_day_after_the_one_before(year, first):
    calendar, date = Calendar(year, Date(first, 1, 1), reading=5), (first, 1, 1)
    for reading in range(5, 1500):
        assert calendar.date_at(reading) == date
        assert calendar.reading_at(Date(*date), round_up=True) == reading
        date = day_after(date, year.own)


def test_a_clock_in_the_millions_agrees_with_pythons_dates():
    for reading in random.Random(1).sample(range(2_900_000), 300):
        date = datetime.date(1925, 1, 15) + datetime.timedelta(reading - 10)
        assert str(TWENTIES.date_at(reading)) == date.isoformat()
    assert TWENTIES.words_at(10 + 146_097 * 6000) == "15 January 2401925"


@pytest.mark.parametrize(
    ("calendar", "reading", "words"),
    [
        (TWENTIES, 10, "15 January 1925"),
        (TWENTIES, 0, "5 January 1925"),
        (REALM, 0, "3 Thaw 1491 AR"),
        (REALM, -3, "Midwinter 1491 AR"),
        (Calendar(OURS, Date(1, 1, 1), reading=1), 0, "31 December 1 BC"),
        (Calendar(OURS, Date(-43, 3, 15)), 0, "15 March 44 BC"),
        (Calendar(OURS, Date(-43, 3, 15), era="AR"), 0, "15 March -43 AR"),
        (Calendar(NORTH, Date(0, 1, 1)), 0, "1 Frost 0"),
        (Calendar(OURS, Date(1925, 1, 15), days=7), 3, "5 February 1925"),
        (Calendar(OURS, Date(10191, 1, 15), era="2nd Age"), 0, "15 January 10191 2nd Age"),
    ],
)
def test_a_date_is_written_in_words_that_read_back(calendar, reading, words):
    assert calendar.words_at(reading) == as_typed(calendar, reading) == words


def test_a_date_between_two_readings_goes_to_either():
    weekly = Calendar(OURS, Date(1925, 1, 15), reading=4, days=7)
    found = [weekly.reading_at(Date(1925, 1, day), round_up=up) for day in (14, 22, 23) for up in (False, True)]
    assert found == [3, 4, 5, 5, 5, 6]


@pytest.mark.parametrize(
    "typed",
    [
        *("3 March 1925", " 3rd of march, 1925 ", "March 3, 1925", "Mar. 3rd 1925", "the 3rd of March", "3 mar"),
        *("1925-03-03", "1925/3/3", "Tuesday, March 3, 1925", "3 March 1925 A.D.", "3. March 1925", "3March"),
    ],
)
def test_a_date_is_read_as_people_type_it(typed):
    assert read_date(typed, TWENTIES, 10) == (1925, 3, 3)


@pytest.mark.parametrize(
    ("calendar", "typed", "past", "date"),
    [
        (TWENTIES, "1 January", False, (1926, 1, 1)),
        (TWENTIES, "15 January", False, (1925, 1, 15)),
        (TWENTIES, "1 March", True, (1924, 3, 1)),
        (TWENTIES, "29 Feb", False, (1928, 2, 29)),
        (REALM, "midwinter", False, (1492, 2, 1)),
        (REALM, "Midwinter 1491 ar", False, (1491, 2, 1)),
        (REALM, "sun's height 399", False, (1491, 4, 399)),
    ],
)
def test_a_date_without_a_year_is_the_nearest_one(calendar, typed, past, date):
    assert read_date(typed, calendar, 10, past=past) == date


@pytest.mark.parametrize(
    "typed",
    ["3/4/1925", "03-04-25", "March 1925", "29 February 1925", "31 April", "0 May", "1925-13-01", "3 May 1925 BQ", "x"],
)
def test_what_is_not_one_date_is_refused(typed):
    with pytest.raises(ValueError, match=r"\.$"):
        read_date(typed, TWENTIES, 10)


def test_months_of_one_name_are_told_apart_by_number():
    calendar = Calendar(Year((Month("Feast", 1), Month("Thaw", 9), Month("Feast", 1))), Date(7, 3, 1))
    assert as_typed(calendar, 0) == "0007-03-01"
    assert read_date("0007-03-01", calendar, 0) == calendar.date


def test_the_words_after_todays_year_are_its_era():
    assert read_whole_date("3 Thaw, 1,491 A.R.", NORTH) == ((1491, 3, 3), "A.R.")


@pytest.mark.parametrize(
    "pasted",
    [
        "Frost 30\nMidwinter 1\nHigh Sun 31",
        "Frost: 30 days\r\n\r\nMidwinter: 1 day\r\nHigh Sun: 31 days\r\n",
        "Frost (30)\nMidwinter (festival)\nHigh Sun (31 days), when the rivers dry",
        "1. Frost - 30\nMidwinter\n2. High Sun – 31",
        "- Frost, 30\n- Midwinter, 1\n- High\u00a0Sun,31",
        "30 Frost\n1 Midwinter\n31 days: High Sun",
        "#\tMonth\tDays\tSeason\n1\tFrost\t30\tWinter\n2\tMidwinter\t1\tWinter\n3\tHigh Sun\t31\tSummer",
        "| Name | Common name | Days |\n|---|---|--:|\n| **Frost** | The Cold | 30 |\n|Midwinter||1|\n|High Sun|x|31|",
        "Frost 30 Midwinter 1 High Sun 31",
        "Frost\n30\nMidwinter\n1\nHigh Sun\n31 days",
        "Month 1: Frost (30 days)\nAnnual holiday: Midwinter\nMonth 2: High Sun (31 days)",
        "Frost 30, Midwinter 1, High Sun 31.",
        "Frost, 30; Midwinter, 1; High Sun, 31",
        'name,days\n"Frost",30\n"Midwinter",1\n"High Sun",31',
        "The months of the north:\n• Frost = 30\n• Midwinter = 1\n• High Sun = 31",
    ],
)
def test_months_are_read_as_people_paste_them(pasted):
    assert read_months(pasted) == (("Frost", 30), ("Midwinter", 1), ("High Sun", 31))


@pytest.mark.parametrize("pasted", ["Frost\nThaw", "1. Frost\n2. Thaw", "1 Frost\n2 Thaw", "Frost, Thaw"])
def test_names_alone_are_months_of_thirty_days(pasted):
    assert read_months(pasted) == (("Frost", 30), ("Thaw", 30))


@pytest.mark.parametrize(
    "line",
    [
        "Thaw 28/29",
        "Thaw 28 (29 in leap years)",
        "Thaw 28 or 29 days",
        "Thaw 30.5",
        "Thaw\t28\t2",
        "Thaw thirty days",
        "Thaw 0",
        "Thaw 401",
        "Thaw -3",
        "30",
    ],
)
def test_a_line_without_one_length_is_refused_by_name(line):
    with pytest.raises(ValueError, match="^“" + line[:4]):
        read_months(f"Frost 30\n{line}")


def test_numbers_that_count_the_months_are_not_their_days():
    assert read_months("Moon 1\nMoon 2") == (("Moon 1", 30), ("Moon 2", 30))
    assert read_months("1\tFrost\tThe Cold\nMidwinter\n2\tThaw") == (("Frost", 30), ("Midwinter", 1), ("Thaw", 30))


def test_months_read_back_from_the_lines_that_a_form_shows():
    months = (Month("Month 1", 30), Month("2nd Moon", 28), Month("Year's End", 1), Month("Rain, Late", 5))
    assert read_months(as_lines(months)) == months
