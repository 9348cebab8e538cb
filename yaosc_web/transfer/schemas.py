"""The types of a file's rows, from the models' fields. A model gives those of its JSON columns in `JSON_TYPES`."""

import datetime
import decimal
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from msgspec import Meta

from campaigns.files import Unreadable, printable
from campaigns.models import Character, Entry, Part, Skill
from campaigns.models.fields import LARGEST_COUNT, range_of
from campaigns.models.figures import Figure
from yaosc_web.transfer.layout import FileSection, Listing
from yaosc_web.transfer.models import FormerPlayer

Id = Annotated[int, Meta(ge=1, le=LARGEST_COUNT)]
MOST_LISTED = 2000
# Far enough from the calendar's ends that no time zone or timetable falls off them.
YEARS = range(1970, 9000)
PLAIN: dict[type, Any] = {
    models.BooleanField: bool,
    models.FloatField: float,
    models.DecimalField: decimal.Decimal,
    models.DateTimeField: Annotated[datetime.datetime, Meta(tz=True)],
    models.DateField: datetime.date,
    models.TimeField: Annotated[datetime.time, Meta(tz=False)],
    models.DurationField: datetime.timedelta,
    models.UUIDField: uuid.UUID,
}
WORDS = {"int": "a whole number", "float": "a number", "str": "text", "bool": "true or false", "array": "a list"}


def fault(place: str, error: Exception) -> Unreadable:
    """Puts msgspec's complaints, and our own, in the words of someone who is editing the file."""
    said, _, path = printable(str(error))[:300].partition(" - at `$")
    said = re.sub(r"Object contains unknown field `(.*)`", r"“\1” does not belong there", said)
    said = re.sub(r"Object missing required field `(.*)`", r"“\1” is missing", said)
    said = re.sub(r"`(.*?)`", lambda found: " or ".join(WORDS.get(x, x) for x in found[1].split(" | ")), said)
    said = said.replace("Invalid enum value", "there is no such choice as").replace("Expected", "expected")
    place += f", “{path.strip('.`')}”" if path else ""
    return Unreadable(f"In {place}: {said.rstrip('.')}.")


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except ValueError as error:
        raise fault(place, error) from None


def name_of(model: type[models.Model]) -> Any:
    """The type of the value that refers to one of this model's rows."""
    return str if model is Skill else Id


def _type_of(field: Any) -> Any:
    if field.is_relation:
        return name_of(field.related_model)
    if field.choices:
        return Literal[(*(value for value, _ in field.flatchoices), *[""] * (field.blank and not field.null))]
    match field:
        case models.IntegerField():
            return Annotated[int, Meta(ge=range_of(field)[0], le=range_of(field)[1])]
        case models.CharField() | models.TextField():
            return Annotated[str, Meta(min_length=int(not field.blank), max_length=field.max_length)]
        case models.BinaryField():
            return Annotated[bytes, Meta(min_length=1, max_length=field.max_length)]
        case models.JSONField():
            usual = field.default if field.default in (list, dict) else Any
            return getattr(field.model, "JSON_TYPES", {}).get(field.name, usual)
    return next(PLAIN[kind] for kind in type(field).__mro__ if kind in PLAIN)


@cache
def type_of(field: Any) -> Any:
    return _type_of(field) | None if field.null else _type_of(field)


@cache
def validators_of(field: Any) -> list[Any]:
    """A field's validators, less those that its msgspec type already enforces."""
    said = (MinValueValidator, MaxValueValidator) if isinstance(field, models.IntegerField) else ()
    own = [each for each in field.deconstruct()[3].get("validators", ()) if not isinstance(each, said)]
    return [*own, _in_calendar] if isinstance(field, models.DateField) else own


def _in_calendar(when: datetime.date) -> None:
    if when.year not in YEARS:
        raise ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")


def validate(field: Any, value: Any) -> None:
    if (field.blank or field.null) and value in field.empty_values:
        return
    for validator in validators_of(field):
        try:
            validator(value)
        except ValidationError as error:
            raise ValueError(f"{error.messages[0]} - at `${field.name}`") from None


def list_type(listing: Listing) -> Any:
    fewest = getattr(listing.model, "FEWEST_IMPORTED", 0)
    return Annotated[list[type_of(listing.target)], Meta(min_length=fewest, max_length=MOST_LISTED)]  # type: ignore[misc]


def record(fields: list[Any]) -> Any:
    """A msgspec type with these keys and no others, so that a misspelt `hidden` cannot quietly show a secret."""
    return msgspec.defstruct("Record", fields, kw_only=True, forbid_unknown_fields=True)


def column(field: Any) -> tuple[Any, ...]:
    if field.has_default() and callable(field.default):
        return field.name, type_of(field), msgspec.field(default_factory=field.default)
    if field.has_default() or field.null or field.blank:
        return field.name, type_of(field), field.get_default()
    return field.name, type_of(field)


@cache
def row_type(section: FileSection) -> Any:
    fields: list[Any] = [("id", Literal[1], 1) if section.single else ("id", Id)]
    fields += map(column, section.columns.values())
    for name, listing in section.listings.items():
        fields.append((name, list_type(listing), *([] if hasattr(listing.model, "FEWEST_IMPORTED") else [[]])))
    if section.model is Character:
        fields.append(("player", type_of(FormerPlayer._meta.get_field("username")) | None, None))
    if section.model is Entry:
        role = type_of(Part._meta.get_field("role"))
        fields += [("cast", list[Id], []), ("roles", list[role], [])]  # type: ignore[valid-type]
    return record(fields)


@cache
def change_type(figure: Figure) -> Any:
    return tuple[name_of(figure.model), type_of(figure.field), type_of(figure.field)]  # type: ignore[misc]
