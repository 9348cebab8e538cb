"""What a research method is. Each one is a module in `methods`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from campaigns.rules.dice import Dice, chance_at_or_under
from campaigns.rules.words import count
from research.rules.rows import OutcomeRow
from research.rules.terms import LONGEST_GOAL, MOST_INSIGHT, RANGES, Terms

Facts = Mapping[str, Any]


@dataclass(frozen=True)
class Position:
    """What an attempt starts from: the project's shared insight, and the researcher's own mod and help."""

    insight: int
    mod: int
    crossed: frozenset[int] = frozenset()
    help: int = 0


@dataclass(frozen=True)
class Outcome:
    """What an attempt gained. `facts` goes into the log, and `explain` words it.

    A fact is a whole number, a list of them, a bool or None. An export that holds any other cannot be imported.
    """

    successes: int = 0
    insight: int = 0
    crossed: frozenset[int] = frozenset()
    spent_help: bool = False
    facts: Facts = field(default_factory=dict)
    # The row of a table that the roll landed on. Its steps, which are the `successes`, may be negative.
    row: OutcomeRow | None = None


class Step(NamedTuple):
    """One way in which a roll can go."""

    chance: float
    successes: int
    insight: int


class Sight(NamedTuple):
    """What the reader may know: the project's `numbers` (DCs and the like), and the roller's `sheet`.

    `step_name` is the project's word for a step.
    """

    numbers: bool = True
    sheet: bool = True
    step_name: str = "step"


class Method(ABC):
    """A method's settings, its attempt, its odds and its wording.

    `steps` and `repeats` restate `attempt` as chances. A test rolls every face through `attempt`, for every method,
    and fails if the two disagree.
    """

    name: str
    title: str
    blurb: str
    dice_order = ""
    order: int
    settings: tuple[str, ...]
    default_dc = 15
    # The skills that the designer assumes in a campaign that has no characters yet.
    sample_scores = (7, 5, 4, 2)
    has_insight = True
    rolls_dice = True
    uses_card = False
    # It looks a total up in the project's `outcomes`, and may have approaches.
    has_rows = False
    insight_stops_at_die = False
    teamwork = False
    # How many dice an attempt takes depends on a number that the GM may hide.
    dice_tell_numbers = False
    # False lets a forecast use one table of steps for the whole party.
    steps_read_mod = True
    # True where steps depend only on mod + insight, so that one table, shifted, serves the whole party.
    insight_adds_to_mod = False

    @property
    def most_goal(self) -> int:
        return RANGES["goal"][1] if self.has_insight else LONGEST_GOAL

    @abstractmethod
    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome: ...

    @abstractmethod
    def steps(self, terms: Terms, at: Position) -> list[Step]:
        """Every way in which one step can go. The chances add up to 1."""

    @abstractmethod
    def explain(self, facts: Facts, sight: Sight) -> str:
        """The arithmetic of a past attempt, as a sentence or two."""

    def hits(self, facts: Facts) -> list[int]:
        """The numbers on the card that a past attempt found crossed off already."""
        return []

    def repeats(self, terms: Terms, mod: int) -> dict[int, float]:
        """The chance of each number of steps in one attempt."""
        return {1: 1.0}

    def most_successes(self, terms: Terms, mod: int) -> int:
        """The most that one attempt can give, however much insight is gained first."""
        steps = self.steps(terms, Position(MOST_INSIGHT, mod))
        return max(step.successes for step in steps if step.chance) * max(self.repeats(terms, mod))

    def describe_insight(self, terms: Terms, insight: int, *, numbers: bool) -> str:
        """What the present insight does for the next roll."""
        return f"A d{terms.die} at or under {insight} is a success." if insight else "The first roll can only teach."

    def dc_now(self, terms: Terms, insight: int) -> int:
        return terms.dc

    def may_gain(self, terms: Terms, at: Position) -> bool:
        """Whether anything could come of the next attempt."""
        return any(self.chances(terms, at))

    def settings_in_use(self, terms: Terms) -> tuple[str, ...]:
        """The method's settings, without those that another setting has switched off."""
        return self.settings

    def dice_to_roll(self, terms: Terms) -> str:
        return self.dice_order.replace("the project's die", f"a d{terms.die}")

    def chances(self, terms: Terms, at: Position) -> tuple[float, float]:
        """The chance that the next attempt gives a success, and the chance that it gives insight."""
        repeats = self.repeats(terms, at.mod)
        most = max(repeats)
        steps = self.steps(terms, at)
        # A step that gives no insight leaves the chances as they were.
        no_insight = sum(step.chance for step in steps if not step.insight)
        no_success = 0.0
        failing = {at.insight: 1.0}
        for made in range(1, most + 1):
            onward: dict[int, float] = {}
            for insight, chance in failing.items():
                for step in steps if insight == at.insight else self.steps(terms, Position(insight, at.mod)):
                    if step.chance and step.successes <= 0:
                        after = insight + step.insight
                        onward[after] = onward.get(after, 0.0) + chance * step.chance
            failing = onward
            no_success += repeats.get(made, 0.0) * sum(failing.values())
        gains_insight = sum(chance * (1 - no_insight**made) for made, chance in repeats.items())
        return min(max(1 - no_success, 0.0), 1.0), min(max(gains_insight, 0.0), 1.0)


def tally_steps(target: int, die: int) -> list[Step]:
    """At or under the target is a success; anything else is insight."""
    hit = chance_at_or_under(target, die)
    return [Step(hit, 1, 0), Step(1 - hit, 0, 1)]


def gains(successes: int, insight: int) -> str:
    """What a roll achieved: "a success", "2 successes and insight +1", "nothing gained"."""
    parts = [f"{successes} successes" if successes > 1 else "a success"] if successes else []
    return " and ".join([*parts, f"insight +{insight}"] if insight else parts) or "nothing gained"


def steps_moved(steps: int, step_name: str) -> str:
    return f"{count(abs(steps), step_name)} {'forward' if steps > 0 else 'back'}"


def d20_sum(face: int, mod: int, sight: Sight, insight: int = 0) -> str:
    """A d20 roll's arithmetic: "12 + 5 + 3 insight = 20". Without sight of the sheet there is no total."""
    bonus = f" + {insight} insight" if insight else ""
    if not sight.sheet:
        return f"{face} + skill{bonus}"
    return f"{face} {'−' if mod < 0 else '+'} {abs(mod)}{bonus} = {face + mod + insight}"


def dc_name(dc: int, sight: Sight, name: str = "DC") -> str:
    return f"{name} {dc}" if sight.numbers else f"the {name}"
