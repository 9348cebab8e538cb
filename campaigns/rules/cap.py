"""What the cap does with time as it arrives."""

from typing import NamedTuple

from campaigns.rules.time import balance_after_advance


class Held(NamedTuple):
    """A character's time: in hand, and set aside for their work."""

    balance: int
    set_aside: int

    def after(self, amount: int, cap: int | None, room: int) -> "Held":
        """Once `amount` more has arrived. What the cap takes is set aside, up to `room`, and the rest is lost."""
        balance = balance_after_advance(self.balance, amount, cap)
        over = self.balance + amount - balance
        return Held(balance, max(self.set_aside, min(self.set_aside + over, room)))

    def trimmed(self, room: int) -> "Held":
        return Held(self.balance, min(self.set_aside, room))
