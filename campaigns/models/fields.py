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
def as_validation_error(field: str = "") -> Iterator[None]:
    """Turn a ValueError into a ValidationError. The parsers in `rules` raise the former, as they do not use Django."""
    try:
        yield
    except ValueError as error:
        raise ValidationError({field: str(error)} if field else str(error)) from None


def values_of(row: object, names: Iterable[str]) -> dict[str, Any]:
    """The named attributes as a dict, for an action or a form. For showing them, see `queries.viewer.pick`."""
    return {name: getattr(row, name) for name in names}


def prose() -> "models.TextField[str, str]":
    """A field for Markdown. A TextField's `max_length` applies only to forms, so a validator repeats it."""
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
    # For lists where empty means everyone. If a deletion empties the list, this boolean field of the parent is turned
    # on instead. The second item is the word for that state.
    IF_EMPTIED: ClassVar[tuple[str, str] | None] = None

    class Meta:
        abstract = True


class IdList(models.JSONField):
    """A JSON list of ids. It is kept only because the first migrations use it, and those are never edited."""

    def __init__(self, to: str, **options: Any) -> None:
        self.to = to
        super().__init__(**options)

    def deconstruct(self) -> Any:
        name, path, args, options = super().deconstruct()
        return name, path, [self.to, *args], options
