"""A file's log must lead to the file's figures, and must be safe to undo.

It is replayed twice at once. All its entries must follow on from each other. And those that still stand must make
sense by themselves at every step, since undo goes back through exactly those steps.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.db.models import Model

from campaigns.models import Character, Reading, Score
from campaigns.models.figures import figures
from campaigns.queries.kinds import KINDS
from research.models import Project, Researcher, Roadblock
from research.rules.methods import METHODS
from yaosc_web.transfer import shapes
from yaosc_web.transfer.columns import shape_of
from yaosc_web.transfer.kinds import FORMS
from yaosc_web.transfer.layout import SECTIONS, Row
from yaosc_web.transfer.shapes import Misfit, Shape, shown

# Undo is refused when it would take this below 0, so the standing entries alone may do that.
MAY_BE_OWED = "character.downtime"
CHANGES = shapes.list_of(
    shapes.in_order(shapes.text(50), shapes.whole(1), shapes.anything, shapes.anything), shapes.LARGEST
)


@cache
def _about(figure: str) -> tuple[type[Model], Any, Shape, bool]:
    """A figure's model, its value at the start, its shape, and whether it is a count."""
    model, name = figures()[figure]
    field: Any = model._meta.get_field(name)
    return model, field.get_default(), shape_of(field), name in model.COUNTS


def _concerns(entry: Row, figure: str, model: type[Model], row: Row) -> bool:
    """Undo finds the entries that rest on one by what they say that they are about, so that has to be the truth."""
    if model is Character:
        return row["id"] in entry["cast"] and (figure == MAY_BE_OWED or not entry["skill"])
    if model in (Score, Reading):
        same_skill = row["skill"] == entry["skill"] or entry["kind"] == "character"
        return row["character"] == entry["character"] and same_skill and row.get("text") in (None, entry["text"])
    if model is Researcher:
        return row["project"] == entry["project"] and row["character"] in entry["cast"]
    if model in (Project, Roadblock):
        return row["id"] == entry[str(model._meta.model_name)]
    return True


class Replay:
    def __init__(self, rows: Mapping[type[Model], Mapping[int, Row]]) -> None:
        self._rows = rows
        self._running: dict[tuple[str, int], Any] = {}
        self._standing: dict[tuple[str, int], Any] = {}
        self._touched: set[tuple[type[Model], int]] = set()
        self._voids_to_come: set[int] = set()

    def follow(self, entry: Row) -> None:
        self._follow_voids(entry)
        try:
            CHANGES(entry["changes"])
            touched = {self._change(entry, *change) for change in entry["changes"]}
            if entry["kind"] != "void" and not KINDS[entry["kind"]].voidable and touched & self._touched:
                raise Misfit("sets up something that is already in play")
            self._touched |= touched
            if (Project, entry["project"]) in touched:
                self._check_insight(entry["project"])
        except Misfit as misfit:
            raise misfit.under("changes") from None

    def _follow_voids(self, entry: Row) -> None:
        if entry["kind"] == "void":
            self._voids_to_come.discard(entry["id"])
        if void := entry["voided_by"]:
            if not KINDS[entry["kind"]].voidable:
                raise Misfit("is set, but this kind of entry cannot be voided", "voided_by")
            if void <= entry["id"]:
                raise Misfit("must be a later entry", "voided_by")
            self._voids_to_come.add(void)

    def _change(self, entry: Row, figure: str, pk: int, before: Any, after: Any) -> tuple[type[Model], int]:
        if figure not in figures():
            raise Misfit(f"names {shown(figure)}, which is not a figure")
        model, start, shape, is_count = _about(figure)
        key, row = (figure, pk), self._rows[model].get(pk)
        if row is None:
            raise Misfit(f"names the id {pk}, which is not in “{SECTIONS[model].name}”")
        try:
            shape(before)
            shape(after)
        except Misfit as misfit:
            raise Misfit(f"has a value of {figure} that {misfit.complaint}") from None
        if before != (held := self._running.get(key, start)):
            raise Misfit(f"starts {figure} from {shown(before)}, but the log had it at {shown(held)}")
        self._running[key] = after
        if entry["kind"] == "void":
            return model, pk

        least, most = FORMS[entry["kind"]].changes.get(figure, (1, 0))
        if not least <= (after - before if is_count else 0) <= most or not _concerns(entry, figure, model, row):
            raise Misfit(f"has a change to {figure} that this entry could not have made")
        if not entry["voided_by"]:
            held = self._standing.get(key, start)
            self._standing[key] = held + after - before if is_count else after
            if not (figure == MAY_BE_OWED or shapes.fits(shape, self._standing[key]) if is_count else held == before):
                raise Misfit(f"takes {figure} on from an entry that has been voided")
        return model, pk

    def _check_insight(self, pk: int) -> None:
        method, die, insight, crossed, head_start, first_crossed = (
            self._standing.get((f"project.{name}", pk), _about(f"project.{name}")[1])
            for name in ("method", "die", "insight", "crossed", "head_start", "first_crossed")
        )
        rules = METHODS[method]
        if rules.insight_stops_at_die and max(insight, len(first_crossed) or head_start) > die:
            raise Misfit(f"leaves the project with more insight than its d{die} has faces")
        if len(crossed) != (insight if rules.uses_card else 0) or max([0, *crossed, *first_crossed]) > die:
            raise Misfit("leaves the project with a card that does not fit its die and its insight")

    def disagreement(self) -> str | None:
        """Once every entry has been followed: what is wrong with where they ended, if anything."""
        if self._voids_to_come:
            return f"Entry {min(self._voids_to_come)} is said to have voided another, but the log has no such undo."
        for figure, (model, name) in figures().items():
            start = _about(figure)[1]
            for pk, row in self._rows[model].items():
                for log, values in (("the log gives", self._running), ("the entries that stand give", self._standing)):
                    if row[name] != (replayed := values.get((figure, pk), start)):
                        return (
                            f"In “{SECTIONS[model].name}”, id {pk}: “{name}” is {shown(row[name])}, but {log} "
                            f"{shown(replayed)}. Only play changes such a figure, so leave it as it was."
                        )
        return None
