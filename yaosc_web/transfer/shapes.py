"""What a value in one of our files must look like. A shape is a function that raises `Misfit`, or does nothing."""

import datetime
import json
from collections.abc import Callable, Collection, Mapping
from typing import Any

from campaigns.files import quoted
from yaosc_web.hosting.parsers import NOT_TEXT

Shape = Callable[[Any], None]

# Above any total that play reaches, and with room to play on below what a database column holds.
LARGEST = 2_000_000_000
# Far enough from the calendar's ends that no time zone or timetable falls off them.
YEARS = range(1970, 9000)


class Misfit(Exception):
    """What is wrong with a value, as the rest of a sentence about it. `path` leads to the value."""

    def __init__(self, complaint: str, *path: str | int) -> None:
        self.complaint, self.path = complaint, path

    def under(self, step: str | int) -> "Misfit":
        return Misfit(self.complaint, step, *self.path)

    def __str__(self) -> str:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path).lstrip(".")
        return f"{f'“{place}”' if place else 'it'} {self.complaint}"


def shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return f"a list of {len(value):,}" if isinstance(value, list) else "an object"
    return quoted(value) if isinstance(value, str) else json.dumps(value)[:30]


def expected(what: str, value: Any) -> Misfit:
    return Misfit(f"must be {what}, not {shown(value)}")


def fits(shape: Shape, value: Any) -> bool:
    try:
        shape(value)
    except Misfit:
        return False
    return True


def whole(low: int = -LARGEST, high: int = LARGEST) -> Shape:
    def check(value: Any) -> None:
        if type(value) is not int or not low <= value <= high:
            raise expected(f"a whole number from {low:,} to {high:,}", value)

    return check


def flag(value: Any) -> None:
    if type(value) is not bool:
        raise expected("true or false", value)


def chance(value: Any) -> None:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise expected("a number from 0 to 1", value)


def text(longest: int, *, blank: bool = True) -> Shape:
    def check(value: Any) -> None:
        if type(value) is not str or len(value) > longest or not (value or blank):
            raise expected(f"text of {'at most' if blank else '1 to'} {longest:,} characters", value)
        if NOT_TEXT.search(value):
            raise Misfit("holds a NUL character or half of a surrogate pair")

    return check


def one_of(choices: Collection[Any], what: str = "") -> Shape:
    """`choices` is looked at afresh each time, so it may still be growing."""

    def check(value: Any) -> None:
        if type(value) not in (int, str) or value not in choices:
            raise expected(what or f"one of {', '.join(map(str, choices))}", value)

    return check


def moment(value: Any) -> None:
    try:
        when = datetime.datetime.fromisoformat(value)
    except (TypeError, ValueError):
        when = None
    if when is None or when.tzinfo is None or when.year not in YEARS:
        raise expected("a time such as 2025-03-01T19:30:00+00:00", value)


def time_of_day(value: Any) -> None:
    try:
        if datetime.time.fromisoformat(value).tzinfo is None:
            return
    except (TypeError, ValueError):
        pass
    raise expected("a time of day such as 19:30:00", value)


def or_null(shape: Shape) -> Shape:
    return lambda value: None if value is None else shape(value)


def list_of(shape: Shape, most: int, *, least: int = 0, distinct: bool = False) -> Shape:
    def check(value: Any) -> None:
        if type(value) is not list or not least <= len(value) <= most:
            raise expected(f"a list of {most:,}" if least == most else f"a list of {least} to {most:,}", value)
        for position, item in enumerate(value):
            try:
                shape(item)
            except Misfit as misfit:
                raise misfit.under(position) from None
        if distinct and len(set(value)) < len(value):
            raise Misfit("lists something twice")

    return check


def in_order(*shapes: Shape) -> Shape:
    """A list in which each place has a meaning of its own."""

    def check(value: Any) -> None:
        if type(value) is not list or len(value) != len(shapes):
            raise expected(f"a list of {len(shapes)}", value)
        for position, item in enumerate(value):
            try:
                shapes[position](item)
            except Misfit as misfit:
                raise misfit.under(position) from None

    return check


def record(shapes: Mapping[str, Shape], *, optional: Collection[str] = ()) -> Shape:
    """An object with these keys and no others: a misspelt `hidden` must not quietly show a secret."""
    required = shapes.keys() - set(optional)

    def check(value: Any) -> None:
        if type(value) is not dict:
            raise expected("an object", value)
        for name, item in value.items():
            if name not in shapes:
                raise Misfit(f"has {quoted(name)}, which does not belong there")
            try:
                shapes[name](item)
            except Misfit as misfit:
                raise misfit.under(name) from None
        if not required <= value.keys():
            raise Misfit("is missing", min(required - value.keys()))

    return check


def anything(value: Any) -> None:
    """For a value whose shape depends on its neighbours, and which is checked once they have been."""
