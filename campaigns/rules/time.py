"""Downtime and the clock."""

from functools import lru_cache

import inflection

MOST_AT_ONCE = 100_000
MOST_IN_ALL = 1_000_000_000


def balance_after_advance(balance: int, amount: int, cap: int | None) -> int:
    """An advance fills a balance up to the cap, and takes nothing from one that a grant put above it."""
    return balance + amount if cap is None else max(balance, min(balance + amount, cap))


def span(amount: float, unit: str) -> str:
    """An amount of time in the campaign's unit, which is given in the plural: "1 day", "3 watches"."""
    return f"{amount:,} {_singular(unit) if abs(amount) == 1 else unit}"


def date_in(reading: int, unit: str) -> str:
    """A point on the campaign's clock: "day 118"."""
    return f"{_singular(unit)} {reading:,}"


@lru_cache(maxsize=256)
def _singular(unit: str) -> str:
    """In "days of rest" it is the days that are counted. What is no English plural, such as "DP", stays."""
    counted, of, rest = unit.partition(" of ")
    # The library would make "1 wafe" of waves.
    if counted.endswith("ves"):
        counted = counted.removesuffix("s")
    elif counted.lower().endswith("s"):
        counted = inflection.singularize(counted)
    return counted + of + rest
