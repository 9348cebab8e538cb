from campaigns.rules.dice import Dice
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step, tally_steps
from research.rules.terms import Terms


class Notecard(Method):
    name = "notecard"
    title = "Notecard"
    blurb = "Each roll crosses a number off a card. Roll one that is already crossed off, and you have a success."
    dice_order = "the project's die"
    order = 1
    settings: tuple[str, ...] = ("die", "crossed")
    uses_card = True
    insight_stops_at_die = True
    steps_read_mod = False

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        face = dice.roll(terms.die)
        if face in at.crossed:
            return Outcome(successes=1, facts={"face": face, "hit": True})
        return Outcome(insight=1, crossed=frozenset({face}), facts={"face": face, "hit": False})

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        return tally_steps(at.insight, terms.die)

    def explain(self, facts: Facts, sight: Sight) -> str:
        if facts["hit"]:
            return f"{facts['face']} was already crossed off: a success."
        return f"{facts['face']} was new, and is now crossed off: insight +1."

    def hits(self, facts: Facts) -> list[int]:
        return [facts["face"]] if facts["hit"] else []

    def describe_insight(self, terms: Terms, insight: int, *, numbers: bool) -> str:
        return f"Roll a crossed number for a success. The card has {insight} of {terms.die} crossed off."


METHOD = Notecard()
