"""Field types and bounds that the models of both apps share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models

from campaigns.rules.sizes import LONGEST_PROSE

# Above any total that play reaches, and below what a database column holds.
LARGEST_COUNT = 2_000_000_000


def within(low: int, high: int) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def range_of(field: Any) -> tuple[int, int]:
    """The range that a field states with `within`. A number that states none is a count."""
    limits = {type(each): getattr(each, "limit_value", 0) for each in field.deconstruct()[3].get("validators", ())}
    return limits.get(MinValueValidator, 0), limits.get(MaxValueValidator, LARGEST_COUNT)


@contextmanager
def as_complaint(field: str = "") -> Iterator[None]:
    """Around a reader from `rules`, which knows no Django, and so says what is wrong in a ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValidationError({field: str(error)} if field else str(error)) from None


def values_of(row: object, names: Iterable[str]) -> dict[str, Any]:
    """Settings to hand to an action or a form. For showing, see `queries.viewer.pick`."""
    return {name: getattr(row, name) for name in names}


def prose() -> "models.TextField[str, str]":
    """Markdown. A TextField's `max_length` binds forms only, so the validator says it again."""
    return models.TextField(blank=True, max_length=LONGEST_PROSE, validators=[MaxLengthValidator(LONGEST_PROSE)])


def never_negative(model: str, *fields: str) -> list[models.BaseConstraint]:
    return [
        models.CheckConstraint(condition=models.Q(**{f"{field}__gte": 0}), name=f"{model}_{field}_not_negative")
        for field in fields
    ]


class Link(models.Model):
    """One item of a row's list of other rows, such as a text's holders. The list is in the order of these ids."""

    # The attribute that holds the listed row's id.
    TARGET: ClassVar[str]
    # Where an empty list means everyone: the parent's switch that a deletion turns on instead, and what it makes it.
    IF_EMPTIED: ClassVar[tuple[str, str] | None] = None

    class Meta:
        abstract = True


class IdList(models.JSONField):
    """Only the first migrations use this, and released migrations are never edited."""

    def __init__(self, to: str, **options: Any) -> None:
        self.to = to
        super().__init__(**options)

    def deconstruct(self) -> Any:
        name, path, args, options = super().deconstruct()
        return name, path, [self.to, *args], options
