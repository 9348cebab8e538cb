"""A table of outcomes as a book prints it, pasted as lines, with tabs or as Markdown."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from campaigns.rules.dice import LADDER
from campaigns.rules.dice_sums import plain_signs
from campaigns.rules.markdown import row_cells
from research.rules.rows import LONGEST_ROW_TEXT, MOST_ROWS, STEPS, TOTALS, read_roll, typed_total

LONGEST_PASTE, MOST_LINES = MOST_ROWS * (LONGEST_ROW_TEXT + 200), 20 * MOST_ROWS

_N = r"[+-]?[0-9]{1,4}"
_SHAPES = (
    rf"(?P<first>{_N})(?: ?- ?| to |\.\.)(?P<last>{_N})",
    rf"(?P<at_least>{_N})(?:\+| \+(?= |$)| (?:or|and|&) (?:more|higher|above|over|better|greater|up))",
    rf"(?P<at_most>{_N}) (?:or|and|&) (?:less|lower|below|under|fewer|worse)",
    rf"(?:≥|>=|at least) ?(?P<from>{_N})",
    rf"(?:≤|<=|up to|at most) ?(?P<up_to>{_N})",
    rf"(?:>|over|above|more than) ?(?P<over>{_N})",
    rf"(?:<|under|below|less than) ?(?P<under>{_N})",
    rf"(?P<listed>{_N}(?:(?:, ?| or |/){_N})*)",
)
_TOTALS = re.compile(
    rf"(?:[-*•] )?[*_\"(]*(?:{'|'.join(_SHAPES)})%?[*_\"]*(?:$|[.:),;-][*_]*(?![0-9])| (?:[-:=] )?)", re.IGNORECASE
)
# A fence, or the line under a heading.
_RULE = re.compile(r"```\w*|[-=_|:+,; \t]*")
_LINE = re.compile(r'((?:\t"(?:[^"\t]|"")*+"(?=[\t\n])|.)*+)\n')
# Such as "d100,Result". With a space after it, the comma would be part of a title.
_CSV_HEADING = re.compile(r'\s*"?(?:[0-9]*[dD][0-9%]+|[A-Za-z]+)"?([,;])[^\s][^\t\n]*\n')
_STEPS_HEADINGS = ("steps", "step", "progress", "successes")
# The dice whose totals run from one number to the other.
_DICE_FOR = {(1, sides): f"1d{sides}" for sides in LADDER} | {(2, 12): "2d6", (3, 18): "3d6", (11, 66): "d66"}
# A number that is over this many times the highest total is no total, even with a bonus added to the roll.
_FAR_PAST = 5
_QUOTED = 30


@dataclass
class _Line:
    """One row. An end that is None is open, as in "25+"."""

    number: int
    low: int | None
    high: int | None
    cells: list[str]
    # The line as it was pasted.
    words: str
    # It may only be the end of the line above, which happens to start with a number.
    may_be_wrapped: bool = False


class PrintedTable(NamedTuple):
    # As the editor holds them.
    rows: list[dict[str, Any]]
    # The dice that its heading names, or that its totals imply. It may be empty.
    roll: str
    # The lines above the first row.
    left_out: list[str]

    @property
    def is_percentile(self) -> bool:
        """Whether it is for a plain d100. A row that starts above 100 expects something to be added."""
        return bool(self.roll) and read_roll(self.roll) == (1, 100) and (self.rows[-1]["from"] or 0) <= 100


def _ends(found: re.Match[str]) -> tuple[int | None, int | None]:
    said = {name: value for name, value in found.groupdict().items() if value}
    if "first" in said:
        return int(said["first"]), typed_total(said["last"])
    [(shape, written)] = said.items()
    numbers = [typed_total(each) for each in re.findall(_N, written)]
    if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        raise ValueError(f"“{written}” are not next to each other. Give each its own line")
    low, high = numbers[0] + (shape == "over"), numbers[-1] - (shape == "under")
    open_below, open_above = shape in ("at_most", "up_to", "under"), shape in ("at_least", "from", "over")
    return None if open_below else low, None if open_above else high


def _unquoted(cell: str) -> str:
    """Take off the quotes that a spreadsheet puts round a cell."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell := cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _cells(line: str) -> list[str]:
    if "\t" in line.strip():
        return [each.strip() for each in line.strip().split("\t")]
    return [re.sub(r"<br ?/?>", " ", each).strip() for each in row_cells(line)]


