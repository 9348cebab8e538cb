"""Foundry's dnd5e actors: ability modifier + proficiency + bonuses, after lasting active effects."""

import math
import re

from campaigns.files import listed
from yaosc_web.sheets.readers.documents import Node
from yaosc_web.sheets.readers.formulas import LARGEST_RESULT, work_out
from yaosc_web.sheets.readers.foundry import ARITHMETIC, Change, Tally, changes_of, effect_name, items_of, system_of
from yaosc_web.sheets.readers.sheets import ReadCharacter, ReadSkill, modifier_of

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SKILLS = {
    "acr": ("Acrobatics", "dex"),
    "ani": ("Animal Handling", "wis"),
    "arc": ("Arcana", "int"),
    "ath": ("Athletics", "str"),
    "dec": ("Deception", "cha"),
    "his": ("History", "int"),
    "ins": ("Insight", "wis"),
    "itm": ("Intimidation", "cha"),
    "inv": ("Investigation", "int"),
    "med": ("Medicine", "wis"),
    "nat": ("Nature", "int"),
    "prc": ("Perception", "wis"),
    "prf": ("Performance", "cha"),
    "per": ("Persuasion", "cha"),
    "rel": ("Religion", "int"),
    "slt": ("Sleight of Hand", "dex"),
    "ste": ("Stealth", "dex"),
    "sur": ("Survival", "wis"),
}
BONUSES = [
    "bonuses.abilities.check",
    "bonuses.abilities.skill",
    *(f"abilities.{ability}.bonuses.check" for ability in ABILITIES),
    *(f"skills.{key}.bonuses.check" for key in SKILLS),
]
JACK_OF_ALL_TRADES = "flags.dnd5e.jackOfAllTrades"
REMARKABLE_ATHLETE = "flags.dnd5e.remarkableAthlete"
DERIVED = re.compile(
    r"skills\.\w+\.(mod|total|bonus|prof)|abilities\.\w+\.mod|flags\.midi-qol\.optional\..*\.skill\..*"
)


