"""Whole numbers and dice as rulebooks print them: "3", "1d4+1", "2d6 × 10", "d%", "-(1d4+1)"."""

import re
from typing import NamedTuple

from campaigns.rules.dice import Dice
from campaigns.rules.sheets import tidy_name

MOST_DICE, MOST_SIDES, LARGEST_AMOUNT, LONGEST_SUM = 10, 100, 1_000_000_000, 100

# Thousands may be set apart by commas, spaces or apostrophes, but by only one of them.
WHOLE = r"(?:[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:['’]\d{3})+)|\d+)(?!\d)"
# German books write W for d. Percentile dice are "d%" or "d00".
_DICE = re.compile(r"(?:(\d+) ?)?[dw](\d+|%)|(\d+) [dw] (\d+)", re.IGNORECASE)
_FACTOR = rf"(?:(?:\d+ ?)?[dw](?:\d+|%)|\d+ [dw] \d+|{WHOLE})"
_OPERAND = rf"(?:\( ?(?:[+-] ?)?)*{_FACTOR}(?: ?\))*"
# What looks like a sum. `read_sum` decides whether it is one.
SUM = re.compile(rf"[+-]? ?{_OPERAND}(?: ?[-+x×*] ?{_OPERAND})*", re.IGNORECASE)
_TOKEN = re.compile(rf"{_FACTOR}|\S", re.IGNORECASE)
_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒", "-") | dict.fromkeys("✕✖⨯", "×"))
_HOW = "Write whole numbers and dice, such as 3, 1d4+1 or 2d6x10."


class TooLarge(ValueError):
    """What was written is clear, but past a limit."""


class Die(NamedTuple):
    """A die whose face is multiplied by `times`, which is negative if it is subtracted."""

    sides: int
    times: int = 1


# A d66 is two d6, read as tens and units.
D66_SIDES, D66 = 66, (Die(6, 10), Die(6))


class DiceSum(NamedTuple):
    """Dice plus a constant."""

    dice: tuple[Die, ...] = ()
    plus: int = 0

    def roll(self) -> tuple[int, list[int]]:
        """The total and the faces. The server always rolls these."""
        faces = [Dice().roll(die.sides) for die in self.dice]
        return self.plus + sum(face * die.times for die, face in zip(self.dice, faces, strict=True)), faces

    def times(self, factor: int) -> "DiceSum":
        return DiceSum(tuple(Die(sides, times * factor) for sides, times in self.dice), self.plus * factor)

    @property
    def least(self) -> int:
        return self.plus + sum(min(times, times * sides) for sides, times in self.dice)

    @property
    def most(self) -> int:
        return self.plus + sum(max(times, times * sides) for sides, times in self.dice)

    @property
    def mean(self) -> float:
        return (self.least + self.most) / 2


def plain_signs(text: str) -> str:
    """Tidy the spaces, and turn each kind of dash into "-"."""
    return tidy_name(text).translate(_SIGNS)


def whole_number(text: str) -> int:
    """The value of something that matches `WHOLE`."""
    return int(re.sub(r"\D", "", text))


def read_dice(text: str) -> tuple[int, int] | None:
    """How many dice "2d6" has, and their sides. None if it is not one kind of dice."""
    match = _DICE.fullmatch(text)
    if not match:
        return None
    written = match[2] or match[4]
    number, sides = int(match[1] or match[3] or 1), 100 if written in ("%", "00") else int(written)
    if not 1 <= number <= MOST_DICE or not 2 <= sides <= MOST_SIDES:
        raise TooLarge(f"Use 1 to {MOST_DICE} dice, each of 2 to {MOST_SIDES} sides.")
    return number, sides


def _take(tokens: list[str], *wanted: str) -> str:
    return tokens.pop(0) if tokens and tokens[0] in wanted else ""


def _factor(tokens: list[str]) -> DiceSum:
    if _take(tokens, "("):
        inner = _terms(tokens)
        if not _take(tokens, ")"):
            raise ValueError("A bracket is not closed.")
        return inner
    token = tokens.pop(0)
    if dice := read_dice(token):
        number, sides = dice
        return DiceSum((D66 if sides == D66_SIDES else (Die(sides),)) * number)
    return DiceSum(plus=whole_number(token))


def _product(tokens: list[str], *, after_dice: bool) -> DiceSum:
    product = _factor(tokens)
    while _take(tokens, "x", "×", "*"):
        other = _factor(tokens)
        if product.dice and other.dice:
            raise ValueError("Multiply dice by a whole number, as in 2d6x10.")
        if after_dice and not product.dice and not other.dice:
            # Books print "1d4+1 × 10" for what arithmetic writes with brackets.
            raise ValueError("Put brackets round what is multiplied, as in (1d4+1)x10.")
        product = other.times(product.plus) if other.dice else product.times(other.plus)
    return product


def _not_a_range(low: int, high: int) -> ValueError:
    sides = abs(high - low) + 1
    if not 2 <= sides <= MOST_SIDES or sides == D66_SIDES:
        return ValueError("A range does not say which dice to roll. Write them, such as 2d6 or 1d6x100.")
    dice = f"1d{sides}{min(low, high) - 1:+}".removesuffix("+0")
    return ValueError(f"A range does not say which dice to roll. For any number from {low} to {high}, write {dice}.")


def _terms(tokens: list[str]) -> DiceSum:
    """A sign at the start belongs to the first term alone."""
    sign = -1 if _take(tokens, "+", "-") == "-" else 1
    total = _product(tokens, after_dice=False).times(sign)
    while operator := _take(tokens, "+", "-"):
        term = _product(tokens, after_dice=bool(total.dice))
        if operator == "-" and not total.dice and not term.dice:
            raise _not_a_range(abs(total.plus), term.plus)
        term = term.times(-1 if operator == "-" else 1)
        total = DiceSum(total.dice + term.dice, total.plus + term.plus)
    return total


def read_sum(text: str) -> DiceSum:
    """Parse a sum such as "2d6+1". Raises ValueError, with a sentence that says what is wrong."""
    text = plain_signs(text).lower()
    if text.startswith("+-"):
        raise ValueError("Leave out the minus, and choose in words whether it gives or takes.")
    if len(text) > LONGEST_SUM or not SUM.fullmatch(text):
        raise ValueError(_HOW)
    tokens = _TOKEN.findall(text)
    total = _terms(tokens)
    if tokens:
        raise ValueError(_HOW)
    if len(total.dice) > MOST_DICE:
        raise TooLarge(f"Use 1 to {MOST_DICE} dice, each of 2 to {MOST_SIDES} sides.")
    if max(abs(total.plus), sum(abs(times) * sides for sides, times in total.dice)) > LARGEST_AMOUNT:
        raise TooLarge(f"An amount is at most {LARGEST_AMOUNT:,}.")
    return total