def _numbered_cells(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells. A spreadsheet's quoted cell may run over several lines."""
    text, number = "\n".join(text.removeprefix("\ufeff").splitlines()), 1
    heading = _CSV_HEADING.match(text)
    for line in _LINE.findall(f"{text}\n"):
        joined = line.replace("\n", " ")
        if not _RULE.fullmatch(plain_signs(joined)):
            yield number, next(csv.reader([joined], delimiter=heading[1])) if heading else _cells(joined)
        number += line.count("\n") + 1


def _row_in(number: int, cells: Sequence[str]) -> _Line | None:
    first = " ".join(cells[0].split())
    found = _TOTALS.match(plain_signs(first))
    if not found:
        return None
    rest = first[found.end() :].strip()
    if rest and len(cells) > 1 and len(rest) <= 4:
        return None
    try:
        low, high = _ends(found)
    except ValueError as error:
        raise ValueError(f"Line {number}: {error}.") from None
    if low is not None and high is not None and low > high:
        low, high = high, low
    return _Line(number, low, high, [rest] * bool(rest) + list(cells[1:]), " ".join(filter(None, cells)))


def _dice_named(heading: Sequence[str]) -> str:
    for word in re.findall(r"\b[0-9]*[dDwW](?:[0-9]+\b|%)", " ".join(heading[:1])):
        with suppress(ValueError):
            read_roll(word)
            return str(word)
    return ""


def _heading(above: Sequence[Sequence[str]]) -> list[str]:
    return [_unquoted(each).strip("*_") for each in above[-1]] if above else []


def _is_wrapped(row: _Line, heading: Sequence[str], last: _Line) -> bool:
    """Whether its number is far past both what the heading's dice can roll and the row above."""
    if not row.may_be_wrapped or not (named := _dice_named(heading)):
        return False
    dice, sides = read_roll(named)
    return (row.low or 0) > _FAR_PAST * max(dice * sides, last.high or last.low or 0)


def _lines(text: str) -> tuple[list[list[str]], list[_Line]]:
    """The cells of each line above the first row, and the rows. A line with no totals continues the row above."""
    above, rows = list[list[str]](), list[_Line]()
    for number, cells in _numbered_cells(text):
        if cells in above:
            continue
        row = _row_in(number, cells)
        if row and rows:
            row.may_be_wrapped = len(cells) == 1 and row.low == row.high
            row = None if _is_wrapped(row, _heading(above), rows[-1]) else row
        if row:
            rows.append(row)
        elif not rows:
            above.append(cells)
        elif len(cells) > 1 and cells[0]:
            raise ValueError(
                f"Line {number} starts with “{cells[0][:_QUOTED]}”, and not with totals such as 1–10 or 25+."
            )
        else:
            before = rows[-1].cells
            rows[-1].cells = [*before[:-1], " ".join(filter(None, [*before[-1:], *cells]))]
    return above, rows


def _side_by_side(rows: Sequence[_Line]) -> Iterator[_Line]:
    """Read each line as two rows, as a long table is printed. Raises ValueError if it is not such a table."""
    for row in rows:
        right = row.cells[1:] if any(row.cells[1:]) else []
        second = _row_in(row.number, right) if len(right) == 2 else None
        if right and not second:
            raise ValueError
        yield from filter(None, [replace(row, cells=row.cells[:1]), second])


def _is_d66(rows: Sequence[_Line]) -> bool:
    ends = [end for row in rows for end in (row.low, row.high) if end is not None]
    return rows[0].low == 11 and all(re.fullmatch("[1-6]{2}", str(end)) for end in ends)


def _where_to_look(*lines: _Line) -> str:
    """Quote the first of these lines that may be a wrapped one, or else the first. The box shows no line numbers."""
    line = next((each for each in lines if each.may_be_wrapped), lines[0])
    start = line.words if len(line.words) <= _QUOTED else f"{line.words[:_QUOTED].rstrip()}…"
    advice = " If it is the end of the line above, join the two." * line.may_be_wrapped
    return f"Line {line.number} starts with “{start.rstrip('.')}”.{advice}"


def _in_order(rows: Sequence[_Line]) -> list[_Line]:
    """Sort the rows. Raises ValueError at a gap or an overlap."""
    rows = sorted(rows, key=lambda row: (row.low is not None, row.low or 0))
    d66 = _is_d66(rows)
    for lower, upper in pairwise(rows):
        if lower.high is None or upper.low is None or upper.low <= lower.high:
            earlier, later = sorted((lower, upper), key=lambda row: row.number)
            both = min(lower.high or 0, upper.high or 0) if upper.low is None else upper.low
            fault = f"Line {later.number} overlaps line {earlier.number}: both have {both}."
            raise ValueError(f"{fault} {_where_to_look(later, earlier)}")
        due = lower.high + (5 if d66 and lower.high % 10 == 6 else 1)
        if upper.low > due:
            missing = f"{due} to {upper.low - 1}" if upper.low - 1 > due else due
            fault = f"Line {upper.number} leaves a gap after line {lower.number}: no row has {missing}."
            raise ValueError(f"{fault} {_where_to_look(upper)}")
    return rows


def _with_00_as_100(rows: list[_Line]) -> list[_Line]:
    """A table from 00 to 99 is rolled with a d100, whose 100 is its 00."""
    if (rows[0].low, rows[-1].high) != (0, 99):
        return rows
    return [replace(rows[0], low=1), *rows[1:], replace(rows[0], low=100, high=100)]


def _roll(heading: Sequence[str], rows: Sequence[_Line]) -> str:
    if named := _dice_named(heading):
        return named
    ends = (rows[0].low or 0, rows[-1].high or 0)
    return _DICE_FOR.get(ends, "") if ends != (11, 66) or _is_d66(rows) else ""


def _for_the_editor(row: _Line, steps_at: int | None) -> dict[str, Any]:
    cells, steps = [_unquoted(each) for each in row.cells], 0
    if steps_at is not None and steps_at < len(cells):
        written = re.sub("^-?$", "0", plain_signs(cells.pop(steps_at)))
        if not re.fullmatch(_N, written) or not STEPS[0] <= (steps := int(written)) <= STEPS[1]:
            raise ValueError(f"Line {row.number}: steps are a whole number from {STEPS[0]} to {STEPS[1]}.")
    if len(text := " · ".join(filter(None, cells))) > LONGEST_ROW_TEXT:
        raise ValueError(f"Line {row.number}: a row's text has at most {LONGEST_ROW_TEXT:,} characters.")
    if not TOTALS[0] <= (row.low or 0) <= TOTALS[1]:
        raise ValueError(f"Line {row.number}: a total is from {TOTALS[0]:,} to {TOTALS[1]:,}.")
    return {"from": row.low, "steps": steps, "text": text, "tell_gm": False, "gives": []}


def read_printed(text: str) -> PrintedTable:
    """Read a pasted table. Raises ValueError, with a sentence that names the line."""
    if len(text) > LONGEST_PASTE or len(text.splitlines()) > MOST_LINES:
        raise ValueError(f"That is too long for one table, which has at most {MOST_ROWS} rows.")
    above, lines = _lines(text)
    if not lines:
        raise ValueError("No line starts with its totals, such as “01–10”, “25+” or “5 or less”.")
    try:
        rows = _in_order(list(_side_by_side(lines)))
    except ValueError:
        rows = _in_order(lines)
    if len(rows := _with_00_as_100(rows)) > MOST_ROWS:
        raise ValueError(f"Line {rows[MOST_ROWS].number} is one too many: a table has at most {MOST_ROWS} rows.")
    heading = _heading(above)
    steps_at = next((place for place, each in enumerate(heading[1:]) if each.casefold() in _STEPS_HEADINGS), None)
    left_out = [" ".join(filter(None, each)) for each in above]
    return PrintedTable([_for_the_editor(row, steps_at) for row in rows], _roll(heading, rows), left_out)
