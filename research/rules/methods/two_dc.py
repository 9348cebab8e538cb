from research.rules.dc_methods import LoweredDC
from research.rules.method import Facts, Sight, dc_name
from research.rules.terms import Terms


class TwoDC(LoweredDC):
    name = "two_dc"
    title = "Two DCs"
    blurb = "A very high DC for a success, and a low one to learn from a miss. What is learned lowers the high one."
    order = 6
    settings = ("dc", "learning_dc", "double_margin", "bonus")
    default_dc = 30

    def teaches_from(self, terms: Terms, insight: int) -> int:
        return terms.learning_dc

    def explain_miss(self, facts: Facts, sight: Sight) -> str:
        verdict = ", but passes" if facts["gains"][1] else " and"
        return f"{verdict} {dc_name(facts['learning_dc'], sight, 'learning DC')}"


METHOD = TwoDC()
