"""A template whose copies come in sizes, such as crafting, where the price sets both the work and the materials."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, NotRequired, TypedDict

from campaigns.rules.amounts import Amount, amount_in_words, read_amounts
from campaigns.rules.dice_sums import LARGEST_AMOUNT
from campaigns.rules.sizes import NOT_TEXT
from campaigns.rules.tab_units import unit_key

LONGEST_UNIT = 30
HOW_LARGE = f"a number above 0 and up to {LARGEST_AMOUNT:,}, with at most two decimals"


class Sizing(TypedDict):
    """How a copy's size sets its goal and its price."""

    unit: str
    per_step: NotRequired[Annotated[float, "The size that one step makes. Under `hide_numbers`, for GMs only."]]
    share: Annotated[float, "The part of the size, from 0 to 1, that goes on the tab at the start."]


def _exact(number: float | Decimal) -> Fraction:
    """The number as it was written: 0.1 is a tenth, which no float is."""
    return Fraction(str(number))


def _is_within(number: Any, most: int) -> bool:
    return type(number) in (int, float, Decimal) and 0 <= number <= most


def hundredths_of(size: Any) -> int | None:
    """A size in hundredths of its unit, or None if it is not `HOW_LARGE`."""
    if not _is_within(size, LARGEST_AMOUNT) or not size:
        return None
    hundredths = 100 * _exact(size)
    return int(hundredths) if hundredths.denominator == 1 else None


def fixed_amount(text: str) -> Amount | None:
    """Read an amount that has one unit and no dice, and is above 0. Anything else gives None."""
    try:
        amount, *others = read_amounts(text)
    except ValueError:
        return None
    return None if others or amount.dice.dice or amount.hundredths <= 0 else amount


def read_sizing(given: object) -> Sizing:
    """Validate a template's `size`. Raises ValueError, with a sentence that says why."""
    if not isinstance(given, dict) or not {"unit", "per_step"} <= set(given) <= {"unit", "per_step", "share"}:
        raise ValueError("Give “unit”, “per_step” and, if starting has a price, “share”.")
    unit, share = given["unit"], given.get("share", 0)
    fits = isinstance(unit, str) and len(unit) <= LONGEST_UNIT and not NOT_TEXT.search(unit)
    one = fixed_amount(f"1 {unit}") if fits else None
    if one is None or one.hundredths != 100 or unit_key(one.unit) != unit_key(unit):
        raise ValueError(f"The unit is a word such as gp, of up to {LONGEST_UNIT} characters and with no number.")
    if hundredths_of(given["per_step"]) is None:
        raise ValueError(f"The size of a step is {HOW_LARGE}.")
    if not _is_within(share, 1):
        raise ValueError("The share is a number from 0 to 1, such as 0.5 for half.")
    return {"unit": one.unit, "per_step": given["per_step"], "share": share}


def typed_sizing(step: str, percent: float | None) -> Sizing:
    """Read a sizing as a form asks for it: a step such as "50 gp", and the share as a percentage."""
    if not (amount := fixed_amount(step)):
        raise ValueError("Write one amount above 0, with its unit and no dice, such as 50 gp.")
    share = float(_exact(percent or 0) / 100)
    return read_sizing({"unit": amount.unit, "per_step": amount.hundredths / 100, "share": share})


def as_typed(sizing: Sizing | None) -> tuple[str, float | None]:
    """The opposite of `typed_sizing`."""
    if not sizing:
        return "", None
    percent = 100 * _exact(sizing["share"])
    return size_of_steps(sizing, 1), int(percent) if percent.denominator == 1 else float(percent)


def read_size(typed: str, unit: str) -> Decimal:
    """Read a size that was typed with its unit or without. Raises ValueError, with a sentence that says why."""
    amount = fixed_amount(typed) or fixed_amount(f"{typed} {unit}")
    if amount is None or unit_key(amount.unit) != unit_key(unit):
        raise ValueError(f"Give it in {unit}, as {HOW_LARGE}.")
    return Decimal(amount.hundredths) / 100


def steps_for(sizing: Sizing, hundredths: int) -> int:
    return math.ceil(hundredths / (100 * _exact(sizing["per_step"])))


def price_of(sizing: Sizing, hundredths: int) -> int:
    """What starting costs, to the nearest hundredth. A half is rounded up."""
    return math.floor(hundredths * _exact(sizing["share"]) + Fraction(1, 2))


def size_of_steps(sizing: Sizing, steps: int) -> str:
    """The largest size that takes this many steps: "200 gp"."""
    return amount_in_words(int(100 * steps * _exact(sizing["per_step"])), sizing["unit"])


def share_in_words(sizing: Sizing) -> str:
    return {0.5: "half", 1: "all"}.get(sizing["share"], f"{100 * sizing['share']:g}%")


def scale_story(
    discoveries: Sequence[dict[str, Any]], roadblocks: Sequence[dict[str, Any]], old_goal: int, goal: int
) -> None:
    """Move each part's `at` in proportion to a new goal, rounding up. What followed a roadblock stays behind it.

    That may push some past the goal, so `fit_story` comes next.
    """
    story = [(part, False) for part in discoveries] + [(part, True) for part in roadblocks]
    reached = first_free = 0
    for part, is_roadblock in sorted(story, key=lambda each: (each[0]["at"], each[1])):
        reached = part["at"] = max(-(-part["at"] * goal // old_goal), reached if is_roadblock else first_free)
        first_free = reached + is_roadblock
