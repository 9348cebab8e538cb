"""Amounts as people write them: "25 gp", "$5", "2d6x10 gp", "1½ sp", "5gp 3sp".

An amount is read whole or not at all, so no part of a number ever ends up in a unit.
"""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from campaigns.rules.dice_sums import (
    LARGEST_AMOUNT,
    LONGEST_SUM,
    SUM,
    WHOLE,
    DiceSum,
    TooLarge,
    plain_signs,
    read_sum,
    whole_number,
)
from campaigns.rules.sheets import tidy_name
from campaigns.rules.tab_units import CENT, SYMBOLS, is_symbol, is_unit, run_together, unit_key

# A number that is not plainly whole. "1.000" is not among them, since it may be one or a thousand.
_FRACTIONAL = re.compile(
    rf"(?:(?P<whole>{WHOLE}) ?)?(?P<vulgar>[¼½¾⅕⅖⅗⅘⅒])"
    rf"|(?P<mixed>{WHOLE}) (?P<ratio>1/2|1/4|3/4)(?!\d)"
    r"|(?P<dotted>[1-9]\d{0,2}(?:\.\d{3})+(?=,\d)|[1-9]\d{0,2}(?:\.\d{3}){2,})(?:,(?P<cents>\d{1,2}))?(?!\d)"
    rf"|(?P<units>{WHOLE})?(?:\.|(?<=\d)(?<!,\d{{3}}),)(?P<decimals>\d{{1,2}})(?!\d)"
)
_START = re.compile(rf"(?P<sign>[+-]?) ?(?:(?P<symbol>[{SYMBOLS}]) ?(?![+-]))?")
# A unit runs until the next amount starts, or to the end.
_REST = re.compile(
    rf"(?P<unit>.*?)(?:\.?$|(?P<between>,? (?:and|plus) | ?[,;+&] ?| |(?<=[cegps]p))"
    rf"(?=-? ?[{SYMBOLS}]?\(?(?:[\d¼½¾]|\.\d|\b[dw][\d%])))",
    re.IGNORECASE,
)
_HOW = "Write a number or dice and then a unit, such as 25 gp, 2d6x10 gp or 5 gp, 3 sp."
# One loss for a pass and another for a failure, such as "1/1d6 SAN" or "0/1 SAN".
_EITHER = re.compile(r"[-+( ]*(?:0 ?/ ?\d|\d[\dd+]* ?/ ?\d*d\d)", re.IGNORECASE)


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

    def negated(self) -> "Amount":
        return self._replace(hundredths=-self.hundredths, dice=self.dice.times(-1))

    @property
    def least(self) -> int:
        return self.hundredths + 100 * self.dice.least

    @property
    def most(self) -> int:
        return self.hundredths + 100 * self.dice.most

    @property
    def mean(self) -> float:
        return (self.least + self.most) / 2


# One for each unit that was written.
Amounts = tuple[Amount, ...]


def of_sum(total: DiceSum, unit: str) -> Amount:
    return Amount(unit, dice=total) if total.dice else Amount(unit, 100 * total.plus)


def _hundredths(number: re.Match[str]) -> int:
    whole = whole_number(number["whole"] or number["mixed"] or number["dotted"] or number["units"] or "0")
    if number["vulgar"]:
        part = round(100 * unicodedata.numeric(number["vulgar"]))
    elif number["ratio"]:
        part = int(100 * Fraction(number["ratio"]))
    else:
        part = int((number["cents"] or number["decimals"] or "0").ljust(2, "0"))
    if 100 * whole + part > 100 * LARGEST_AMOUNT:
        raise TooLarge(f"An amount is at most {LARGEST_AMOUNT:,}.")
    return 100 * whole + part


def _quantity(sign: str, text: str) -> tuple[Amount, str]:
    """Read the number or dice at the start of the text. Returns them without a unit, and the rest of the text."""
    if number := _FRACTIONAL.match(text):
        return Amount("", _hundredths(number) * (-1 if sign == "-" else 1)), text[number.end() :]
    if re.match(r"[1-9]\d{0,2}\.\d{3}(?!\d)", text):
        raise ValueError("A full stop before three digits can be read in two ways. Write a thousand as 1000 or 1,000.")
    if not (written := SUM.match(text)):
        raise ValueError(_HOW)
    total, rest = read_sum(sign + written[0]), text[written.end() :]
    # The x of "2x healing potion" is no part of its unit.
    return of_sum(total, ""), rest if total.dice else re.sub(r"^ ?[x×](?= [^\W\d])", "", rest)


class _Part(NamedTuple):
    amount: Amount
    sign: str
    # What joins it to the next, and the text from there on.
    between: str
    rest: str


