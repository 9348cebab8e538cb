"""The field in which a GM writes a table of outcomes, a row at a time, or pastes one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaigns.models.fields import as_validation_error
from campaigns.rules.words import and_list
from campaigns.web.skill_fields import NamesSkills
from research.rules.printed_tables import PrintedTable, read_printed
from research.rules.rows import LONGEST_ROW_TEXT, MOST_ROWS, OutcomeRow, read_rows, typed_total
from research.views.rewards import skills_given, slots, typed_gifts

# The name of the editor's own buttons. One sends "add", "paste", or the place of the row to remove.
EDIT = "edit_rows"
# The name of the box into which a table is pasted.
PASTED = "pasted_rows"
# The boxes that, when ticked, make the total something other than what a printed table expects.
CHANGE_TOTALS = {"pool": "A pool", "roll_under": "Roll under the skill", "against_dc": "Against a DC"}


def pasted_table(data: Mapping[str, Any]) -> tuple[PrintedTable | None, str]:
    """The table that the GM has just asked to use, if any, or else why it cannot be read."""
    try:
        return read_printed(data.get(PASTED, "")) if data.get(EDIT) == "paste" else None, ""
    except ValueError as error:
        return None, str(error)


def typed_number(typed: str) -> int | str | None:
    """Parse a whole number. Anything else stays as it was typed, to be shown again beside the error."""
    tidy = typed.strip().replace("−", "-")
    return typed_total(tidy) if re.fullmatch(r"[+-]?[0-9]{1,9}", tidy) else tidy or None


def _typed_row(data: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    return {
        "from": typed_number(data.get(f"{prefix}-from", "")),
        "steps": typed_number(data[f"{prefix}-steps"]),
        "text": data.get(f"{prefix}-text", ""),
        "tell_gm": f"{prefix}-tell_gm" in data,
        "gives": typed_gifts(data, f"{prefix}-gives"),
    }


def _edited(rows: list[dict[str, Any]], edit: str) -> list[dict[str, Any]]:
    if edit == "add" and len(rows) < MOST_ROWS:
        last = rows[-1]["from"] if rows else None
        start = last + 1 if isinstance(last, int) else 10
        return [*rows, {"from": start, "steps": 0, "text": "", "tell_gm": False, "gives": []}]
    return [row for place, row in enumerate(rows) if str(place) != edit] or rows


class RowsWidget(NamesSkills, forms.Widget):
    template_name = "research/table_editor.html"
    use_fieldset = True
    # Where its buttons send the form, and each row's chance, if that has been worked out.
    url = ""
    chances: Sequence[float] = ()
    # The texts that a row may give.
    texts: Sequence[tuple[int, str]] = ()
    # From the form that was sent: a table that has just been pasted, or else text that is still waiting, and why.
    pasted: PrintedTable | None = None
    waiting = fault = ""
    # The pasted table took the place of a row that tells the GM.
    lost_ticks = False
    # The project's dice in that form.
    dice = ""
    # The labels of the boxes ticked in that form which change the totals.
    ticked: Sequence[str] = ()

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> list[dict[str, Any]]:
        prefixes = (f"{name}-{place}" for place in range(MOST_ROWS + 1))
        rows = _edited([_typed_row(data, each) for each in prefixes if f"{each}-steps" in data], data.get(EDIT, ""))
        self.pasted, self.fault = pasted_table(data)
        self.dice = data.get("roll", "").strip()
        hidden = "roll_under" if data.get("pool") else ""
        self.ticked = [label for box, label in CHANGE_TOTALS.items() if data.get(box) and box != hidden]
        self.waiting = "" if self.pasted else data.get(PASTED, "").rstrip()
        self.lost_ticks = bool(self.pasted) and any(row["tell_gm"] for row in rows)
        rows = self.pasted.rows if self.pasted else rows
        return [row if place else row | {"from": None} for place, row in enumerate(rows)]

    def skills_in(self, value: Any) -> list[str]:
        return [skill for row in value for skill in skills_given(row["gives"])]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        chances = dict(enumerate(self.chances))
        rows = [
            {
                **row,
                "prefix": f"{name}-{place}",
                "chance": chances.get(place),
                "slots": slots(self.viewer, row["gives"], f"{name}-{place}-gives"),
            }
            for place, row in enumerate(value or ())
        ]
        return {
            "rows": rows,
            "url": self.url,
            "paste": {"table": self.pasted, "waiting": self.waiting, "fault": self.fault, "dice": self.dice},
            "ticked": and_list([f"“{label}”" for label in self.ticked]) if self.ticked else "",
            "lost_ticks": self.lost_ticks,
            "texts": self.texts,
            "full": len(rows) >= MOST_ROWS,
            "longest": LONGEST_ROW_TEXT,
        }


class RowsField(forms.Field):
    widget = RowsWidget

    def to_python(self, value: Any) -> list[OutcomeRow]:
        if self.widget.fault:
            raise ValidationError("Put the pasted table right and press “Use these rows” again, or empty its box.")
        if self.widget.waiting:
            raise ValidationError("Press “Use these rows” to see the table that you pasted, or empty its box.")
        with as_validation_error():
            return read_rows(value)
