"""The terms of a project: everything about it that the rules read and a roll does not change."""

from dataclasses import dataclass, field
from typing import NamedTuple

from research.rules.rows import USUAL_ROLL, OutcomeRow, usual_rows

# The highest goal of a method without insight, whose steps may be days or points.
LONGEST_GOAL = 5000
# The lowest and highest value of each number that a GM can set. For the goal, see also `Method.most_goal`.
RANGES = {
    "goal": (1, 100),
    "die": (2, 100),
    "head_start": (0, 100),
    "bonus": (-100, 100),
    "dc": (-100, 300),
    "learning_dc": (-120, 300),
    "margin": (0, 100),
    "double_margin": (0, 100),
    "difficulty": (-100, 200),
    "limit_base": (0, 10_000),
    "minimum_skill": (-20, 200),
    "cost": (0, 100_000),
    "par_skill": (1, 200),
    "pace": (1, 10_000),
    "every": (1, 100_000),
}
MOST_INSIGHT = 1000
MOST_SUCCESSES = 10_000

DEFAULT_MARGIN = 10
DEFAULT_DIFFICULTY = 5
DEFAULT_LIMIT_BASE = 10
LEARNING_GAP = 20


class CheckTerms(NamedTuple):
    skill: str
    # None for the project's own.
    dc: int | None


@dataclass(frozen=True)
class ApproachTerms:
    """One way of rolling on a table, with the steps that it has `gained` so far. One that is not saved has no `id`."""

    name: str
    checks: tuple[CheckTerms, ...] = ()
    bonus: int = 0
    fee: str = ""
    most: int | None = None
    gained: int = 0
    id: int | None = None

    @property
    def room(self) -> int | None:
        """The steps that it can still give, or None if it has no limit."""
        return None if self.most is None else max(self.most - self.gained, 0)

    @property
    def used_up(self) -> bool:
        return self.room == 0


@dataclass(frozen=True)
class Terms:
    """A project's terms, with every default filled in.

    `methods.terms_for` builds one from settings that may be unset.
    """

    method: str
    dc: int
    learning_dc: int
    goal: int = 1
    step_name: str = "step"
    die: int = 20
    bonus: int = 0
    margin: int = DEFAULT_MARGIN
    double_margin: int | None = None
    difficulty: int = DEFAULT_DIFFICULTY
    team_only: bool = False
    skills: tuple[str, ...] = ()
    secondary_skills: tuple[str, ...] = ()
    limit: str = "none"
    limit_base: int = DEFAULT_LIMIT_BASE
    minimum_skill: int | None = None
    cost: int = 1
    par_skill: int | None = None
    endless: bool = False
    roll: str = USUAL_ROLL
    adds_mod: bool = True
    against_dc: bool = False
    naturals: bool = False
    pool: bool = False
    roll_under: bool = False
    counts_total: bool = False
    outcomes: list[OutcomeRow] = field(default_factory=usual_rows)
    approaches: tuple[ApproachTerms, ...] = ()

    @property
    def room(self) -> int | None:
        """The steps that the approaches can still give in all, or None if there is no such limit."""
        rooms = [each.room for each in self.approaches]
        return sum(filter(None, rooms)) if rooms and None not in rooms else None

    @property
    def is_checked_by_approaches(self) -> bool:
        """Whether every roll takes its skill from an approach, and none from the project."""
        return bool(self.approaches) and all(each.checks for each in self.approaches)

    @property
    def has_dcs_by_approaches(self) -> bool:
        """Whether every roll takes its DC from an approach, and none from the project."""
        dcs = (check.dc for each in self.approaches for check in each.checks)
        return self.is_checked_by_approaches and None not in dcs
