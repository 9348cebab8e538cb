"""Figures: the columns that only change through the log.

An entry's `changes` is a list of `[figure, row id, before, after]`, where a figure is named "model.field".
"""

from functools import cache
from typing import Any, ClassVar, NamedTuple

from django.apps import apps
from django.db import models


class Change(NamedTuple):
    figure: str
    row: int
    before: Any
    after: Any


class HasFigures(models.Model):
    """A row that holds figures. Each starts at its field's default."""

    # Undo takes the difference off a count, so later changes to it survive. Any other figure is put back as it was.
    COUNTS: ClassVar[tuple[str, ...]] = ()
    STATES: ClassVar[tuple[str, ...]] = ()

    class Meta:
        abstract = True


@cache
def figures() -> dict[str, tuple[type[HasFigures], str]]:
    """The model and field of every figure, by its name."""
    return {
        f"{model._meta.model_name}.{field}": (model, field)
        for model in apps.get_models()
        if issubclass(model, HasFigures)
        for field in (*model.COUNTS, *model.STATES)
    }
