"""How release 1.1.0 read amounts, to find the stored ones that are now read differently. Nothing is paid by this."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from campaigns.rules.amounts import Amount, Amounts, fee_amounts, of_sum, read_points, read_tab
from campaigns.rules.dice_sums import DiceSum, Die
from campaigns.rules.sheets import tidy_name
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.rules.tab_units import unit_key

# A fee, a reward for the tab, a reward in a skill, or the dice of a table.
Use = Literal["fee", "tab", "points", "roll"]
_USES: dict[str, Use] = {"fee": "fee", "tab": "tab", "amount": "points", "roll": "roll"}


class Spelling(NamedTuple):
    use: Use
    written: str


_TERM = r"(?:\d*[dD]\d+|\d+)"
_SUM = rf"[+-]? ?{_TERM}(?: ?[+-] ?{_TERM})*"
_AMOUNT = re.compile(
    r"(?P<sign>[+-]?) ?(?P<symbol>[$€£¥₽₹¢])? ?"
    rf"(?:(?P<number>(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d{{1,2}})?|\.\d{{1,2}})|(?P<sum>{_SUM})) ?"
    r"(?P<unit>(?:[^\W\d_]|[$€£¥₽₹¢])\D*)?"
)


def _former_sum(text: str, unit: str) -> Amount | None:
    if len(text) > 100 or not re.fullmatch(_SUM, text, re.ASCII):
        return None
    dice, plus = list[Die](), 0
    for sign, number, sides in re.findall(r"([+-]?)(\d*)(?:d(\d+))?", text.replace(" ", "").lower())[:-1]:
        if not sides:
            plus += int(sign + number)
        elif 2 <= int(sides) <= 100 and 1 <= int(number or 1) <= 10 - len(dice):
            dice += [Die(int(sides), int(f"{sign}1"))] * int(number or 1)
        else:
            return None
    return of_sum(DiceSum(tuple(dice), plus), unit) if abs(plus) <= 10**9 else None


def had_the_form_of_an_amount(text: str) -> bool:
    match = _AMOUNT.fullmatch(tidy_name(text).replace("−", "-"))
    return bool(match and bool(match["symbol"]) != bool(match["unit"]))


def _former_amount(text: str) -> Amount | None:
    match = _AMOUNT.fullmatch(text)
    if not match or not had_the_form_of_an_amount(text):
        return None
    unit = match["symbol"] or match["unit"]
    if match["sum"]:
        return _former_sum(match["sign"] + match["sum"], unit)
    number = Decimal(match["sign"] + match["number"].replace(",", ""))
    return Amount(unit, int(100 * number)) if abs(number) <= 10**9 else None


def former_reading(use: Use, written: str) -> Amounts:
    """Empty if it was refused. Points and a table's dice have no unit."""
    text = tidy_name(written).replace("−", "-")
    amount = _former_amount(text) if use in ("fee", "tab") else _former_sum(text, "")
    if use == "fee" and (amount is None or text.startswith("-")):
        return (Amount(tidy_name(written), 100, counted=True),)
    return (amount,) if amount else ()


def present_reading(use: Use, written: str) -> Amounts:
    """Empty if it is refused."""
    try:
        if use in ("points", "roll"):
            return read_points(written)
        return fee_amounts(written) if use == "fee" else read_tab(written)
    except ValueError:
        return ()


def reads_differently(use: Use, written: str) -> bool:
    """Whether 1.1.0 took this, and gave it another value than it has now."""
    if len(written) > LONGEST_TITLE:
        return False
    then, now = (
        [amount._replace(unit=unit_key(amount.unit)) for amount in reading(use, written)]
        for reading in (former_reading, present_reading)
    )
    return bool(then) and then != now


def spellings_in(settings: Any) -> Iterator[Spelling]:
    """Every amount in settings as a file holds them, however deeply they are nested."""
    if isinstance(settings, dict):
        for name, use in _USES.items():
            written = settings.get(name)
            if written and isinstance(written, str) and (use != "roll" or settings.get("method") == "table"):
                yield Spelling(use, written)
        settings = list(settings.values())
    for each in settings if isinstance(settings, list) else ():
        yield from spellings_in(each)


def reread_in(settings: Any) -> list[Spelling]:
    """The amounts in settings from 1.1.0 or before that are now read differently."""
    return [each for each in sorted(set(spellings_in(settings))) if reads_differently(*each)]
