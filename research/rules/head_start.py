"""The insight that a project begins with, and what becomes of its insight when that changes."""

from collections.abc import Sequence
from typing import NamedTuple

from research.rules.method import Method
from research.rules.terms import MOST_INSIGHT


class HeadStart(NamedTuple):
    """A project's starting insight: an `amount` or, on a card, the numbers that the GM `listed` in its place."""

    amount: int = 0
    listed: Sequence[int] = ()

    @property
    def insight(self) -> int:
        return len(self.listed) or self.amount

    def changed(self, method: Method, amount: int, listed: Sequence[int] | None, card: Sequence[int]) -> "HeadStart":
        """The head start after an edit.

        `card` is what is crossed off now, and a program that sends that back changes nothing.
        """
        if not method.has_insight:
            return HeadStart()
        wanted = list(card) if listed is None else sorted(listed)
        if method.uses_card and wanted != list(card) and not (wanted and wanted == list(self.listed)):
            return HeadStart(amount, wanted)
        return HeadStart(amount, list(self.listed) if method.uses_card and amount == self.amount else [])

    def complaint(self, method: Method, die: int) -> dict[str, str]:
        """What is wrong with it, by the name of the setting."""
        if len(set(self.listed)) < len(self.listed):
            return {"crossed": "List each number only once."}
        if not all(1 <= number <= die for number in self.listed):
            return {"crossed": f"The numbers on this card run from 1 to {die}."}
        if self.insight > most_insight(method, die):
            return {"head_start": f"A head start cannot be larger than the die, {die}."}
        return {}

    def insight_in_place_of(self, old: "HeadStart", insight: int, method: Method, die: int) -> int:
        """The project's insight once this head start replaces `old`. What was gained since stays, as far as it fits."""
        return min(max(insight - old.insight + self.insight, 0), most_insight(method, die))


def most_insight(method: Method, die: int) -> int:
    return die if method.insight_stops_at_die else MOST_INSIGHT if method.has_insight else 0
