"""What voiding some entries would do."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from campaigns.models import Character, Entry
from campaigns.models.figures import Change, HasFigures, figures
from campaigns.queries.viewer import View, Viewer


def restored_figures(viewer: Viewer, newest_first: Sequence[Entry]) -> dict[tuple[HasFigures, str], Any]:
    """The value that each figure takes when these entries' changes are inverted."""
    changes = [Change(*change) for entry in newest_first for change in reversed(entry.changes)]
    wanted: dict[type[HasFigures], set[int]] = defaultdict(set)
    for change in changes:
        wanted[figures()[change.figure][0]].add(change.row)
    rows = {model: viewer.rows.linked(model, pks) for model, pks in wanted.items()}

    restored: dict[tuple[HasFigures, str], Any] = {}
    for change in changes:
        model, field = figures()[change.figure]
        row = rows[model][change.row]
        present = restored.get((row, field), getattr(row, field))
        restored[row, field] = present - change.after + change.before if field in model.COUNTS else change.before
    return restored


def _whose(viewer: Viewer, row: HasFigures) -> str:
    character_id = getattr(row, "character_id", None) or getattr(row, "teacher_id", None)
    if character_id:
        return " · ".join(filter(None, [viewer.rows.one(Character, character_id).name, getattr(row, "skill", "")]))
    return getattr(row, "title", "") or getattr(row, "name", "")


def _in_words(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(map(str, value)) or "none") if isinstance(value, list) else value


def what_comes_back(viewer: Viewer, newest_first: Sequence[Entry]) -> list[View]:
    viewer.require_gm()
    return [
        {
            "whose": _whose(viewer, row),
            "figure": row._meta.get_field(field).verbose_name,  # type: ignore[union-attr]
            "now": _in_words(getattr(row, field)),
            "then": _in_words(value),
        }
        for (row, field), value in restored_figures(viewer, newest_first).items()
        if value != getattr(row, field)
    ]
