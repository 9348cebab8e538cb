"""A character's numbers, as the rules read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

LOWEST_SCORE = -20
HIGHEST_SCORE = 200
MOST_RANKS = 200
# In a d20 game, a modifier seldom reaches the first, and an ability score stops at the second.
DOUBTFUL_MODIFIER, HIGHEST_ABILITY = 8, 30


@dataclass(frozen=True)
class Sheet:
    """Scores and ranks by skill name. A skill that is not on the sheet scores 0."""

    scores: Mapping[str, int] = field(default_factory=dict)
    ranks: Mapping[str, int] = field(default_factory=dict)
    intelligence: int = 0

    def score(self, skill: str) -> int:
        return self.scores.get(skill, 0)


def doubt_about_intelligence(modifier: int) -> str:
    """What to say of a modifier that looks like an ability score. Empty for any other."""
    if not DOUBTFUL_MODIFIER <= modifier <= HIGHEST_SCORE:
        return ""
    said = f"The Intelligence modifier will be +{modifier}, which is very high."
    if modifier > HIGHEST_ABILITY:
        return said
    return f"{said} In a d20 game, an ability score of {modifier} gives {(modifier - 10) // 2:+}.".replace("-", "−")


def tidy_name(name: str) -> str:
    return " ".join(name.split())


def skill_key(name: str) -> str:
    """A key for comparing skills' names, which ignores letter case and spacing."""
    return tidy_name(name).casefold()
