from campaigns.rules.dice import Dice, chance_at_or_under
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step
from research.rules.terms import Terms


class Percentile(Method):
    name = "percentile"
    title = "Percentile"
    blurb = "Pass a d100 skill roll to earn a tally roll. Researchers can work together."
    dice_order = "a d100, then the project's die if the d100 passed"
    order = 4
    settings = ("die", "bonus", "team_only")
    sample_scores = (70, 55, 45, 30)
    insight_stops_at_die = True
    teamwork = True

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        facts = {"d100": dice.roll(100), "mod": at.mod}
        if facts["d100"] > at.mod:
            return Outcome(facts=facts)
        facts |= {"face": dice.roll(terms.die), "insight": at.insight, "help": at.help}
        hit = facts["face"] <= at.insight + at.help
        return Outcome(successes=int(hit), insight=int(not hit), spent_help=True, facts=facts)

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        passes, hit = chance_at_or_under(at.mod, 100), chance_at_or_under(at.insight + at.help, terms.die)
        return [Step(passes * hit, 1, 0), Step(passes * (1 - hit), 0, 1), Step(1 - passes, 0, 0)]

    def explain(self, facts: Facts, sight: Sight) -> str:
        skill = f"{facts['mod']}%" if sight.sheet else "their skill"
        if "face" not in facts:
            return f"{facts['d100']} is over {skill}: nothing gained."
        target = f"insight {facts['insight']}" + (f" + {facts['help']} help" if facts["help"] else "")
        hit = facts["face"] <= facts["insight"] + facts["help"]
        verdict = f"at or under {target}: a success" if hit else f"over {target}: insight +1"
        return f"{facts['d100']} is within {skill}. {facts['face']} is {verdict}."

    def describe_insight(self, terms: Terms, insight: int, *, numbers: bool) -> str:
        if not insight:
            return "Pass a d100 skill roll first. Until there is insight, a single unaided pass cannot bring a success."
        return f"Pass a d100 skill roll first. {super().describe_insight(terms, insight, numbers=numbers)}"


METHOD = Percentile()
