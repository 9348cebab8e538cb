"""What the methods that roll d20 + mod + insight against a DC have in common."""

from abc import abstractmethod

from campaigns.rules.dice import Dice, chance_to_pass
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step, d20_sum, gains
from research.rules.terms import Terms


class LoweredDC(Method):
    """Insight lowers the DC. The methods differ in which misses teach."""

    dice_order = "a d20"

    @abstractmethod
    def teaches_from(self, terms: Terms, insight: int) -> int:
        """The lowest d20 + mod that gives insight on a miss."""

    @abstractmethod
    def explain_miss(self, facts: Facts, sight: Sight) -> str:
        """Why a miss did or did not teach, as the end of a sentence."""

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        face = dice.roll(20)
        over = face + at.mod + at.insight - terms.dc
        successes = 0 if over < 0 else 2 if terms.double_margin is not None and over > terms.double_margin else 1
        insight = int(not successes and face + at.mod >= self.teaches_from(terms, at.insight))
        facts = {"face": face, "mod": at.mod, "insight": at.insight, "gains": [successes, insight]}
        numbers = {name: getattr(terms, name) for name in self.settings if name != "bonus"}
        return Outcome(successes, insight, facts=facts | numbers)

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        dc = terms.dc - at.insight
        passes = chance_to_pass(dc, at.mod)
        doubles = 0.0 if terms.double_margin is None else chance_to_pass(dc + terms.double_margin + 1, at.mod)
        useful = max(chance_to_pass(self.teaches_from(terms, at.insight), at.mod), passes)
        return [Step(doubles, 2, 0), Step(passes - doubles, 1, 0), Step(useful - passes, 0, 1), Step(1 - useful, 0, 0)]

    def explain(self, facts: Facts, sight: Sight) -> str:
        successes, insight = facts["gains"]
        roll = d20_sum(facts["face"], facts["mod"], sight, 0 if sight.numbers else facts["insight"])
        dc = "the DC"
        if sight.numbers:
            lowered = f" ({facts['dc']} less {facts['insight']} insight)" if facts["insight"] else ""
            dc = f"DC {facts['dc'] - facts['insight']}{lowered}"
        if not successes:
            return f"{roll} misses {dc}{self.explain_miss(facts, sight)}: {gains(0, insight)}."
        by = facts["double_margin"] if sight.numbers else None
        margin = f" by more than {by}" if by else " with room to spare"
        return f"{roll} passes {dc}{margin if successes == 2 else ''}: {gains(successes, 0)}."

    def dc_now(self, terms: Terms, insight: int) -> int:
        return terms.dc - insight

    def describe_insight(self, terms: Terms, insight: int, *, numbers: bool) -> str:
        if not numbers:
            return f"Insight adds +{insight} to every roll." if insight else "Any insight will add to every roll."
        return f"The DC has fallen from {terms.dc} to {terms.dc - insight}." if insight else f"The DC is {terms.dc}."
