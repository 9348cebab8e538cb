"""What voiding some entries would do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, TypedDict

from django.db.models import Model

from campaigns.models import Character, Entry, TabLine
from campaigns.models.figures import Change, Figure, HasFigures, figures
from campaigns.queries.kinds import KINDS
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.amounts import amount_in_words


class FigureRestored(TypedDict):
    whose: str
    figure: str
    now: str
    then: str


def restored_figures(viewer: Viewer, newest_first: Sequence[Entry]) -> dict[tuple[HasFigures, Figure], Any]:
    """The value that each figure takes when these entries' changes are inverted.

    The log may name a row that has since been deleted. A change to one is passed over, and a link to one is cleared.
    """
    changes = [Change(*change) for entry in newest_first for change in reversed(entry.changes)]
    wanted: dict[type[Model], set[int]] = defaultdict(set)
    for change in changes:
        figure = figures()[change.figure]
        wanted[figure.model].add(change.row)
        if figure.names and change.before:
            wanted[figure.names].add(change.before)
    rows: dict[type[Model], Any] = {model: viewer.rows.named_in_log(model, pks) for model, pks in wanted.items()}

    restored: dict[tuple[HasFigures, Figure], Any] = {}
    for change in changes:
        figure = figures()[change.figure]
        if (row := rows[figure.model].get(change.row)) is None:
            continue
        if figure.is_count:
            present = restored.get((row, figure), getattr(row, figure.attribute))
            restored[row, figure] = present - change.after + change.before
        elif figure.names and change.before and change.before not in rows[figure.names]:
            restored[row, figure] = None
        else:
            restored[row, figure] = change.before
    return restored


def kinds_among(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    """How many there are of each kind, the commonest first."""
    counts = Counter(KINDS[entry.kind].label for entry in entries)
    return [(label, f"{count:,}") for label, count in counts.most_common()]


def _whose(viewer: Viewer, row: object) -> str:
    if character_id := getattr(row, "character_id", None) or getattr(row, "teacher_id", None):
        skill = skill_name(viewer, getattr(row, "skill_id", None))
        return " · ".join(filter(None, [viewer.rows.one(Character, character_id).name, skill]))
    return getattr(row, "title", "") or getattr(row, "name", "")


def _in_words(viewer: Viewer, row: HasFigures, figure: Figure, value: Any) -> str:
    if isinstance(row, TabLine) and value:
        return f"{amount_in_words(value, row.unit, counted=row.counted)} {'owed' if value < 0 else 'earned'}"
    if isinstance(value, bool | dict):
        return "yes" if value else "no"
    if figure.names and value:
        return _whose(viewer, viewer.rows.named_in_log(figure.names, [value])[value])
    return "none" if value in (None, "", []) else ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def what_comes_back(viewer: Viewer, newest_first: Sequence[Entry]) -> list[FigureRestored]:
    viewer.require_gm()
    return [
        {
            "whose": _whose(viewer, row),
            "figure": figure.field.verbose_name,
            "now": _in_words(viewer, row, figure, getattr(row, figure.attribute)),
            "then": _in_words(viewer, row, figure, value),
        }
        for (row, figure), value in restored_figures(viewer, newest_first).items()
        if value != getattr(row, figure.attribute)
    ]
