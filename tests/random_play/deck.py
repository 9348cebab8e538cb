"""The list of moves, and the order in which they are dealt."""

from collections.abc import Callable
from typing import NamedTuple

from tests.random_play.opening import freshen
from tests.random_play.table import NotNow

MOST_TRIES = 60


class Move(NamedTuple):
    make: Callable
    weight: float
    by_player: bool
    undoable: bool

    def __repr__(self):
        return f"{self.make.__name__} by {'a player' if self.by_player else 'the GM'}"


MOVES = []


def move(weight, *, gm=True, players=False, undoable=False):
    """Adds a move: a function that acts as `table.actor`. It has succeeded unless it raises `NotNow`.

    A move of weight 0 is made once in a game. An `undoable` one changes only what the log can take back.
    """

    def add(make):
        roles = [False] * gm + [True] * players
        MOVES.extend(Move(make, weight / len(roles), by_player, undoable) for by_player in roles)
        return make

    return add


def attempt(table, move):
    """Returns why the move failed, if it did."""
    table.actor = table.pick([table.anna, table.bert]) if move.by_player else table.gm
    try:
        move.make(table)
    except NotNow as refusal:
        return refusal
    finally:
        table.actor = table.gm
    return None


def play(table, moves, count):
    """Tries `count` moves, chosen by their weights. It pauses after each, with how many it has tried."""
    for number, each in enumerate(table.random.choices(moves, [each.weight for each in moves], k=count), start=1):
        attempt(table, each)
        yield number


def play_every_move(table, between):
    """Like `play`, but goes on until every move has succeeded, with `between` others after each first try."""
    waiting, number = [(each, 1) for each in table.random.sample(MOVES, len(MOVES))], 0
    while waiting:
        each, tries = waiting.pop(0)
        if refusal := attempt(table, each):
            assert tries < MOST_TRIES, f"{each} never succeeded: {refusal}"
            waiting.append((each, tries + 1))
            if tries % 8 == 0:
                freshen(table)
        for _ in play(table, MOVES, between if tries == 1 else 0):
            yield (number := number + 1)
