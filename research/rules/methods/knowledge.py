from campaigns.rules.dice import Dice
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step, tally_steps
from research.rules.terms import Terms


def knowledge(terms: Terms, at: Position) -> int:
    return at.mod - terms.difficulty + at.insight


class Knowledge(Method):
    name = "knowledge"
    title = "Knowledge"
    blurb = "Roll a d20 under what you know: your skill, less the difficulty, plus insight. Experts start ahead."
    dice_order = "a d20"
    order = 8
    settings = ("difficulty", "bonus")
    insight_adds_to_mod = True

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        face = dice.roll(20)
        hit = face < knowledge(terms, at)
        facts = {"face": face, "mod": at.mod, "difficulty": terms.difficulty, "insight": at.insight, "hit": hit}
        return Outcome(successes=int(hit), insight=int(not hit), facts=facts)

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        return tally_steps(knowledge(terms, at) - 1, 20)

    def explain(self, facts: Facts, sight: Sight) -> str:
        mod, difficulty, insight = facts["mod"], facts["difficulty"], facts["insight"]
        target = f"their Knowledge (with {insight} insight)"
        if sight.numbers and sight.sheet:
            target = f"Knowledge {mod - difficulty + insight} (skill {mod}, difficulty {difficulty}, insight {insight})"
        if facts["hit"]:
            return f"{facts['face']} is under {target}: a success."
        return f"{facts['face']} is not under {target}: insight +1."

    def describe_insight(self, terms: Terms, insight: int, *, numbers: bool) -> str:
        difficulty = f"difficulty {terms.difficulty}" if numbers else "the difficulty"
        return f"Roll a d20 under your skill, less {difficulty}, plus {insight} insight."


METHOD = Knowledge()
