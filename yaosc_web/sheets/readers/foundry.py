"""What Foundry VTT actors share, whatever the game: their outline, and active effects."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from campaigns.files import listed
from yaosc_web.sheets.readers.documents import Node

# In the order of Foundry's numbered modes, which is also the order in which it applies them by default.
MODES = ["custom", "multiply", "add", "downgrade", "upgrade", "override"]
ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _old, new: new,
}


@dataclass(frozen=True)
class Change:
    """One line of an active effect. `key` has lost its leading `system.` or `data.`."""

    source: str
    key: str
    mode: str
    value: str
    priority: float
    temporary: bool


def system_of(document: Node) -> Node:
    """Foundry 9 and older keep an actor's or item's game data under `data`."""
    return document["system"] or document["data"] or document["system"]


def items_of(actor: Node, kind: str) -> list[Node]:
    return [item for item in actor["items"].each() if item["type"].value == kind]


def inner_key(key: str) -> str:
    return key.removeprefix("system.").removeprefix("data.")


def effect_name(effect: Node) -> str:
    return (effect["name"] or effect["label"]).text() or "an unnamed effect"


def changes_of(effects: Iterable[Node]) -> list[Change]:
    """The changes of the effects that are switched on, in the order in which Foundry applies them."""
    changes = []
    for effect in effects:
        if effect["disabled"]:
            continue
        name = effect_name(effect)
        temporary = any(effect["duration"][unit] for unit in ("seconds", "rounds", "turns", "value"))
        for change in (effect["changes"] or effect["system.changes"]).each():
            numbered = dict(zip("012345", MODES, strict=True)).get(change["mode"].text(), "custom")
            mode = change["type"].text() or numbered
            usual = 10 * MODES.index(mode if mode in MODES else "add")
            priority = change["priority"].number(-1e9, 1e9, usual)
            key = inner_key(change["key"].text())
            changes.append(Change(name, key, mode, change["value"].text(), priority, temporary))
    return sorted(changes, key=lambda change: change.priority)


class Tally:
    """Which effects and items went into the totals and which did not, to be told to whoever imports."""

    def __init__(self) -> None:
        self.counted: list[str] = []
        self.passing: list[str] = []
        self.unsure: list[str] = []

    def warnings(self) -> list[str]:
        sentences = {
            "The totals include {}.": self.counted,
            "Left out, because they soon wear off: {}.": self.passing,
            "Not counted, because they depend on dice, the situation or a rule that is not worked out here: {}. "
            "Correct the totals if they always apply.": self.unsure,
        }
        return [sentence.format(listed(names)) for sentence, names in sentences.items() if names]