class Ingredients:
    """Everything that a skill's total is made of, by the path under which an effect would change it."""

    def __init__(self, actor: Node, level: int) -> None:
        system = system_of(actor)
        self.level = level
        self.tally = Tally()
        self.numbers: dict[str, float] = {"attributes.prof": 2 + (level - 1) // 4}
        for ability in ABILITIES:
            self.numbers[f"abilities.{ability}.value"] = system["abilities"][ability]["value"].whole(0, 100)
        for key in SKILLS:
            self.numbers[f"skills.{key}.value"] = system["skills"][key]["value"].number(0, 2, 0)
        self.abilities = {
            f"skills.{key}.ability": system["skills"][key]["ability"].text() or usual
            for key, (_, usual) in SKILLS.items()
        }
        self.flags = {flag: bool(actor[flag]) for flag in (JACK_OF_ALL_TRADES, REMARKABLE_ATHLETE)}
        self.formulas = {
            path: [(f"the bonus {formula}", formula)] if (formula := system[path].text()) else [] for path in BONUSES
        }

    def modifier(self, ability: str) -> int:
        return modifier_of(int(self.numbers[f"abilities.{ability}.value"]))

    def references(self) -> dict[str, float]:
        return {
            **self.numbers,
            **{f"abilities.{ability}.mod": self.modifier(ability) for ability in ABILITIES},
            "prof": self.numbers["attributes.prof"],
            "details.level": self.level,
        }

    def apply(self, change: Change) -> None:
        watched = (self.numbers, self.abilities, self.flags, self.formulas)
        if not any(change.key in paths for paths in watched) and not DERIVED.fullmatch(change.key):
            return
        if change.temporary:
            self.tally.passing.append(change.source)
        elif change.key in self.formulas and change.mode in ("add", "override"):
            if change.mode == "override":
                self.formulas[change.key].clear()
            self.formulas[change.key].append((change.source, change.value or "0"))
        else:
            (self.tally.counted if self._set(change) else self.tally.unsure).append(change.source)

    def _set(self, change: Change) -> bool:
        if change.key in self.flags:
            self.flags[change.key] = change.value.lower() not in ("", "0", "false")
            return True
        if change.key in self.abilities and change.value in ABILITIES:
            self.abilities[change.key] = change.value
            return True
        if change.key in self.numbers and change.mode in ARITHMETIC:
            amount = work_out(change.value, self.references())
            if amount is not None:
                result = ARITHMETIC[change.mode](self.numbers[change.key], amount)
                self.numbers[change.key] = min(max(result, 0), LARGEST_RESULT)
                return True
        return False

    def bonuses(self) -> dict[str, int]:
        totals = dict.fromkeys(self.formulas, 0)
        references = self.references()
        for path, formulas in self.formulas.items():
            for source, formula in formulas:
                amount = work_out(formula, references)
                if amount is None:
                    self.tally.unsure.append(source)
                elif amount:
                    self.tally.counted.append(source)
                    totals[path] += math.floor(amount)
        return totals

    def training(self, key: str, ability: str) -> int:
        multiplier, proficiency = min(self.numbers[f"skills.{key}.value"], 2), self.numbers["attributes.prof"]
        if multiplier < 1 and self.flags[REMARKABLE_ATHLETE] and ability in ("str", "dex", "con"):
            return math.ceil(proficiency / 2)
        if multiplier < 1 and self.flags[JACK_OF_ALL_TRADES]:
            multiplier = 0.5
        return math.floor(multiplier * proficiency)


def read(actor: Node, warnings: list[str]) -> ReadCharacter:
    sheet = Ingredients(actor, _level(actor, warnings))
    for change in changes_of(_effects(actor)):
        sheet.apply(change)
    bonuses = sheet.bonuses()
    skills = []
    for key, (name, usual) in SKILLS.items():
        ability = sheet.abilities[f"skills.{key}.ability"]
        if ability not in ABILITIES:
            warnings.append(f"{name} uses an ability that the core rules lack, so its usual one was counted.")
            ability = usual
        paths = (*BONUSES[:2], f"abilities.{ability}.bonuses.check", f"skills.{key}.bonuses.check")
        training = sheet.training(key, ability)
        total = sheet.modifier(ability) + training + sum(bonuses[path] for path in paths)
        skills.append(ReadSkill(name, total, training))
    if custom := [key for key in system_of(actor)["skills"].members() if key not in SKILLS]:
        warnings.append(f"Skills added by a module have no name in the file, and were left out: {listed(custom)}.")
    warnings += sheet.tally.warnings()
    return ReadCharacter(actor["name"].text(), sheet.modifier("int"), skills)


def _level(actor: Node, warnings: list[str]) -> int:
    level = sum(system_of(item)["levels"].whole(0, 100, 1) for item in items_of(actor, "class"))
    if not level:
        warnings.append("The character has no class levels, so a proficiency bonus of +2 was counted.")
    return level or 1


def _effects(actor: Node) -> list[Node]:
    """Before dnd5e 3, an item's effects were copied to the actor, and only the copies count."""
    version = (actor["_stats.systemVersion"] or actor["flags.exportSource.systemVersion"]).text()
    copied = not actor["system"] or version.startswith(("0.", "1.", "2."))
    items = actor["items"].each()
    idle = {item["_id"].text() for item in items if _is_idle(item)} - {""}
    own = [(effect["origin"].text().rpartition("Item.")[2], effect) for effect in actor["effects"].each()]
    if copied:
        return [effect for origin, effect in own if origin not in idle]
    copies = {(origin, effect_name(effect)) for origin, effect in own}
    return [effect for origin, effect in own if origin not in idle] + [
        effect
        for item in items
        if not _is_idle(item)
        for effect in item["effects"].each()
        if effect["transfer"]
        and effect["type"].value != "enchantment"
        and (item["_id"].text(), effect_name(effect)) not in copies
    ]


def _is_idle(item: Node) -> bool:
    """Not worn, or still waiting to be attuned (which older versions write as 1)."""
    system = system_of(item)
    kind = (system["type.value"] or system["consumableType"]).text()
    must_be_worn = item["type"].value != "consumable" or kind in ("rod", "trinket", "wand")
    if must_be_worn and system["equipped"].value is False:
        return True
    return system["attunement"].text() in ("required", "1") and not system["attuned"]
