"""How the dice have treated a table, against the chances that each roll had when it was made."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

VERDICTS = ("very unlucky", "unlucky", "about as lucky as most", "lucky", "very lucky")


class Roll(NamedTuple):
    success_chance: float
    insight_chance: float
    successes: int
    insight: int


class Luck(TypedDict):
    """Counts of rolls: `hits` gave a success, and `blanks` gained nothing, or lost steps."""

    rolls: int
    hits: int
    expected_hits: float
    blanks: int
    expected_blanks: float
    verdict: str


def luck(rolls: Sequence[Roll]) -> Luck | None:
    """Judge a party's luck, or return None until some roll could have gone another way.

    A success scores 1, insight 0 and nothing -1. The verdict counts the standard deviations between the table's score
    and the expected one: from 1 it is luck, and from 2 great luck.
    """
    chances = [(roll.success_chance, max(1 - roll.success_chance - roll.insight_chance, 0.0)) for roll in rolls]
    variance = sum(hit + blank - (hit - blank) ** 2 for hit, blank in chances)
    if variance < 1e-9:
        return None
    hits = sum(roll.successes > 0 for roll in rolls)
    blanks = sum(roll.successes <= 0 and not roll.insight for roll in rolls)
    expected_hits, expected_blanks = map(sum, zip(*chances, strict=True))
    deviations = (hits - blanks - expected_hits + expected_blanks) / variance**0.5
    verdict = VERDICTS[2 + max(-2, min(2, int(deviations)))]
    return Luck(
        rolls=len(rolls),
        hits=hits,
        expected_hits=expected_hits,
        blanks=blanks,
        expected_blanks=expected_blanks,
        verdict=verdict,
    )
