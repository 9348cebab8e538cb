"""A table of outcomes, and the dice that are rolled on it, as a GM writes them."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypedDict

from campaigns.rules.dice_sums import D66_SIDES, LONGEST_SUM, plain_signs, read_dice
from campaigns.rules.sizes import NOT_TEXT

MOST_ROWS, LONGEST_ROW_TEXT, MOST_REWARDS = 100, 1000, 10
STEPS, TOTALS = (-10, 100), (-2000, 2000)
USUAL_ROLL = "1d20"

# What anyone who may see a project's numbers knows of a row. `from` is null in the first, which catches the rest.
Band = TypedDict("Band", {"from": int | None, "steps": int})


class OutcomeRow(Band):
    text: str
    tell_gm: bool
    gives: list[dict[str, Any]]


class Handful(NamedTuple):
    dice: int
    sides: int

    @property
    def is_d66(self) -> bool:
        """Whether each die is two d6, read as tens and units."""
        return self.sides == D66_SIDES

    @property
    def is_one_die(self) -> bool:
        return self.dice == 1 and not self.is_d66


def read_roll(text: str) -> Handful:
    """Parse dice such as "2d6". Raises ValueError, with a sentence that says what is wrong."""
    dice = read_dice(plain_signs(text)) if len(text) <= LONGEST_SUM and text.isascii() else None
    if not dice:
        raise ValueError("Write one kind of dice with nothing added, such as 1d20, 2d6, d% or d66.")
    return Handful(*dice)


def typed_total(digits: str) -> int:
    """A total as it is printed. Percentile dice show a hundred as 00."""
    return 100 if digits == "00" else int(digits)


def _is_within(value: object, bounds: tuple[int, int]) -> bool:
    return type(value) is int and bounds[0] <= value <= bounds[1]


def _read_row(given: object, above: OutcomeRow | None) -> OutcomeRow:
    if not isinstance(given, Mapping) or not given.keys() <= OutcomeRow.__annotations__.keys():
        raise ValueError("it may have “from”, “steps”, “text”, “tell_gm” and “gives”, and nothing else")
    row: Any = {"from": None, "steps": 0, "text": "", "tell_gm": False, "gives": []}
    row |= {name: value for name, value in given.items() if value is not None}
    if above is None and row["from"] is not None:
        raise ValueError("the first row catches every lower total, so its “from” is null")
    if above and not _is_within(row["from"], TOTALS):
        raise ValueError(f"give the total that it starts from, a whole number from {TOTALS[0]:,} to {TOTALS[1]:,}")
    if above and above["from"] is not None and row["from"] <= above["from"]:
        raise ValueError(f"it must start from a higher total than the row before, which starts from {above['from']}")
    if not _is_within(row["steps"], STEPS):
        raise ValueError(f"its steps are a whole number from {STEPS[0]} to {STEPS[1]}")
    text = row["text"]
    if not isinstance(text, str) or len(text) > LONGEST_ROW_TEXT or NOT_TEXT.search(text):
        raise ValueError(f"its text is plain text of at most {LONGEST_ROW_TEXT:,} characters")
    if not isinstance(row["tell_gm"], bool):
        raise ValueError("“tell_gm” is true or false")
    gives = row["gives"]
    if not isinstance(gives, list) or len(gives) > MOST_REWARDS or not all(isinstance(each, dict) for each in gives):
        raise ValueError(f"“gives” is a list of at most {MOST_REWARDS} rewards")
    whole: OutcomeRow = row | {"text": re.sub(r"\r\n?", "\n", text).strip()}
    return whole


def read_rows(given: object) -> list[OutcomeRow]:
    """Validate a table's rows, and fill in their defaults. Raises ValueError, with a sentence that names the row."""
    if not isinstance(given, list | tuple) or not given:
        raise ValueError(f"Row 1 is missing: a table is a list of 1 to {MOST_ROWS} rows.")
    if len(given) > MOST_ROWS:
        raise ValueError(f"Row {MOST_ROWS + 1} is one too many: a table has at most {MOST_ROWS} rows.")
    rows: list[OutcomeRow] = []
    for number, each in enumerate(given, start=1):
        try:
            rows.append(_read_row(each, rows[-1] if rows else None))
        except ValueError as error:
            raise ValueError(f"Row {number}: {error}.") from None
    return rows


def totals_in_words(rows: Sequence[Band], ends: tuple[int, int] | None = None) -> list[str]:
    """The range of totals for each row, such as "Under 10", "10 to 19" and "20 or more".

    `ends` are the lowest and the highest total, if known. They close the first and the last row, if those can come up.
    """
    bounds = [*(row["from"] for row in rows), None]
    if ends and len(rows) > 1:
        lowest, highest = ends
        bounds[0] = lowest if lowest < (bounds[1] or 0) else None
        bounds[-1] = highest + 1 if highest >= (bounds[-2] or 0) else None
    return [_totals(start, end).replace("-", "−") for start, end in pairwise(bounds)]


def _totals(start: int | None, end: int | None) -> str:
    if start is None:
        return "Any total" if end is None else f"Under {end}"
    return f"{start} or more" if end is None else f"{start} to {end - 1}" if end - 1 > start else str(start)


def usual_rows() -> list[OutcomeRow]:
    return read_rows([{"steps": 0}, {"from": 10, "steps": 1}, {"from": 20, "steps": 2}])
