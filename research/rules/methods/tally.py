from campaigns.rules.dice import Dice
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step, tally_steps
from research.rules.terms import Terms


class Tally(Method):
    name = "tally"
    title = "Tally"
    blurb = "Roll at or under insight for a success; a miss adds insight. The notecard's odds, with no card."
    dice_order = "the project's die"
    order = 2
    settings = ("die",)
    insight_stops_at_die = True
    steps_read_mod = False

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        face = dice.roll(terms.die)
        hit = face <= at.insight
        return Outcome(successes=int(hit), insight=int(not hit), facts={"face": face, "insight": at.insight})

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        return tally_steps(at.insight, terms.die)

    def explain(self, facts: Facts, sight: Sight) -> str:
        if facts["face"] <= facts["insight"]:
            return f"{facts['face']} is at or under insight {facts['insight']}: a success."
        return f"{facts['face']} is over insight {facts['insight']}: insight +1."


METHOD = Tally()