def _part(text: str, *, first: bool) -> _Part:
    start = _START.match(text)
    assert start
    amount, after = _quantity(start["sign"], text[start.end() :])
    rest = _REST.match(after)
    assert rest
    words = rest["unit"].strip().rstrip(".")
    # After shillings, "6d" is pence and not half of some dice.
    touching = not after.startswith(" ") and (first or words != "d")
    if words if start["symbol"] else not is_unit(words, touching=touching):
        raise ValueError(_HOW)
    if "." in words and " " not in words:
        words += "."
    unit = start["symbol"] or words
    return _Part(amount._replace(unit=unit), start["sign"], (rest["between"] or "").strip(), after[rest.end() :])


def _parts(text: str) -> Amounts:
    """A minus at the start covers every unit."""
    parts = [_part(text, first=True)]
    while (last := parts[-1]).rest:
        parts.append(part := _part(last.rest, first=False))
        if not last.between and not run_together(last.amount.unit, part.amount.unit):
            raise ValueError(f"A unit has no number in it. {_HOW}")
        if part.sign != parts[0].sign and (part.sign == "-" or (last.between, parts[0].sign) == ("+", "-")):
            raise ValueError("One amount either pays or costs. Make a second one for the rest.")
    if len({unit_key(part.amount.unit) for part in parts}) < len(parts):
        raise ValueError("Name each unit once. For a range, write dice, such as 2d6 gp.")
    return tuple(part.amount.negated() if parts[0].sign == "-" != part.sign else part.amount for part in parts)


def read_amounts(text: str) -> Amounts:
    """Parse an amount, in one unit or several. Raises ValueError, with a sentence that says how to write it."""
    text = plain_signs(text)
    if len(text) > 2 * LONGEST_SUM:
        raise ValueError(_HOW)
    if _EITHER.match(text):
        raise ValueError(
            "An amount cannot depend on a pass or a failure. Write one of the two, such as 1d6 SAN, "
            "or use a table of outcomes with a row for each."
        )
    bracketed = re.fullmatch(r"([+-]?) ?\( ?(.+?) ?\)\.?", text)
    if not bracketed or not _is_balanced(bracketed[2]):
        return _parts(text)
    amounts = _parts(bracketed[2])
    return tuple(each.negated() for each in amounts) if bracketed[1] == "-" else amounts


def _is_balanced(text: str) -> bool:
    return all(text[:end].count("(") >= text[:end].count(")") for end in range(len(text) + 1))


def read_tab(text: str) -> Amounts:
    """Parse a reward or a charge, which must be an amount. Raises ValueError, with a sentence that says why."""
    if len(text) > LONGEST_SUM:
        raise ValueError(f"An amount has at most {LONGEST_SUM} characters.")
    return read_amounts(text)


def read_points(text: str) -> Amounts:
    """Parse points in a skill, which have no unit. Raises ValueError, with a sentence that says why."""
    return (of_sum(read_sum(text), ""),)


def lacks_only_a_unit(text: str) -> bool:
    """Whether this looks like a number or dice, and nothing else."""
    return any(pattern.fullmatch(plain_signs(text)) for pattern in (SUM, _FRACTIONAL))


def why_counted(fee: str) -> str:
    """Why a fee is not read as an amount. Empty if it is."""
    if re.match(r"\W*-", plain_signs(fee)):
        return "A fee is always a cost, so leave out the minus."
    try:
        read_amounts(fee)
    except ValueError as error:
        return str(error)
    return ""


def fee_amounts(fee: str) -> Amounts:
    """Parse a fee. One that is not an amount, such as "a favour", is counted as 1 of that thing."""
    return (Amount(tidy_name(fee), 100, counted=True),) if why_counted(fee) else read_amounts(fee)


def has_dice(fee: str) -> bool:
    return any(amount.dice.dice for amount in fee_amounts(fee))


def number_in_words(hundredths: float) -> str:
    """Without its sign: "1,000", "2.5"."""
    return f"{abs(hundredths) / 100:,.2f}".rstrip("0").rstrip(".")


def amount_in_words(hundredths: float, unit: str, *, counted: bool = False) -> str:
    """An amount as text, without its sign: "1,000 gp", "$5.50", "50¢", "2 × a bottle of brandy"."""
    number = f"{abs(hundredths) / 100:,.2f}".removesuffix(".00")
    if counted:
        return unit if number == "1" else f"{number} × {unit}"
    if unit == CENT:
        return f"{number_in_words(hundredths)}{unit}"
    return f"{unit}{number}" if is_symbol(unit) else f"{number_in_words(hundredths)} {unit}".strip()
