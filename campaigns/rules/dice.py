"""Where faces come from: the operating system's randomness, or dice rolled at the table."""

import random
from collections.abc import Iterable, Sequence

LADDER = (2, 3, 4, 6, 8, 10, 12, 20, 30, 100)
MOST_FACES = 200

SYSTEM_RANDOM = random.SystemRandom()


class BadFaces(ValueError):
    """The faces that were typed in do not fit the dice that the rules call for."""


class Dice:
    """Hands out the faces of one roll, and remembers them for the log."""

    def __init__(self, faces: Sequence[int] | None = None, *, source: random.Random | None = None) -> None:
        self._faces = faces
        self._source = source or SYSTEM_RANDOM
        self.rolled: list[tuple[int, int]] = []

    @property
    def entered(self) -> bool:
        return self._faces is not None and bool(self.rolled)

    def roll(self, sides: int) -> int:
        face = self._source.randint(1, sides) if self._faces is None else self._next_typed(self._faces, sides)
        self.rolled.append((sides, face))
        return face

    def roll_d66(self) -> int:
        """Roll two d6, as tens and units. They may be typed apart, as 3 5, or as they are read, as 35."""
        position = len(self.rolled)
        if self._faces is not None and position < len(self._faces) and (typed := self._faces[position]) > 6:
            if not all(1 <= digit <= 6 for digit in divmod(typed, 10)):
                raise BadFaces(f"A d66 is two d6, read as tens and units, so it cannot show {typed}.")
            self._faces = [*self._faces[:position], *divmod(typed, 10), *self._faces[position + 1 :]]
        return 10 * self.roll(6) + self.roll(6)

    def _next_typed(self, faces: Sequence[int], sides: int) -> int:
        position = len(self.rolled)
        if position == len(faces):
            raise BadFaces(f"Too few dice: roll a d{sides} and add it as die number {position + 1}.")
        if not 1 <= faces[position] <= sides:
            raise BadFaces(f"Die number {position + 1} is a d{sides}, which cannot show {faces[position]}.")
        return faces[position]

    def finish(self) -> None:
        """Refuse typed faces that the roll did not use."""
        if self._faces is not None and len(self._faces) > len(self.rolled):
            raise BadFaces(f"Too many dice: this roll uses {len(self.rolled)}, and {len(self._faces)} were given.")

    def pick(self, numbers: Iterable[int], count: int) -> frozenset[int]:
        """Choose `count` different numbers at random. This is not a roll, so it is not remembered."""
        return frozenset(self._source.sample(sorted(numbers), count))


def chance_at_or_under(target: int, sides: int) -> float:
    return min(max(target, 0), sides) / sides


def chance_to_pass(dc: int, modifier: int) -> float:
    """The chance that d20 + modifier equals or exceeds the DC."""
    return chance_at_or_under(21 - dc + modifier, 20)
