"""A year's months as people type or paste them: a list, a numbered list, or the rows of a table."""

import re
from itertools import pairwise

from campaigns.rules.calendar import MOST_MONTHS, Month, checked_month
from campaigns.rules.sheets import tidy_name

USUAL_DAYS, LONGEST_LINE = 30, 200
HEADINGS = {"month", "months", "name", "names", "days", "length", "no", "number", "of", "in", "common", "season"}
BULLET = re.compile(r"^(?:[-*•·–—] +|[•·])")
PLACE = re.compile(r"(?:#|[Mm]onth )?([0-9]{1,2})(?:[.):]|(?=\s))\s*(?=\S)(?![0-9]+(?: days?)?$)")
FESTIVAL = re.compile(
    r"^(?:annual )?(?:festival|holiday): |(?:\s*[(\t:,]|\s[-–—])\s*(?:a )?(?:festival|holiday|feast day|one day)\)?$",
    re.IGNORECASE,
)
# What parts the months of a single line, by the first of these marks that it has.
IN_ONE_LINE = [(";", ";"), (",", r",(?! ?[0-9]+(?: days?)? ?(?:,|$))"), (" ", r"(?<=[0-9]) (?=[A-Z]\D*[0-9])")]
# Tried in this order: "Thaw (30 days), when the ice breaks", "Thaw: 30", "Thaw <tab> 30 <tab> Spring", "30 Thaw".
SHAPES = [
    re.compile(shape, re.IGNORECASE)
    for shape in (
        r"(?P<name>.*?\S.*?)(?<![0-9])(?:has )?(?P<days>[0-9]{1,9}) ?(?:days?|d)\b\D*",
        r"(?P<name>.*?\S.*?)(?<![0-9])(?P<days>[0-9]{1,9})[)\].]?",
        r"(?P<name>\D+?)(?P<days>[0-9]{1,9})(?:\s*[\t,;()]|\s[-–—])\D*",
        r"(?P<days>[0-9]{1,9})(?: ?days?)?(?P<name>\W\D+)",
    )
]
# What is left of "February 28/29", "Thaw 30.5" or "Thaw -3" once its last number has been taken for the days.
NOT_ONE_NUMBER = re.compile(r"[0-9](?:[./–-]|,| or | ?\(| days?\b.*|\t)$|\s[-−]$")
NOT_A_LENGTH = "Give a name and one whole number of days. These months have no leap years."


def _lines(text: str) -> list[str]:
    """With tabs between a table's cells, and without bullets, rules and a row of headings."""
    text = "\n".join(filter(None, map(str.strip, text.replace("\ufeff", "").replace("**", "").splitlines())))
    if "\n" in text:
        # Some browsers copy a table with each cell on a line of its own.
        lines = re.sub(r"(?<![0-9])\n(?=[0-9]+(?: days?)?$)", "\t", text, flags=re.MULTILINE).splitlines()
    else:
        lines = re.split(next((between for mark, between in IN_ONE_LINE if mark in text), "\n"), text)
    rows = ("\t".join(filter(None, map(tidy_name, re.split(r"[\t|]", line)))) for line in lines)
    lines = [BULLET.sub("", row).strip(",;") for row in rows if re.search(r"[^\W_]", row)]
    if lines and (set(re.findall(r"\w+", lines[0].lower())) <= HEADINGS or lines[0].endswith(":")):
        return lines[1:]
    return lines


def _without_places(lines: list[str]) -> list[str]:
    """Numbers that count up from 1 at the start of lines are the months' places, and not their days.

    In such a list, a name alone that has no place lies between the months, and is a festival.
    """
    places = [int(match[1]) for line in lines if (match := PLACE.match(line))]
    if places[:1] != [1] or any(later != earlier + 1 for earlier, later in pairwise(places)):
        return lines
    festivals = (line if re.search("[0-9]", line) or FESTIVAL.search(line) else f"{line} (festival)" for line in lines)
    return [line[match.end() :] if (match := PLACE.match(line)) else line for line in festivals]


def _name(text: str) -> str:
    return text.strip().partition("\t")[0].rstrip(' :=,;(["–—-').lstrip(' :=,;"–—-')


def _name_and_days(line: str) -> tuple[str, int | None]:
    if match := next(filter(None, (shape.fullmatch(line) for shape in SHAPES)), None):
        if NOT_ONE_NUMBER.search(match["name"]) or not re.search(r"\w", match["name"]):
            raise ValueError(NOT_A_LENGTH)
        return _name(match["name"]), int(match["days"])
    if re.search(r"\b[0-9]+\b|\sdays\b", line):
        raise ValueError(NOT_A_LENGTH)
    return _name(FESTIVAL.sub("", line)), 1 if FESTIVAL.search(line) else None


def read_months(text: str) -> tuple[Month, ...]:
    """Parse a typed list of months. A name alone is a festival if other lines give their days, and otherwise has 30.

    Raises ValueError, with a sentence that names the line.
    """
    lines, read = _without_places(_lines(text)), []
    if not 1 <= len(lines) <= MOST_MONTHS:
        raise ValueError(f"Give 1 to {MOST_MONTHS} months, one to a line, such as “Thaw 30”.")
    for line in lines:
        try:
            if len(line) > LONGEST_LINE:
                raise ValueError("This line is too long. Give a name and its days.")
            name, days = _name_and_days(line)
            read.append((checked_month(name, 1 if days is None else days).name, days))
        except ValueError as error:
            raise ValueError(f"“{tidy_name(line)[:60]}”: {error}") from None
    if read[1:] and read == [(read[0][0], place) for place in range(1, len(read) + 1)]:
        # "Month 1", "Month 2" and so on are names.
        return tuple(Month(f"{name} {place}", USUAL_DAYS) for name, place in read)
    unsaid = 1 if any(days and days > 1 for _, days in read) else USUAL_DAYS
    return tuple(Month(name, days or unsaid) for name, days in read)


def as_lines(months: tuple[Month, ...]) -> str:
    return "\n".join(f"{month.name}: {month.days}" for month in months)
