"""A plain check on the dice ladder."""

from campaigns.rules.dice import Dice

DEFAULT_DIE = 6


def check(*, score: int, modifier: int, die: int, dice: Dice) -> bool:
    return dice.roll(die) <= score + modifier
