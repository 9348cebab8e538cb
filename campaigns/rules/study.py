"""Studying a text."""

from dataclasses import dataclass

from campaigns.rules.dice import Dice, chance_at_or_under
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import HIGHEST_SCORE


def is_beginners_die(die: int, beginner_die: int) -> bool:
    return die <= beginner_die


def target(score: int, *, beginner: bool) -> int:
    """The number to roll at or under. A beginner always has some chance."""
    return max(score, 1) if beginner else score


@dataclass(frozen=True)
class Book:
    """A text's terms, with the campaign's defaults filled in. It has a die or points, never both."""

    die: int | None
    points: int | None = None
    ceiling: int | None = None
    beginner: bool = False
    cost: int = 0

    @property
    def top(self) -> int:
        """The highest score that this text can give."""
        ceiling = self.die if self.ceiling is None else self.ceiling
        return HIGHEST_SCORE if ceiling is None else min(ceiling, HIGHEST_SCORE)

    def refusal(self, score: int, points_had: int = 0) -> Refused | None:
        if score >= self.top:
            return Refused("at_ceiling", f"This text teaches up to {self.top} and no further.", "Find a deeper one.")
        if self.points is not None:
            if points_had >= self.points:
                return Refused("text_exhausted", "This text has given all that it has.", "Find another.")
        elif target(score, beginner=self.beginner) < 1:
            return Refused("too_hard", "This text is too hard to start from.", "Find a beginner's text or a teacher.")
        return None

    def chance(self, score: int) -> float:
        """The chance that one period of study, if allowed, raises this score."""
        return 1.0 if self.die is None else chance_at_or_under(target(score, beginner=self.beginner), self.die)

    def study(self, score: int, dice: Dice) -> bool:
        """One period of study. True when the score rises."""
        return self.die is None or dice.roll(self.die) <= target(score, beginner=self.beginner)
