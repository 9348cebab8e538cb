"""Whose turn each attempt is, and how long the attempts take."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from research.rules.approaches import Stance
from research.rules.teams import SMALLEST_TEAM

MOST_ATTEMPTS = 5000
MOST_WORKERS = 100


class Worker(NamedTuple):
    """A party member as the arithmetic sees them. `left` attempts is None without a limit, and 0 if they are barred."""

    mod: int
    left: int | None = None
    cost: int = 1
    pays_fees: bool = True
    # One for each of the table's approaches. They then take the place of `mod`.
    stances: tuple[Stance, ...] = ()


class TurnOrder(NamedTuple):
    # The mods that roll in each kind of turn: one worker's, or a whole team's.
    kinds: list[tuple[int, ...]]
    # The kind of each attempt up to the horizon, and the kinds that come after it.
    turns: list[int]
    later: set[int]


def _stretches(team: Sequence[Worker], *, together: bool) -> Iterator[tuple[list[Worker], int]]:
    """Who is still at work, and for how many rounds, until the next of them runs out."""
    # Nobody's turns past the horizon are counted, so one more than that is as good as no limit.
    lefts = [MOST_ATTEMPTS + 1 if worker.left is None else worker.left for worker in team]
    done = 0
    for end in sorted(set(lefts) - {0}):
        working = [worker for worker, left in zip(team, lefts, strict=True) if left >= end]
        if together and len(working) < SMALLEST_TEAM:
            return
        yield working, end - done
        done = end


def turn_order(team: Sequence[Worker], *, together: bool, horizon: int) -> TurnOrder:
    kinds: dict[tuple[int, ...], int] = {}
    turns: list[int] = []
    later: set[int] = set()
    for working, rounds in _stretches(team, together=together):
        mods = [worker.mod for worker in working]
        # Someone who cannot pass a d100 adds nothing to a team roll, so their leaving makes no new kind of turn.
        rollers = [tuple(mod for mod in mods if mod > 0)] if together else [(mod,) for mod in mods]
        one_round = [kinds.setdefault(roller, len(kinds)) for roller in rollers]
        # One whole round past the horizon shows everyone who has a turn there.
        turns += one_round * min(rounds, (horizon - len(turns)) // len(one_round) + 2)
        later.update(turns[horizon:])
        del turns[horizon:]
        if later.issuperset(one_round):
            break
    return TurnOrder(list(kinds), turns, later)


def attempts_in(team: Sequence[Worker], time: int, *, together: bool, pace: int | None = None) -> int:
    """The reverse of `time_taken`: the attempts before the first that someone has no time for, if there is one."""
    lefts = [MOST_ATTEMPTS if worker.left is None else worker.left for worker in team]
    most = (time + 1) * pace if pace else MOST_ATTEMPTS
    shares = [min(time // worker.cost, most) if worker.cost else most for worker in team]
    stops = [(share, place) for place, share in enumerate(shares) if share < lefts[place]]
    if not stops:
        return MOST_ATTEMPTS
    rounds, first = min(stops)
    return rounds if together else sum(min(left, rounds + (place < first)) for place, left in enumerate(lefts))


def fees_due(team: Sequence[Worker], attempts: int, *, together: bool) -> int:
    """How many times the fee is paid in so many attempts. Everyone in a team roll pays it."""
    due = 0
    for working, rounds in _stretches(team, together=together):
        in_a_round = 1 if together else len(working)
        made = min(attempts, rounds * in_a_round)
        whole, part = divmod(made, in_a_round)
        due += sum(whole + (place < part) for place, worker in enumerate(working) if worker.pays_fees)
        attempts -= made
    return due


def time_taken(team: Sequence[Worker], attempts: int, *, together: bool, pace: int | None = None) -> int:
    """People work side by side, so the attempts take as long as the busiest of them needs."""
    longest = done = 0
    for working, rounds in _stretches(team, together=together):
        whole, part = divmod(attempts, 1 if together else len(working))
        if whole >= rounds:
            whole, part = rounds, 0
        for place, worker in enumerate(working):
            made = done + whole + (place < part)
            # A pace makes them wait for the clock, which moves by 1 at the least.
            longest = max(longest, made * worker.cost, (made - 1) // pace if pace else 0)
        attempts -= rounds * (1 if together else len(working))
        done += rounds
        if attempts <= 0:
            break
    return longest
