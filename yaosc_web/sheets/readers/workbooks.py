"""The cells of an xlsx workbook, as the text that a person sees in them."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl

from campaigns.files import TooLarge, Unreadable

MOST_UNPACKED_BYTES = 20 * 1024 * 1024
# Parsing takes its time by the XML tag. A filled cell has four, an empty formatted one has one.
MOST_TAGS = 600_000
MOST_SHEETS = 50
# Formatting makes cells that hold nothing, and one stray cell makes every row and column before it.
MOST_CELLS_WALKED = 3_000_000

ZIP = b"PK\x03\x04"
OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"

Line = tuple[int, list[str]]


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_OR_LOCKED))


def visible_sheets(content: bytes) -> Iterator[tuple[str, Iterator[Line]]]:
    """Each sheet's name, and its numbered rows, which are only read as they are asked for."""
    if content.startswith(OLD_OR_LOCKED):
        raise Unreadable("This is an old .xls workbook, or one with a password. Save it as a plain .xlsx or as CSV.")
    try:
        _check_unpacked(content)
        with closing(_open(content, results=True)) as results, closing(_open(content, results=False)) as formulas:
            if len(results.worksheets) > MOST_SHEETS:
                raise Unreadable(f"The workbook has more than the limit of {MOST_SHEETS} sheets.")
            for shown, typed in zip(results.worksheets, formulas.worksheets, strict=True):
                if shown.sheet_state == "visible":
                    yield shown.title, _lines(shown, typed)
    except Unreadable:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise _damaged() from error


def _check_unpacked(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile stops at the size that a member declares, so these figures cannot be too low.
        members = archive.infolist()
        if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
            raise TooLarge(f"The workbook unpacks to more than the limit of {MOST_UNPACKED_BYTES // 2**20} MB.")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise _damaged()
        tags = 0
        for member in members:
            with archive.open(member) as part:
                while chunk := part.read(2**16):
                    tags += chunk.count(b"<")
            if tags > MOST_TAGS:
                raise TooLarge("The workbook has too many filled or formatted cells. Copy the table to a new one.")


def _open(content: bytes, *, results: bool) -> Any:
    return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results, keep_links=False)


def _damaged() -> Unreadable:
    return Unreadable("This is not an xlsx workbook, or it is damaged. Save it again as .xlsx or as CSV.")


def _lines(shown: Any, typed: Any) -> Iterator[Line]:
    # Some programs declare a wrong size, which would cut the sheet short.
    shown.reset_dimensions()
    typed.reset_dimensions()
    walked = 0
    try:
        for number, (cells, formulas) in enumerate(zip(shown.rows, typed.rows, strict=True), start=1):
            walked += 1 + len(cells)
            if walked > MOST_CELLS_WALKED:
                raise Unreadable(f"The sheet spans more than {MOST_CELLS_WALKED:,} cells. Copy the table to a new one.")
            if cells:
                yield number, [_text(cell, formula) for cell, formula in zip(cells, formulas, strict=True)]
    except Unreadable:
        raise
    except Exception as error:
        raise _damaged() from error


def _text(cell: Any, formula: Any) -> str:
    value = cell.value
    if value is None:
        # A formula whose result was never saved must not pass for an empty cell. One that gave "" has type "str".
        return formula.value if isinstance(formula.value, str) and cell.data_type == "n" else ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        # 55% is stored as 0.55, unless the sign is only decoration, in quotes or after a backslash.
        percent = "%" in cell.number_format.replace('"%"', "").replace("\\%", "")
        return f"{value * 100:.12g}%" if percent else f"{value:.12g}"
    return str(value)
