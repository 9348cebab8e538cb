"""The "rule elements" by which a pf2e item changes its owner's sheet."""

import json
import math
import re
from dataclasses import dataclass

from campaigns.files import Unreadable
from yaosc_web.sheets.readers.documents import Node
from yaosc_web.sheets.readers.formulas import work_out
from yaosc_web.sheets.readers.foundry import system_of

MOST_RULES = 5_000
# Conditions on how a character is built, and not on what they are doing.
OF_THE_BUILD = re.compile(r"(self:)?(level|class|feat|feature|ancestry|heritage|skill|armor)(:.*)?")
SELECTION = re.compile(r"\{item\|flags\.(?:pf2e|system)\.rulesSelections\.([\w.-]+)}")


@dataclass(frozen=True)
class Rule:
    """One rule element. `kind` is a modifier's type or a change's mode. `amount` is None if it cannot be worked out."""

    source: str
    key: str
    targets: list[str]
    kind: str
    amount: int | None
    ability: str
    forced: bool
    temporary: bool
    occasional: bool


def is_in_use(item: Node) -> bool:
    """Whether an item's rules apply.

    A feat's always do. Equipment must be worn or held properly, and invested if need be.
    """
    system = system_of(item)
    equipped = system["equipped"]
    if not equipped.members():
        return True
    if "invested" in system["traits.value"].words() and not (equipped["invested"] or system["invested.value"]):
        return False
    if not equipped["carryType"]:
        return bool(equipped["value"])
    usage, carried = system["usage.value"].text(), equipped["carryType"].text()
    if usage.startswith("held"):
        return carried == "held"
    if usage == "carried":
        return carried != "dropped"
    return carried == "worn" and equipped["inSlot"].value is not False


def rules_of(actor: Node, level: int) -> list[Rule]:
    rules: list[Rule] = []
    for item in actor["items"].each():
        elements = [element for element in system_of(item)["rules"].each() if not element["ignored"]]
        if len(rules) + len(elements) > MOST_RULES:
            raise Unreadable(f"The character's items have more than the limit of {MOST_RULES:,} rules.")
        selections, in_use, name = _selections(item, elements), is_in_use(item), item["name"].text()
        for element in elements:
            key = element["key"].text().removeprefix("PF2E.RuleElement.")
            targets = element["path"].words() or element["selector"].words()
            if not targets or not (in_use or element["requiresEquipped"].value is False):
                continue
            conditions = _conditions(element["predicate"], level)
            if conditions is None:
                continue
            ability = _filled(element["ability"].text(), selections)
            rule = Rule(
                source=name,
                key=key,
                targets=[_filled(target, selections) for target in targets],
                kind=(element["mode"] or element["type"]).text() or "untyped",
                amount=None if conditions else 0 if ability else _amount(element["value"], level),
                ability=ability,
                forced=bool(element["force"]),
                occasional=not all(map(OF_THE_BUILD.fullmatch, conditions)),
                temporary=item["type"].value in ("effect", "condition", "affliction"),
            )
            rules.append(rule)
    return rules


def _selections(item: Node, elements: list[Node]) -> Node:
    """What the player picked for this item. A choice with no flag of its own goes by the item's slug in camelCase."""
    chosen = {flag: node.value for flag, node in item["flags.pf2e.rulesSelections"].members().items()}
    slug = (system_of(item)["slug"] or item["name"]).text().lower()
    usual_flag = re.sub(r"[- ]+(\w)", lambda match: match[1].upper(), slug)
    for element in elements:
        if element["selection"]:
            chosen[element["flag"].text() or usual_flag] = element["selection"].value
    return Node(chosen)


def _filled(template: str, selections: Node) -> str:
    return SELECTION.sub(lambda match: selections[match[1]].text(), template)


def _conditions(predicate: Node, level: int) -> list[str] | None:
    """What a rule depends on besides the character's level, or None if the level rules it out."""
    names = []
    for statement in predicate.each():
        match statement.value:
            case {"gte": ["self:level", int(lowest)]}:
                if level < lowest:
                    return None
            case _:
                strings = re.findall(r'"([^"]*)"(:?)', json.dumps(statement.value))
                names += [name for name, is_operator in strings if not is_operator]
    return names


def _amount(value: Node, level: int) -> int | None:
    if value["brackets"] and value["field"].text() in ("", "actor|level"):
        reached = [
            bracket
            for bracket in value["brackets"].each()
            if bracket["start"].whole(-1, 100, 0) <= level <= bracket["end"].whole(-1, 100, 100)
        ]
        if not reached:
            return 0
        value = reached[0]["value"]
    amount = work_out(value.text(), {"actor.level": level, "actor.system.details.level.value": level})
    return None if amount is None else math.floor(amount)
