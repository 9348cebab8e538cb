"""Amounts as people write them: "25 gp", "$5", "2d6 SAN", "1d4+1"."""

import re
from decimal import Decimal
from typing import NamedTuple

from campaigns.rules.dice import Dice
from campaigns.rules.sheets import tidy_name

MOST_DICE, MOST_SIDES, LARGEST_AMOUNT, LONGEST_SUM = 10, 100, 1_000_000_000, 100

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d{1,2})?|\.\d{1,2}"
_TERM = r"(?:\d*[dD]\d+|\d+)"
SUM = re.compile(rf"[+-]? ?{_TERM}(?: ?[+-] ?{_TERM})*", re.ASCII)
TERM = re.compile(r"([+-]?)(\d*)(?:d(\d+))?")
SYMBOLS = "$€£¥₽₹¢"
# A unit has no digit in it: "2 gp and 5 sp" is not two of anything.
AMOUNT = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<symbol>[{SYMBOLS}])? ?(?:(?P<number>{_NUMBER})|(?P<sum>{SUM.pattern})) ?"
    rf"(?P<unit>(?:[^\W\d_]|[{SYMBOLS}])\D*)?"
)


class DiceSum(NamedTuple):
    """Dice plus a constant. `dice` has each die's sides, negative for one that is subtracted."""

    dice: tuple[int, ...] = ()
    plus: int = 0

    def roll(self) -> tuple[int, list[int]]:
        """The total and the faces. The server always rolls these."""
        faces = [Dice().roll(abs(sides)) for sides in self.dice]
        return self.plus + sum(f if sides > 0 else -f for sides, f in zip(self.dice, faces, strict=True)), faces

    @property
    def mean(self) -> float:
        return self.plus + sum((sides + (1 if sides > 0 else -1)) / 2 for sides in self.dice)


def read_sum(text: str) -> DiceSum:
    """Parse a sum such as "2d6+1". Raises ValueError, with a sentence that says what is wrong."""
    text = tidy_name(text).replace("−", "-")
    if len(text) > LONGEST_SUM or not SUM.fullmatch(text):
        raise ValueError("Write whole numbers and dice with + or - between them, such as 2d6+1.")
    dice, plus = list[int](), 0
    for sign, number, sides in TERM.findall(text.replace(" ", "").lower())[:-1]:
        if not sides:
            plus += int(sign + number)
        elif not 2 <= int(sides) <= MOST_SIDES or not 1 <= int(number or 1) <= MOST_DICE - len(dice):
            raise ValueError(f"Use 1 to {MOST_DICE} dice, each of 2 to {MOST_SIDES} sides.")
        else:
            dice += [int(sign + sides)] * int(number or 1)
    if abs(plus) > LARGEST_AMOUNT:
        raise ValueError(f"An amount is at most {LARGEST_AMOUNT:,}.")
    return DiceSum(tuple(dice), plus)


class Amount(NamedTuple):
    """An amount of a unit: a fixed part in `hundredths`, plus whole units from `dice`.

    If `counted`, the unit is a thing in words, such as "a bottle of brandy".
    """

    unit: str
    hundredths: int = 0
    dice: DiceSum = DiceSum()
    counted: bool = False

    def roll(self) -> tuple[int, list[int]]:
        """Roll the amount. Returns it in hundredths, and the faces rolled."""
        total, faces = self.dice.roll()
        return self.hundredths + 100 * total, faces

    @property
    def mean(self) -> float:
        return self.hundredths + 100 * self.dice.mean


def read_amount(text: str) -> Amount | None:
    """Parse an amount with a unit, or return None if it is not one. Raises ValueError if it is past a limit."""
    match = AMOUNT.fullmatch(tidy_name(text).replace("−", "-"))
    if not match or bool(match["symbol"]) == bool(match["unit"]):
        return None
    unit = match["symbol"] or match["unit"]
    if match["sum"]:
        return Amount(unit, dice=read_sum(match["sign"] + match["sum"]))
    number = Decimal(match["sign"] + match["number"].replace(",", ""))
    if abs(number) > LARGEST_AMOUNT:
        raise ValueError(f"An amount is at most {LARGEST_AMOUNT:,}.")
    return Amount(unit, int(100 * number))


def read_tab(text: str, examples: str = "25 gp or -2d6 SAN") -> Amount:
    """Raises ValueError, with a sentence that says why."""
    amount = read_amount(text) if len(text) <= LONGEST_SUM else None
    if amount is None:
        raise ValueError(f"For the tab, write an amount and a unit, such as {examples}.")
    return amount


def read_fee(fee: str) -> Amount:
    """Parse a fee. One that is not a plain amount, such as "a favour", is counted as 1 of that thing."""
    try:
        amount = None if fee.lstrip().startswith(("-", "−")) else read_amount(fee)
    except ValueError:
        amount = None
    return amount or Amount(tidy_name(fee), 100, counted=True)


def amount_in_words(hundredths: float, unit: str, *, counted: bool = False) -> str:
    """An amount as text, without its sign: "1,000 gp", "$5.50", "2 × a bottle of brandy"."""
    number = f"{abs(hundredths) / 100:,.2f}".removesuffix(".00")
    if counted:
        return unit if number == "1" else f"{number} × {unit}"
    return f"{unit}{number}" if unit in SYMBOLS else f"{number.rstrip('0') if '.' in number else number} {unit}"
