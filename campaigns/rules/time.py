"""Downtime and the clock."""

import inflection

MOST_AT_ONCE = 100_000
MOST_IN_ALL = 1_000_000_000
# The units that can be turned into one another, in hours of work.
HOURS_IN = {"hour": 1, "day": 8, "week": 56, "tenday": 80, "fortnight": 112, "month": 240, "year": 2920}


def balance_after_advance(balance: int, amount: int, cap: int | None) -> int:
    """An advance fills a balance up to the cap, and takes nothing from one that a grant put above it."""
    return balance + amount if cap is None else max(balance, min(balance + amount, cap))


def span(amount: float, unit: str) -> str:
    """An amount of time in the campaign's unit, which is given in the plural: "1 day", "3 watches"."""
    plural = f"{unit}s" if unit.casefold() in HOURS_IN else unit
    return f"{amount:,} {_singular(unit) if abs(amount) == 1 else plural}"


def date_in(reading: int, unit: str) -> str:
    """A point on the campaign's clock: "day 118"."""
    return f"{_singular(unit)} {reading:,}"


def every_in_words(amount: int, unit: str) -> str:
    """How often something comes round: "every day", "every 7 days"."""
    return f"every {span(amount, unit).removeprefix('1 ')}"


def converted(cost: int, old_unit: str, unit: str) -> int | None:
    """A cost in another unit, to the nearest whole one, and never free if it was not. None if there is no telling."""
    plain = (each.casefold().removeprefix("downtime ").removesuffix(" of downtime") for each in (old_unit, unit))
    old, new = map(_singular, plain)
    if old == new or not cost:
        return cost
    if old not in HOURS_IN or new not in HOURS_IN:
        return None
    return min(max(int(cost * HOURS_IN[old] / HOURS_IN[new] + 0.5), 1), MOST_AT_ONCE)


def _singular(unit: str) -> str:
    """The singular of a unit: "days of rest" gives "day of rest". What is no English plural, such as "DP", stays."""
    counted, of, rest = unit.partition(" of ")
    # Only "-es" needs the library, which is slow, and would make "1 wafe" of waves and "1 bonuse" of bonuses.
    if counted.lower().endswith(("bonuses", "focuses")):
        counted = counted[:-2]
    elif counted.lower().endswith("es") and not counted.lower().endswith("ves"):
        counted = inflection.singularize(counted)
    elif counted.lower().endswith("s") and not counted.lower().endswith("ss"):
        counted = counted[:-1]
    return counted + of + rest
