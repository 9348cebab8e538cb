"""Find the table in a CSV file, Markdown or a workbook: its heading row, and the rows under it."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice

from openpyxl.utils import get_column_letter

from campaigns.files import Unreadable, listed, printable, quoted
from yaosc_web.sheets.readers import pasted, workbooks
from yaosc_web.sheets.readers.cells import Cell, Column
from yaosc_web.sheets.readers.remarks import split_heading
from yaosc_web.sheets.readers.workbooks import Line

MOST_ROWS = 20_000
MOST_COLUMNS = 500
MOST_CELLS = 250_000
MOST_CSV_LINES = 1_048_576
ROWS_SEARCHED = 50
SEPARATORS = ",;\t|"
SUMS = {"total", "grandtotal", "sum", "average"}
# A row of nothing but these is a line drawn across the table.
DRAWN = "-=+:| "


def heading_key(heading: str) -> str:
    """A key for comparing headings, which is the same for "GM's Notes", "gm_note" and "GM notes:"."""
    words = re.findall(r"[^\W_]+", re.sub(r"['’]s\b|\(e?s\)", "", heading[:200].casefold()))
    return "".join(words).removesuffix("s")


class Headings:
    """The columns that one kind of table may have, each with the names that people give it.

    `with_remark` is given a field and the remark in its heading's brackets, and returns the field that this makes it.
    """

    def __init__(
        self,
        names: Mapping[str, str],
        *,
        with_remark: Callable[[str, str], str | None],
        one_of: tuple[str, ...],
        wanted: str,
    ) -> None:
        self._with_remark = with_remark
        self._fields = {heading_key(name): field for field, spelled in names.items() for name in spelled.split(",")}
        self.one_of = one_of
        self.wanted = wanted

    def field(self, heading: str) -> str | None:
        name, remark = split_heading(heading)
        whole, field = (self._fields.get(heading_key(each)) for each in (heading, name))
        if whole and whole != field:
            return whole
        return self._with_remark(field, remark) if field and remark else field

    def likeness(self, cells: list[str]) -> tuple[int, int]:
        """How much a row looks like the headings; all zeros if it cannot be them."""
        filled = [cell for cell in cells[: MOST_COLUMNS + 1] if cell.strip()]
        fields = {field for cell in filled if (field := self.field(cell))}
        return (len(fields), len(filled)) if fields.intersection(self.one_of) else (0, 0)

    def missing(self) -> Unreadable:
        return Unreadable(f"No row of headings was found in the first {ROWS_SEARCHED} rows. {self.wanted}")


@dataclass(frozen=True)
class SpreadsheetRow:
    number: int
    cells: list[str]

    def __getitem__(self, column: Column | None) -> Cell:
        """The cell in a column. A column that the table lacks reads as empty."""
        if column is None:
            return Cell("", self.number, Column(0, "", None))
        return Cell(self.cells[column.index] if column.index < len(self.cells) else "", self.number, column)


@dataclass(frozen=True)
class Spreadsheet:
    heading_row: SpreadsheetRow
    columns: list[Column]
    rows: list[SpreadsheetRow]

    def column(self, field: str) -> Column | None:
        found = [column for column in self.columns if column.field == field]
        if len(found) > 1:
            raise Unreadable(
                f"Row {self.heading_row.number}: columns {found[0].label} and {found[1].label} mean the same here. "
                "Rename or remove one."
            )
        return found[0] if found else None

    def without_footer(
        self, names: Column | None, warnings: list[str], needed: Column | None = None
    ) -> list[SpreadsheetRow]:
        """The rows, less any sums and remarks at the bottom. A remark stands apart, or opens with a sign such as "*".

        A row with a word in the `needed` column is neither.
        """
        rows = list(self.rows)
        while len(rows) > 1 and (not rows[-1][needed] or rows[-1][needed].is_number()):
            last = rows[-1]
            filled = [cell for cell in last.cells if cell]
            apart = last.number > rows[-2].number + 1 or (filled and not filled[0][0].isalnum())
            if heading_key(last[names].text) not in SUMS and (len(filled) > 1 or not apart):
                break
            warnings.append(f"Row {last.number}, {quoted(' '.join(filled))}, was left out as a sum or remark.")
            rows.pop()
        return rows

    def unheaded(self) -> list[str]:
        """The letters of columns that hold something and have no heading."""
        headed = {column.index for column in self.columns}
        used = {index for row in self.rows for index, cell in enumerate(row.cells) if cell}
        return [get_column_letter(index + 1) for index in sorted(used - headed)]


def from_text(text: str, headings: Headings, warnings: list[str]) -> Spreadsheet:
    if sum(map(text.count, "\r\n")) > 2 * MOST_CSV_LINES:
        raise Unreadable(f"The file has more than the limit of {MOST_CSV_LINES:,} lines.")
    if rows := pasted.markdown_rows(text, warnings):
        table = _find(rows, headings, "|")
    else:
        separator = _separator(text, headings)
        table = _find(_csv_lines(text, separator, complain=True), headings, separator)
    if table is None:
        raise headings.missing()
    return table


def _separator(text: str, headings: Headings) -> str:
    """The separator that gives the best row of headings. Unlike sniffing, this is not upset by a title above them."""

    def likeness(separator: str) -> tuple[int, int]:
        top = islice(_csv_lines(text, separator, complain=False), ROWS_SEARCHED)
        return max((headings.likeness(cells) for _, cells in top), default=(0, 0))

    return max(SEPARATORS, key=likeness)


def from_workbook(content: bytes, headings: Headings, warnings: list[str]) -> Spreadsheet:
    found: tuple[str, Spreadsheet] | None = None
    others = []
    for name, lines in workbooks.visible_sheets(content):
        if found:
            others.append(name)
        elif table := _find(lines, headings):
            found = name, table
    if found is None:
        raise headings.missing()
    if others:
        warnings.append(f"Only the sheet {quoted(found[0])} was read, and not {listed(others)}.")
    return found[1]


def _csv_lines(text: str, separator: str, *, complain: bool) -> Iterator[Line]:
    # An unclosed quote silently swallows the rest of the file. This sentinel line detects that, by going missing.
    lines = chain(io.StringIO(text, newline=None), ["\0"])
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), start=1):
            if cells == ["\0"]:
                return
            if any(cells) and not cells[-1].endswith("\0"):
                yield number, cells
    except csv.Error:
        number += 1
    if complain:
        raise Unreadable(f"Row {number} opens a quote that is never closed, or has a cell that is far too long.")


def _find(lines: Iterator[Line], headings: Headings, separator: str = "") -> Spreadsheet | None:
    filled = _filled_rows(lines)
    top = list(islice(filled, ROWS_SEARCHED))
    start = max(range(len(top)), key=lambda index: headings.likeness(top[index][0].cells), default=None)
    if start is None or not any(headings.likeness(top[start][0].cells)):
        return None
    heading_row, width = top[start]
    rows = []
    for row, _ in chain(top[start + 1 :], filled):
        if len(row.cells) > width and separator:
            raise Unreadable(
                f"Row {row.number} has more cells than there are headings, ending in {quoted(row.cells[-1])}. "
                "Put quotes around a value that holds the separator."
            )
        if row.cells != heading_row.cells:  # Long lists repeat their headings.
            rows.append(row)
    unpadded = {index for row in rows for index, cell in enumerate(row.cells) if cell.isdecimal()}
    columns = [
        Column(index, cell, headings.field(cell), separator == ",", index in unpadded)
        for index, cell in enumerate(heading_row.cells)
        if cell
    ]
    if len(columns) * len(rows) > MOST_CELLS:
        raise _too_long()
    return Spreadsheet(heading_row, columns, rows)


def _too_long() -> Unreadable:
    return Unreadable(f"The table is past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells. Split it up.")


def _filled_rows(lines: Iterator[Line]) -> Iterator[tuple[SpreadsheetRow, int]]:
    """Rows that hold something, without their empty tails, each with the width that it had."""
    rows = cells_seen = 0
    for number, cells in lines:
        end = len(cells)
        while end and not cells[end - 1].strip():
            end -= 1
        rows += 1 if end else 0
        cells_seen += end
        if end > MOST_COLUMNS:
            raise Unreadable(f"Row {number} has more than the limit of {MOST_COLUMNS} columns.")
        if rows > MOST_ROWS or cells_seen > MOST_CELLS:
            raise _too_long()
        if any(cell.strip(DRAWN) for cell in cells[:end]):
            yield SpreadsheetRow(number, [printable(cell) for cell in cells[:end]]), len(cells)
