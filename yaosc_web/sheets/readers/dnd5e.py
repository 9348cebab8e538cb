"""Foundry's dnd5e actors: ability modifier + proficiency + bonuses, after lasting active effects."""

import math
import re

from campaigns.files import listed
from yaosc_web.sheets.readers.documents import Node
from yaosc_web.sheets.readers.formulas import LARGEST_RESULT, work_out
from yaosc_web.sheets.readers.foundry import (
    ARITHMETIC,
    EffectChange,
    RunningTotal,
    changes_of,
    effects_of,
    is_npc,
    items_of,
    origin_of,
    system_of,
)
from yaosc_web.sheets.readers.sheets import ReadCharacter, ReadSkill, modifier_of, title_key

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
TOOL_NAMES = (
    "Alchemist's Supplies, Bagpipes, Brewer's Supplies, Calligrapher's Supplies, Carpenter's Tools, "
    "Cartographer's Tools, Chess Set, Cobbler's Tools, Cook's Utensils, Dice Set, Drum, Dulcimer, Flute, "
    "Glassblower's Tools, Horn, Jeweler's Tools, Leatherworker's Tools, Lute, Lyre, Mason's Tools, Painter's Supplies, "
    "Potter's Tools, Shawm, Smith's Tools, Tinker's Tools, Viol, Weaver's Tools, Woodcarver's Tools"
)
# Most tools go by the first word of their name.
TOOLS = {re.split("[' ]", name)[0].lower(): name for name in TOOL_NAMES.split(", ")} | {
    "card": "Playing Cards",
    "disg": "Disguise Kit",
    "forg": "Forgery Kit",
    "herb": "Herbalism Kit",
    "navg": "Navigator's Tools",
    "panflute": "Pan Flute",
    "pois": "Poisoner's Kit",
    "thief": "Thieves' Tools",
    **{kind: f"{kind.title()} Vehicles" for kind in ("air", "land", "space", "water")},
}
TOOL_KEYS = {title_key(name): key for key, name in TOOLS.items()}
# Training in one of these covers many tools, and has no total of its own.
TOOL_KINDS = {"art": "Artisan's Tools", "game": "Gaming Sets", "music": "Musical Instruments", "vehicle": "Vehicles"}
# Each name and usual ability, by where the sheet keeps it.
CHECKS = {f"skills.{key}": skill for key, skill in SKILLS.items()} | {
    f"tools.{key}": (name, "int") for key, name in TOOLS.items()
}
BONUSES = [
    "bonuses.abilities.check",
    "bonuses.abilities.skill",
    *(f"abilities.{ability}.bonuses.check" for ability in ABILITIES),
    *(f"{check}.bonuses.check" for check in CHECKS),
]
FLAGS = [f"flags.dnd5e.{flag}" for flag in ("jackOfAllTrades", "remarkableAthlete", "toolExpertise")]
JACK_OF_ALL_TRADES, REMARKABLE_ATHLETE, TOOL_EXPERTISE = FLAGS
DERIVED = re.compile(r"(skills|tools)\.\w+\.(mod|total|bonus|prof)|abilities\.\w+\.mod")
DICE = re.compile(r"(?<![a-z@.])d[0-9]", re.IGNORECASE)


