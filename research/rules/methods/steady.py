from campaigns.rules.dice import Dice
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step
from research.rules.terms import Terms


class Steady(Method):
    name = "steady"
    title = "Steady work"
    blurb = "No dice. Each stretch of work makes the same progress."
    order = 9
    settings = ()
    has_insight = rolls_dice = steps_read_mod = False

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        return Outcome(successes=1)

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        return [Step(1.0, 1, 0)]

    def explain(self, facts: Facts, sight: Sight) -> str:
        return ""

    def describe_insight(self, terms: Terms, insight: int, *, numbers: bool) -> str:
        return ""


METHOD = Steady()
