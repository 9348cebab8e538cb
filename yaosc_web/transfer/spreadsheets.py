"""The log as CSV, with only what one viewer may see."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from campaigns.queries.characters import names_of
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import EntryInfo, read_log, visible
from campaigns.queries.rows import Rows
from campaigns.queries.viewer import Viewer
from research.models import Project

PAGE = 500
HEADINGS = (
    *("Entry", "When (UTC)", "Clock", "Kind", "By", "Characters", "Project", "What happened"),
    *("Dice", "Dice typed in", "Fee", "Note", "Voided", "Voided by", "Why voided"),
)
# Where a formula could begin. An Excel that expects semicolons pays no heed to our quotes, and starts a cell after
# each semicolon and line break.
FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@＝＋－＠])")


def as_text(cell: Any) -> Any:
    return FORMULA.sub("'", cell) if isinstance(cell, str) else cell


def _cells(viewer: Viewer, entry: EntryInfo) -> list[Any]:
    return [
        entry["id"],
        f"{entry['created']:%Y-%m-%d %H:%M:%S}",
        entry["today"],
        KINDS[entry["kind"]].label,
        entry["actor"],
        ", ".join(names_of(viewer, entry["characters"])),
        viewer.rows.one(Project, entry["project"]).title if entry["project"] else "",
        entry["summary"],
        # Bare numbers such as 3/6 would be taken for dates.
        ", ".join(f"d{die['sides']}: {die['face']}" for die in entry["dice"]),
        "yes" if entry["entered"] else "",
        entry["fee"],
        entry["note"],
        "yes" if entry["voided"] else "",
        entry.get("voided_by", ""),
        entry.get("void_reason", ""),
        *filter(None, [entry["date"]]),
    ]


def _lines(rows: list[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([map(as_text, row) for row in rows])
    return text.getvalue().encode()


def log_as_csv(viewer: Viewer, *, after: int = 0, before: int | None = None, **filters: Any) -> Iterator[bytes]:
    """Yield the log as CSV, oldest first, a page at a time. Entries added during the download are left out."""
    end = (visible(viewer).order_by("-pk").values_list("pk", flat=True).first() or 0) + 1
    # Start with fresh rows, so that they include everything that those entries refer to.
    viewer = replace(viewer, rows=Rows(viewer.campaign.pk), memo={})
    headings = [*HEADINGS, "Date"] if viewer.campaign.calendar else list(HEADINGS)
    # Without a byte-order mark, Excel reads the file in a local code page.
    yield "\ufeff".encode() + _lines([headings])
    before = min(before or end, end)
    while entries := read_log(viewer, count=PAGE, after=after, before=before, oldest_first=True, **filters):
        yield _lines([_cells(viewer, entry) for entry in entries])
        after = entries[-1]["id"]
        # Otherwise the wording of the whole log would pile up in the cache.
        viewer.rows.memo.clear()
