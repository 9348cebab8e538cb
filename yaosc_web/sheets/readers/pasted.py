"""Text that was copied from a chat or from notes: fenced blocks, and Markdown tables."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from campaigns.rules.markdown import row_cells
from yaosc_web.sheets.readers.workbooks import Line

FENCED = re.compile(r"^ *`{3,}(?:[\w+-]* *\r?\n)?(.*?)(?:```|\Z)", re.MULTILINE | re.DOTALL)
# The line under a Markdown table's headings.
RULE = re.compile(r"^(?=[^\n|]*\|)[ \t|:]*-[ \t|:-]*\r?$", re.MULTILINE)
EMPHASIS = re.compile(r"(\*{1,3}|__|`)([^*`]+)\1")


def _first_outside_quotes(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The first match that is not inside quotes.

    A CSV file may have Markdown in a quoted cell, such as a description.
    """
    match = pattern.search(text)
    return match if match and text.count('"', 0, match.start()) % 2 == 0 else None


def unfenced(text: str, warnings: list[str]) -> str:
    """What stands between the first pair of ``` marks, on the same lines as before. Text without any stays whole."""
    block = _first_outside_quotes(FENCED, text)
    if block is None:
        return text
    if FENCED.search(text, block.end()):
        warnings.append("Only the first block between ``` marks was read.")
    return "\n" * text.count("\n", 0, block.start(1)) + block[1]


def markdown_rows(text: str, warnings: list[str]) -> Iterator[Line] | None:
    """The headings and rows of the first Markdown table, or None if the text has none."""
    rule = _first_outside_quotes(RULE, text)
    if rule is None:
        return None
    lines, above = text.split("\n"), text.count("\n", 0, rule.start())
    if not above or "|" not in lines[above - 1]:
        return None
    rows = list(takewhile(lambda line: "|" in line, islice(lines, above - 1, None)))
    if any("|" in line for line in islice(lines, above - 1 + len(rows), None)):
        warnings.append(f"Only the first table was read, which ends in row {above - 1 + len(rows)}.")
    return ((number, _cells(row)) for number, row in enumerate(rows, start=above))


def _cells(row: str) -> list[str]:
    return [match[2] if (match := EMPHASIS.fullmatch(cell)) else cell for cell in row_cells(row)]
