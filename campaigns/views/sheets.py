"""The table of skills in a character's form."""

from collections import Counter
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaigns.queries.skills import now_called, present_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key, tidy_name
from campaigns.rules.sizes import MOST_SKILLS_ON_A_SHEET

COLUMNS = ("name", "score", "ranks")
FIGURES = ("score", "ranks")
SPARE_LINES = 3

Lines = list[dict[str, Any]]


class SheetWidget(forms.Widget):
    template_name = "campaigns/sheet_widget.html"
    use_fieldset = True

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Lines:
        columns = (data.getlist(f"{name}_{column}") for column in COLUMNS)
        lines = (dict(zip(COLUMNS, cells, strict=True)) for cells in zip_longest(*columns, fillvalue=""))
        return [line for line in lines if any(cell.strip() for cell in line.values())]

    def format_value(self, value: Any) -> Any:
        return [*(value or ()), *[dict.fromkeys(COLUMNS, "")] * SPARE_LINES]


class SheetField(forms.Field):
    widget = SheetWidget

    def to_python(self, value: Any) -> Lines:
        if len(value) > 2 * MOST_SKILLS_ON_A_SHEET:
            raise ValidationError(f"There is room for {MOST_SKILLS_ON_A_SHEET} skills on a sheet.")
        lines: Lines = []
        keys = set()
        for typed in value:
            name = tidy_name(typed["name"])
            if name and skill_key(name) in keys:
                raise ValidationError(f"{name} is listed twice.")
            keys.add(skill_key(name))
            try:
                lines.append({"name": name, **{figure: int(typed[figure] or 0) for figure in FIGURES}})
            except ValueError as error:
                raise ValidationError(f"{name or 'A line with no name'}: score and ranks are whole numbers.") from error
        return lines


def named_lines(seen: Lines, typed: Lines) -> Lines:
    """Drop the lines that have no name, and refuse a number that was typed with no name beside it.

    A line whose name was emptied is no mistake: that takes the skill off the sheet.
    """
    kept = by_skill(typed)
    emptied = [{**line, "name": ""} for line in seen if skill_key(line["name"]) not in kept]
    for line in typed:
        if line in emptied:
            emptied.remove(line)
        elif not line["name"] and (number := line["score"] or line["ranks"]):
            raise ValidationError(f"Which skill is the {number} for? Name it, or empty its line.")
    return [line for line in typed if line["name"]]


def under_present_names(viewer: Viewer, lines: Lines) -> Lines:
    """The lines with their skills' present names, in case one was renamed or merged since the form was opened."""
    return [{**line, "name": present_name(viewer, line["name"])} for line in lines]


def former_names_in(viewer: Viewer, lines: Lines) -> dict[str, str]:
    """For each name that a skill no longer has, a sentence that says so. Two lines for one skill are refused."""
    names = {line["name"]: present_name(viewer, line["name"]) for line in lines}
    keys = Counter(map(skill_key, names.values()))
    former = {old: new for old, new in names.items() if old != new}
    for old, new in former.items():
        if keys[skill_key(new)] > 1:
            raise ValidationError(f"{old} is now called {new}, which has a line already. Empty the name {old}.")
    return {skill_key(old): now_called(old, new) for old, new in former.items()}


def by_skill(lines: Lines) -> dict[str, Mapping[str, Any]]:
    return {skill_key(line["name"]): line for line in lines}


def differences(seen: Lines, wanted: Lines) -> Lines:
    """The lines to send to the action: only the figures that were changed, and the skills that were taken off."""
    before, after = by_skill(seen), by_skill(wanted)
    changed = [
        {"name": line["name"], **figures}
        for key, line in after.items()
        if (figures := {figure: line[figure] for figure in FIGURES if line[figure] != before.get(key, {}).get(figure)})
    ]
    return [*changed, *({"name": line["name"], "remove": True} for key, line in before.items() if key not in after)]
