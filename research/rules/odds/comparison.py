"""Every method side by side, for one party."""

from research.rules.methods import METHODS
from research.rules.odds.party import Venture


def under_each_method(venture: Venture) -> list[Venture]:
    """The same project under each method. A DC means something else in each, so the others take their own default."""
    return [
        venture if name == venture.terms.method else venture.changed(method=name, dc=None, learning_dc=None)
        for name in METHODS
    ]