class Ingredients:
    """Everything that a skill's total is made of, by the path under which an effect would change it."""

    def __init__(self, actor: Node, level: int) -> None:
        system = system_of(actor)
        self.level = level
        self.tally = RunningTotal()
        self.numbers: dict[str, float] = {"attributes.prof": 2 + (level - 1) // 4}
        for ability in ABILITIES:
            self.numbers[f"abilities.{ability}.value"] = system["abilities"][ability]["value"].whole(0, 100)
        # Before dnd5e 2.2, training in a tool was kept on the item, and in a list among the traits.
        carried = {} if system["tools"].value is not None else _carried_tools(actor)
        trained = {f"tools.{key}" for key in _listed_tools(actor) if system["tools"][key].value is None}
        trained_on_item = (check for check, entry in carried.items() if entry["proficient"])
        self.other_tools = sorted(check.removeprefix("tools.") for check in {*trained, *trained_on_item} - {*CHECKS})
        self.abilities: dict[str, str] = {}
        for check, (_, usual) in CHECKS.items():
            entry = carried.get(check, system[check])
            training = entry["proficient" if check in carried else "value"]
            self.numbers[f"{check}.value"] = 1 if training.value is True else training.number(0, 2, 0)
            if check in trained:
                self.numbers[f"{check}.value"] = max(self.numbers[f"{check}.value"], 1)
            self.abilities[f"{check}.ability"] = entry["ability"].text() or usual
        self.flags = {flag: bool(actor[flag]) for flag in FLAGS}
        if any(system_of(each)["source.rules"].text() == "2024" for each in items_of(actor, "class")):
            del self.flags[REMARKABLE_ATHLETE]  # Under those rules it gives advantage, and no number.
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

    def apply(self, change: EffectChange) -> None:
        watched = (self.numbers, self.abilities, self.flags, self.formulas)
        if not any(change.key in paths for paths in watched) and not DERIVED.fullmatch(change.key):
            return
        if change.temporary:
            self.tally.passing.append(change.source)
        elif change.key in self.formulas and change.mode in ("add", "override"):
            if change.mode == "override":
                self.formulas[change.key].clear()
            self.formulas[change.key].append((change.source, change.value or "0"))
        elif self._set(change):
            self.tally.counted.append(change.source)
        else:
            self.tally.cannot_work_out(_part(change.key), change.source)

    def _set(self, change: EffectChange) -> bool:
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
                if DICE.search(formula):
                    self.tally.occasional.append(source)
                elif amount is None:
                    self.tally.cannot_work_out(_part(path), source)
                elif amount:
                    self.tally.counted.append(source)
                    totals[path] += math.floor(amount)
        return totals

    def training(self, check: str, ability: str) -> int:
        multiplier, proficiency = min(self.numbers[f"{check}.value"], 2), self.numbers["attributes.prof"]
        if multiplier < 1 and self.flags.get(REMARKABLE_ATHLETE) and ability in ("str", "dex", "con"):
            return math.ceil(proficiency / 2)
        if multiplier < 1 and self.flags[JACK_OF_ALL_TRADES]:
            multiplier = 0.5
        if multiplier == 1 and self.flags[TOOL_EXPERTISE] and check.startswith("tools."):
            multiplier = 2
        return math.floor(multiplier * proficiency)


def read(actor: Node, warnings: list[str]) -> ReadCharacter:
    sheet, system = Ingredients(actor, _level(actor, warnings)), system_of(actor)
    for change in changes_of(_effects(actor)):
        sheet.apply(change)
    bonuses = sheet.bonuses()
    skills = []
    for check, (name, usual) in CHECKS.items():
        is_skill = check.startswith("skills.")
        if not (is_skill or system[check] or sheet.numbers[f"{check}.value"]):
            continue
        ability = sheet.abilities[f"{check}.ability"]
        if ability not in ABILITIES:
            sheet.tally.cannot_work_out(check, f"the ability {ability}")
            ability = usual
        paths = (*BONUSES[: 2 if is_skill else 1], f"abilities.{ability}.bonuses.check", f"{check}.bonuses.check")
        training = sheet.training(check, ability)
        total = sheet.modifier(ability) + training + sum(bonuses[path] for path in paths)
        unknown = sheet.tally.unknown(*map(_part, paths), "attributes.prof")
        skills.append(ReadSkill(name, total, training, unknown))
    custom = [key for kind in ("skills", "tools") for key in system[kind].members() if f"{kind}.{key}" not in CHECKS]
    if custom := [TOOL_KINDS.get(key, key) for key in custom + sheet.other_tools]:
        warnings.append(f"Custom skills and tools, and whole kinds of tools, were left out: {listed(custom)}.")
    warnings += sheet.tally.warnings()
    unknown = sheet.tally.unknown("abilities.int")
    return ReadCharacter(actor["name"].text(), sheet.modifier("int"), skills, intelligence_unknown=unknown)


def _part(path: str) -> str:
    """The skill, tool or ability that a path belongs to, or else the path itself."""
    return path if path.startswith("bonuses.") else ".".join(path.split(".")[:2])


def _tool_key(name: str) -> str:
    """The game's key for a tool. One that the game does not have keeps its name."""
    return TOOL_KEYS.get(title_key(name), name)


def _carried_tools(actor: Node) -> dict[str, Node]:
    return {
        f"tools.{system_of(item)['baseItem'].text() or _tool_key(item['name'].text())}": system_of(item)
        for item in items_of(actor, "tool")
    }


def _listed_tools(actor: Node) -> list[str]:
    trait = system_of(actor)["traits.toolProf"]
    typed = (name.strip() for name in re.split("[;,]", trait["custom"].text()))
    return trait["value"].words() + [_tool_key(name) for name in typed if name]


def _level(actor: Node, warnings: list[str]) -> int:
    level = sum(system_of(item)["levels"].whole(0, 100, 1) for item in items_of(actor, "class"))
    if is_npc(actor):
        level = max(level, system_of(actor)["details.cr"].whole(0, 100, 0))
    elif not level:
        warnings.append("The character has no class levels, so a proficiency bonus of +2 was counted.")
    return level or 1


def _effects(actor: Node) -> list[Node]:
    """The actor's effects that apply.

    Before dnd5e 3, an item's effects were copied to the actor, and the copies counted while it was in use.
    """
    version = (actor["_stats.systemVersion"] or actor["flags.exportSource.systemVersion"]).text()
    items = actor["items"].each()
    if actor["system"] and not version.startswith(("0.", "1.", "2.")):
        return effects_of(actor, [item for item in items if not _is_idle(item)])
    idle = {item["_id"].text() for item in items if _is_idle(item)} - {""}
    return [effect for effect in actor["effects"].each() if origin_of(effect) not in idle]


def _is_idle(item: Node) -> bool:
    """Whether an item is not worn, or is still waiting to be attuned (which older versions write as 1)."""
    system = system_of(item)
    kind = (system["type.value"] or system["consumableType"]).text()
    must_be_worn = item["type"].value != "consumable" or kind in ("rod", "trinket", "wand")
    if must_be_worn and system["equipped"].value is False:
        return True
    return system["attunement"].text() in ("required", "1") and not system["attuned"]
