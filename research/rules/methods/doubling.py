from campaigns.rules.dice import Dice, chance_at_or_under, chance_to_pass
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step, d20_sum, dc_name, gains
from research.rules.terms import Terms


class Doubling(Method):
    name = "doubling"
    title = "Doubling"
    blurb = "A tally, where passing a skill check makes the result count twice. Skill speeds the work up."
    dice_order = "the project's die, then a d20 for the check (unless the first was a d20)"
    order = 3
    settings = ("die", "dc", "bonus")
    insight_stops_at_die = True

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        face = dice.roll(terms.die)
        d20 = face if terms.die == 20 else dice.roll(20)
        times = 2 if d20 + at.mod >= terms.dc else 1
        successes, insight = (times, 0) if face <= at.insight else (0, min(times, terms.die - at.insight))
        facts = {"face": face, "d20": d20, "mod": at.mod, "dc": terms.dc, "insight": at.insight}
        return Outcome(successes, insight, facts={**facts, "gains": [successes, insight]})

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        hit, passes = chance_at_or_under(at.insight, terms.die), chance_to_pass(terms.dc, at.mod)
        # On one d20 the hits are the low faces and the passes the high ones, so they are not independent.
        both = max(round(20 * (hit + passes)) - 20, 0) / 20 if terms.die == 20 else hit * passes
        return [
            Step(both, 2, 0),
            Step(max(hit - both, 0.0), 1, 0),
            Step(max(passes - both, 0.0), 0, min(2, terms.die - at.insight)),
            Step(max(1 - hit - passes + both, 0.0), 0, min(1, terms.die - at.insight)),
        ]

    def explain(self, facts: Facts, sight: Sight) -> str:
        side = "at or under" if facts["face"] <= facts["insight"] else "over"
        check, dc = d20_sum(facts["d20"], facts["mod"], sight), dc_name(facts["dc"], sight)
        doubled = facts["d20"] + facts["mod"] >= facts["dc"]
        verdict = f"passes {dc}, so it counts twice" if doubled else f"misses {dc}, so it counts once"
        return f"{facts['face']} is {side} insight {facts['insight']}. {check} {verdict}: {gains(*facts['gains'])}."


METHOD = Doubling()
