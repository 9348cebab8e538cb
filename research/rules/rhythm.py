"""When a project that runs by itself takes its turns."""

from typing import NamedTuple


class Rhythm(NamedTuple):
    """A turn comes `every` so many units of the clock. The next is `wait` from now, which is from 1 to `every`."""

    every: int
    wait: int

    def time_for(self, turns: int) -> int:
        return self.wait + (turns - 1) * self.every if turns else 0

    def turns_in(self, time: int) -> int:
        return (time - self.wait) // self.every + 1


def rhythm(every: int, *, since: int, today: int) -> Rhythm:
    """For a project that was opened at the reading `since`."""
    return Rhythm(every, every - (today - since) % every)
