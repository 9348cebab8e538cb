"""Every method side by side, for one party."""

from dataclasses import replace

from research.rules.methods import METHODS
from research.rules.odds.party import Venture
from research.rules.terms import LEARNING_GAP


def under_each_method(venture: Venture) -> list[Venture]:
    """The same project under each method. A DC means something else in each, so the others take their own default."""

    def under(name: str) -> Venture:
        if name == venture.terms.method:
            return venture
        dc = METHODS[name].default_dc
        together = venture.terms.team_only and METHODS[name].teamwork
        terms = replace(venture.terms, method=name, dc=dc, learning_dc=dc - LEARNING_GAP, team_only=together)
        return replace(venture, terms=terms)

    return [under(name) for name in METHODS]
