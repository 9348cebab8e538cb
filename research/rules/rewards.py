"""Rewards, as a GM writes them."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import TypedDict

from campaigns.rules.amounts import Amount, Amounts, read_tab
from campaigns.rules.dice_sums import plain_signs, read_sum
from campaigns.rules.former_amounts import Spelling, present_reading
from campaigns.rules.sheets import tidy_name
from campaigns.rules.sizes import NOT_TEXT
from campaigns.rules.tab_units import unit_key
from research.rules.rows import MOST_REWARDS


class Gift(TypedDict, total=False):
    """One of: `skill` and `amount`, `tab`, or the id of a `text`."""

    skill: str
    amount: str
    tab: str
    text: int


def tab_amounts(stored: str) -> Amounts:
    """What a stored reward puts on the tab. One that is no longer read is counted, so that it is not lost."""
    costs = plain_signs(stored).startswith("-")
    words = Amount(stored.lstrip("+-− "), -100 if costs else 100, counted=True)
    return present_reading("tab", stored) or (words,)


def _is_plain(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not NOT_TEXT.search(value)


def _read_gift(given: object, kept: Collection[Spelling]) -> Gift:
    match given:
        case {"skill": skill, "amount": str() | int() as amount, **rest} if not rest:
            if not _is_plain(skill):
                raise ValueError("Name the skill.")
            if ("points", amount) not in kept:
                read_sum(str(amount))
            return {"skill": tidy_name(skill), "amount": tidy_name(str(amount))}
        case {"tab": str() as tab, **rest} if not rest:
            if ("tab", tab) not in kept:
                read_tab(tab if _is_plain(tab) else "")
            return {"tab": tidy_name(tab)}
        case {"text": text, **rest} if not rest and type(text) is int:
            return {"text": text}
    raise ValueError("Give one of “skill” with “amount”, “tab”, or the id of a “text”.")


def read_gifts(given: object, kept: Collection[Spelling] = ()) -> list[Gift]:
    """Validate a list of rewards. Raises ValueError, with a sentence that names the one at fault.

    The `kept` amounts are stored already, and pass although they may no longer be read.
    """
    if not isinstance(given, list) or len(given) > MOST_REWARDS:
        raise ValueError(f"“gives” is a list of at most {MOST_REWARDS} rewards.")
    gifts = []
    for number, each in enumerate(given, start=1):
        try:
            gifts.append(_read_gift(each, kept))
        except ValueError as error:
            raise ValueError(f"Reward {number}: {error}") from None
    return gifts


def _subject(gift: Gift) -> tuple[str, str]:
    """What a reward gives, whatever the amount."""
    if "tab" in gift:
        return "tab", unit_key(tab_amounts(gift["tab"])[0].unit)
    return ("skill", gift["skill"]) if "skill" in gift else ("text", str(gift["text"]))


def added_gifts(old: Sequence[Gift], new: Sequence[Gift]) -> list[int]:
    """The places in `new` of the rewards that were added. One whose amount was edited is not among them."""
    gone, fresh = list(old), []
    for place, gift in enumerate(new):
        if gift in gone:
            gone.remove(gift)
        else:
            fresh.append(place)
    edited, added = Counter(map(_subject, gone)), []
    for place in fresh:
        if edited[_subject(new[place])]:
            edited[_subject(new[place])] -= 1
        else:
            added.append(place)
    return added
