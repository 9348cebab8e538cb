"""A plain check on the dice ladder, or against a DC."""

from campaigns.rules.dice import Dice

DEFAULT_DIE = 6
DCS = (-100, 300)


def check(*, score: int, modifier: int, die: int, dice: Dice) -> bool:
    return dice.roll(die) <= score + modifier


def check_against(dc: int, *, score: int, modifier: int, dice: Dice) -> bool:
    return dice.roll(20) + score + modifier >= dc
