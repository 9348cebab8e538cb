"""An amount that a GM charges or pays once."""

from typing import Literal, NamedTuple

from campaigns.rules.amounts import Amount, amount_in_words, read_tab
from campaigns.rules.sheets import tidy_name

Way = Literal["charge", "pay"]


class ChargeOrPayment(NamedTuple):
    """Without a `way`, the amount has its own sign, as in a reward."""

    amount: Amount
    written: str
    way: Way | None

    @property
    def is_owed(self) -> bool:
        return self.way == "charge" or self.amount.mean < 0

    def roll(self) -> tuple[int, list[int]]:
        """Hundredths for the tab, and the faces. Low dice never turn a charge into a payment, nor the other way."""
        hundredths, faces = self.amount.roll()
        if self.way:
            hundredths = max(hundredths, 0) * (-1 if self.way == "charge" else 1)
        return hundredths, faces

    def in_words(self) -> str:
        verb, size = "owes" if self.is_owed else "earns", amount_in_words(self.amount.mean, self.amount.unit)
        if self.amount.dice.dice:
            return f"Each character {verb} {self.written} more, rolled for each: about {size}."
        return f"Each character {verb} {size} more."


def read_charge(text: str, way: Way | None = None) -> ChargeOrPayment:
    """Raises ValueError, with a sentence that says why."""
    text = tidy_name(text)
    if way and text.startswith(("-", "−", "–", "+")):
        raise ValueError("Leave out the sign, and choose Charge or Pay.")
    amount = read_tab(text, "25 gp or 2d6 SAN") if way else read_tab(text)
    if not amount.dice.dice and not amount.mean:
        raise ValueError("An amount of 0 would change nothing.")
    if way and amount.mean < 0:
        raise ValueError("That comes to less than nothing. Choose Charge or Pay, and give how much.")
    return ChargeOrPayment(amount, text, way)
