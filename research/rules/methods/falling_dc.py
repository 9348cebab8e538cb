from research.rules.dc_methods import LoweredDC
from research.rules.method import Facts, Sight
from research.rules.terms import Terms


class FallingDC(LoweredDC):
    name = "falling_dc"
    title = "Falling DC"
    blurb = "A skill check against a high DC. Every near miss lowers the DC by 1."
    order = 5
    settings = ("dc", "margin", "double_margin", "bonus")
    default_dc = 25
    insight_adds_to_mod = True

    def teaches_from(self, terms: Terms, insight: int) -> int:
        return terms.dc - insight - terms.margin

    def explain_miss(self, facts: Facts, sight: Sight) -> str:
        taught = facts["gains"][1]
        if not sight.numbers:
            return ", but not by much" if taught else " by too much to learn from"
        if taught:
            return f", but comes within {facts['margin']} of it"
        return f" by more than {facts['margin']}" if facts["margin"] else ""


METHOD = FallingDC()
