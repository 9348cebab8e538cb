"""Amounts on the pages: said back in words, and with a choice between paying and costing in place of a sign."""

import re
from collections.abc import Callable

from campaigns.rules.amounts import Amount, Amounts, amount_in_words, number_in_words, read_points, read_tab
from campaigns.rules.dice_sums import SUM, plain_signs
from campaigns.rules.tab_units import is_symbol
from campaigns.rules.words import and_list

Reader = Callable[[str], Amounts]


def size_in_words(amount: Amount) -> str:
    """The least and the most, without a sign: "25 gp", "2 to 5 SAN". What is below zero counts as nothing."""
    low, high = max(amount.least, 0), max(amount.most, 0)
    most = amount_in_words(high, amount.unit, counted=amount.counted)
    if low == high:
        return most
    return f"{amount_in_words(low, amount.unit) if is_symbol(amount.unit) else number_in_words(low)} to {most}"


def sizes_in_words(amounts: Amounts) -> str:
    return and_list([size_in_words(each) for each in amounts])


def effect_in_words(amounts: Amounts, gains: str = "pays", loses: str = "costs") -> str:
    """What a reward does: "costs 2 to 5 SAN", "pays 5 gp and 3 sp"."""
    if all(each.least >= 0 for each in amounts):
        return f"{gains} {sizes_in_words(amounts)}"
    if all(each.most <= 0 for each in amounts):
        return f"{loses} {sizes_in_words(tuple(each.negated() for each in amounts))}"
    if len(amounts) > 1:
        return "; ".join(effect_in_words((each,), gains, loses) for each in amounts)
    least, most, unit = amounts[0].least, amounts[0].most, amounts[0].unit
    return f"{gains} up to {amount_in_words(most, unit)}, or on a bad roll {loses} up to {amount_in_words(least, unit)}"


def _reading(text: str, read: Reader) -> Amounts:
    try:
        return read(text)
    except ValueError:
        return ()


def _first_sum(text: str, change: Callable[[str], str]) -> str:
    return SUM.sub(lambda found: change(found[0]), text, count=1)


def signed(typed: str, read: Reader, *, costs: bool) -> str:
    """What is stored for an amount that was chosen to pay or to cost. A cost covers all of it: "-(1d4+1) SAN".

    A payment that was typed with a minus gets both signs, which the readers refuse.
    """
    if not costs:
        return f"+{typed.strip()}" if plain_signs(typed).startswith("-") else typed
    text = re.sub(r"^[+-] ?", "", plain_signs(typed))
    wanted = tuple(each.negated() for each in _reading(text, read))
    spellings = (f"-{text}", f"-{_first_sum(text, '({})'.format)}", f"-({text})")
    return next((each for each in spellings if _reading(each, read) == wanted), spellings[0])


def _with_later_signs_turned(total: str) -> str:
    turned, depth = "", 0
    for each in total:
        depth += (each == "(") - (each == ")")
        turned += each if depth else {"+": "-", "-": "+"}.get(each, each)
    return turned


def unsigned(stored: str, read: Reader) -> tuple[bool, str]:
    """The opposite of `signed`: whether a stored amount is a cost, and what a person would type for it."""
    text = plain_signs(stored)
    if not text.startswith("-"):
        return False, text[1:] if text.startswith("+-") else stored
    bare, wanted = text[1:].strip(), tuple(each.negated() for each in _reading(text, read))
    unbracketed = re.sub(r"\((.*)\)", r"\1", bare, count=1)
    spellings = (unbracketed, bare, _first_sum(bare, _with_later_signs_turned), bare.replace("-", ""))
    if not wanted:
        return True, bare
    return next(((True, each) for each in spellings if _reading(each, read) == wanted), (False, stored))


def without_minus(stored: str) -> str:
    """A stored amount or points, for a sentence that already says which way it went: "1d4+1 SAN" for "-(1d4+1) SAN".

    It keeps its sign if some roll of it would pay.
    """
    read = read_tab if _reading(stored, read_tab) else read_points
    return stored if any(each.most > 0 for each in _reading(stored, read)) else unsigned(stored, read)[1]
