"""An amount that a GM charges or pays once."""

from typing import Literal, NamedTuple

from campaigns.rules.amount_words import sizes_in_words
from campaigns.rules.amounts import Amounts, read_tab
from campaigns.rules.dice_sums import plain_signs
from campaigns.rules.sheets import tidy_name

Way = Literal["charge", "pay"]


class ChargeOrPayment(NamedTuple):
    """Without a `way`, the amounts have their own sign, as in a reward."""

    amounts: Amounts
    written: str
    way: Way | None

    @property
    def is_owed(self) -> bool:
        return self.way == "charge" or self.amounts[0].mean < 0

    def roll(self) -> tuple[list[int], list[int]]:
        """Hundredths for the tab in each unit, and the faces. Low dice never turn a chosen way into the other."""
        rolls = [amount.roll() for amount in self.amounts]
        sums = [hundredths for hundredths, _ in rolls]
        if self.way:
            sums = [max(each, 0) * (-1 if self.way == "charge" else 1) for each in sums]
        return sums, [face for _, faces in rolls for face in faces]

    def in_words(self) -> str:
        """Say back an amount that has a `way`."""
        each = ", rolled for each" * any(amount.dice.dice for amount in self.amounts)
        return f"{'Costs' if self.is_owed else 'Pays'} each character {sizes_in_words(self.amounts)}{each}."


def read_charge(text: str, way: Way | None = None) -> ChargeOrPayment:
    """Parse a charge or a payment. Raises ValueError, with a sentence that says what is wrong."""
    if way and plain_signs(text).startswith(("-", "+")):
        raise ValueError("Leave out the sign, and choose Charge or Pay.")
    amounts = read_tab(text)
    if not any(amount.least or amount.most for amount in amounts):
        raise ValueError("An amount of 0 would change nothing.")
    if way and any(amount.mean < 0 for amount in amounts):
        raise ValueError("That comes to less than nothing. Choose Charge or Pay, and give how much.")
    return ChargeOrPayment(amounts, tidy_name(text), way)
