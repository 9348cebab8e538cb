"""Figures: the columns that only change through the log.

An entry's `changes` is a list of `[figure, row id, before, after]`, where a figure is named "model.field". All that
undo, export and import know of a figure comes from its field: its default, its range, and the model that it names.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

from django.apps import apps
from django.db import models

from campaigns.models.fields import range_of
from campaigns.rules.refusals import Refused


class Change(NamedTuple):
    figure: str
    row: int
    before: Any
    after: Any


def score_gained(changes: Iterable[Sequence[Any]]) -> int:
    return sum(after - before for figure, _, before, after in changes if figure == "score.score")


class HasFigures(models.Model):
    # Undo takes the difference off a count, so later changes to it survive. Any other figure is put back as it was.
    COUNTS: ClassVar[tuple[str, ...]] = ()
    STATES: ClassVar[tuple[str, ...]] = ()
    # Figures that only keep the books, and are left out of an undo's preview.
    UNLISTED: ClassVar[tuple[str, ...]] = ()
    # What the preview calls a figure, where its field's name would mean little to a GM.
    LABELS: ClassVar[dict[str, str]] = {}

    class Meta:
        abstract = True

    def label(self, figure: "Figure") -> str:
        """What an undo's preview calls a figure."""
        return self.LABELS.get(figure.attribute) or str(figure.field.verbose_name)

    def as_shown(self, figure: "Figure", value: Any) -> Any:
        """A figure's value as pages give it."""
        return value

    def out_of_range(self, figure: "Figure") -> Refused:
        """The refusal for a change, or an undo, that would take this figure outside its range."""
        low, high = figure.bounds
        return Refused("out_of_range", f"That would take {figure.field.verbose_name} outside {low:,} to {high:,}.")


@dataclass(frozen=True)
class Figure:
    model: type[HasFigures]
    attribute: str

    @cached_property
    def field(self) -> Any:
        return self.model._meta.get_field(self.attribute)

    @property
    def is_count(self) -> bool:
        return self.attribute in self.model.COUNTS

    @cached_property
    def bounds(self) -> tuple[int, int]:
        return range_of(self.field)

    @property
    def names(self) -> type[models.Model] | None:
        """The model whose ids its values are, if they are ids."""
        return self.field.related_model

    def allows(self, value: Any) -> bool:
        return not self.is_count or self.bounds[0] <= value <= self.bounds[1]


@cache
def figures() -> dict[str, Figure]:
    return {
        f"{model._meta.model_name}.{attribute}": Figure(model, attribute)
        for model in apps.get_models()
        if issubclass(model, HasFigures)
        for attribute in (*model.COUNTS, *model.STATES)
    }
