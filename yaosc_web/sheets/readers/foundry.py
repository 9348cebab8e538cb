"""What Foundry VTT actors share, whatever the game: their outline, and active effects."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from campaigns.files import Unreadable, listed
from yaosc_web.sheets.readers.documents import Node

MOST_CHANGES = 5_000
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
class EffectChange:
    """One line of an active effect. `key` has lost its leading `system.` or `data.`."""

    source: str
    key: str
    mode: str
    value: str
    priority: float
    temporary: bool


def system_of(document: Node) -> Node:
    """An actor's or item's game data, which Foundry 9 and older keep under `data`."""
    return document["system"] or document["data"] or document["system"]


def items_of(actor: Node, kind: str) -> list[Node]:
    return [item for item in actor["items"].each() if item["type"].value == kind]


def is_npc(actor: Node) -> bool:
    return actor["type"].value in ("npc", "creature")


def inner_key(key: str) -> str:
    return key.removeprefix("system.").removeprefix("data.")


def effect_name(effect: Node) -> str:
    return (effect["name"] or effect["label"]).text() or "an unnamed effect"


def origin_of(effect: Node) -> str:
    """The id of the item that an actor's effect was copied from."""
    return effect["origin"].text().rpartition("Item.")[2]


def effects_of(actor: Node, items: Iterable[Node]) -> list[Node]:
    """The actor's own effects, and those that these items pass on and the actor has no copy of."""
    own = actor["effects"].each()
    copies = {(origin_of(effect), effect_name(effect)) for effect in own if origin_of(effect)}
    return own + [
        effect
        for item in items
        for effect in item["effects"].each()
        if effect["transfer"]
        and effect["type"].value != "enchantment"
        and (item["_id"].text(), effect_name(effect)) not in copies
    ]


def changes_of(effects: Iterable[Node]) -> list[EffectChange]:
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
            changes.append(EffectChange(name, key, mode, change["value"].text(), priority, temporary))
    if len(changes) > MOST_CHANGES:
        raise Unreadable(f"The character's effects have more than the limit of {MOST_CHANGES:,} changes.")
    return sorted(changes, key=lambda change: change.priority)


class RunningTotal:
    """Which effects and items went into the totals and which did not, to be told to whoever imports."""

    def __init__(self) -> None:
        self.counted: list[str] = []
        self.passing: list[str] = []
        self.occasional: list[str] = []
        self._unknown: dict[str, list[str]] = {}

    def cannot_work_out(self, part: str, source: str) -> None:
        """Note that `source` changes `part` by an unknown amount.

        `part` is the reader's own key for an ingredient of totals.
        """
        self._unknown.setdefault(part, []).append(source)

    def unknown(self, *parts: str) -> str:
        """What cannot be worked out in a total that is made of these parts."""
        return listed(source for part in parts for source in self._unknown.get(part, ()))

    def warnings(self) -> list[str]:
        sentences = {
            "The totals include {}.": self.counted,
            "Left out, because they soon wear off: {}.": self.passing,
            "Left out, because they depend on dice or the situation: {}.": self.occasional,
        }
        return [sentence.format(listed(names)) for sentence, names in sentences.items() if names]
