"""Every method side by side, for one party."""

from research.rules.methods import METHODS
from research.rules.odds.party import Scenario


def under_each_method(scenario: Scenario) -> list[Scenario]:
    """The same project under each method. A DC means something else in each, so the others take their own default."""
    return [
        scenario if name == scenario.terms.method else scenario.changed(method=name, dc=None, learning_dc=None)
        for name in METHODS
    ]
