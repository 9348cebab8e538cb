"""Field types and bounds that the models of both apps share."""

from typing import Any

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models

LONGEST_TITLE = 200
LONGEST_NAME = 100
LONGEST_SKILL = 80
LONGEST_NOTE = 1000
LONGEST_PROSE = 20_000


def within(low: int, high: int) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def prose() -> "models.TextField[str, str]":
    """Markdown. A TextField's `max_length` binds forms only, so the validator says it again."""
    return models.TextField(blank=True, max_length=LONGEST_PROSE, validators=[MaxLengthValidator(LONGEST_PROSE)])


def never_negative(model: str, *fields: str) -> list[models.BaseConstraint]:
    return [
        models.CheckConstraint(condition=models.Q(**{f"{field}__gte": 0}), name=f"{model}_{field}_not_negative")
        for field in fields
    ]


class IdList(models.JSONField):
    """The ids of some of the campaign's rows, in order.

    Characters and projects are only ever deleted with their campaign, so these cannot dangle, and reading one
    costs no query. `to` names the model, so that an import can renumber them.
    """

    def __init__(self, to: str, **options: Any) -> None:
        self.to = to
        super().__init__(**{"default": list, "blank": True, **options})

    def deconstruct(self) -> Any:
        name, path, args, options = super().deconstruct()
        return name, path, [self.to, *args], options
