"""The research methods. Every module here has a `METHOD`, and nothing else needs to be told of it."""

import importlib
import pkgutil
from typing import Any

from research.rules.method import Method
from research.rules.terms import LEARNING_GAP, Terms

_found: list[Method] = [
    importlib.import_module(f"{__name__}.{module.name}").METHOD for module in pkgutil.iter_modules(__path__)
]
METHODS = {method.name: method for method in sorted(_found, key=lambda method: method.order)}
# Those that can be compared with each other, since one project could be run by any of them.
WITH_INSIGHT = {name: method for name, method in METHODS.items() if method.has_insight}


def terms_for(method: str = "notecard", **settings: Any) -> Terms:
    """Terms from a project's settings. One that is left out, or None, takes its default."""
    given = {name: value for name, value in settings.items() if value is not None}
    given.setdefault("dc", METHODS[method].default_dc)
    given.setdefault("learning_dc", given["dc"] - LEARNING_GAP)
    given["team_only"] = given.get("team_only", False) and METHODS[method].teamwork
    given["roll_under"] = given.get("roll_under", False) and not given.get("pool")
    for name in ("skills", "secondary_skills"):
        given[name] = tuple(given.get(name, ()))
    return Terms(method=method, **given)
