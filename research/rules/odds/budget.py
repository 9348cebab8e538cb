"""A limit on the arithmetic that one answer about a table may take."""

from campaigns.rules.refusals import Refused

# Work is counted in units of about a nanosecond, from the sizes of the arrays. No clock is read, so the same question
# always gets the same answer.
MOST_WORK = 500_000_000


class TooManyCombinations(Refused):
    def __init__(self) -> None:
        super().__init__(
            "too_many_combinations",
            "There are too many combinations to work out an exact forecast. Rolling is not affected. "
            "A lower goal, or fewer approaches with a limit on their steps, would allow one.",
        )


class Budget:
    def __init__(self) -> None:
        self.left = MOST_WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise TooManyCombinations
