"""Foundry's Call of Cthulhu 7 actors: a base chance plus the points spent. The game has no Intelligence modifier."""

import math
import re
from collections import Counter
from fnmatch import fnmatchcase

from campaigns.files import Unreadable, listed
from campaigns.rules.sizes import MOST_SKILLS_ON_A_SHEET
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
    system_of,
)
from yaosc_web.sheets.readers.sheets import ReadCharacter, ReadSkill, best_of_each

CORE_SKILLS = (
    "Accounting, Animal Handling, Anthropology, Appraise, Archaeology, Charm, Climb, Computer Use, Credit Rating, "
    "Cthulhu Mythos, Demolitions, Disguise, Diving, Dodge, Drive Auto, Electrical Repair, Electronics, Fast Talk, "
    "First Aid, History, Hypnosis, Intimidate, Jump, Law, Library Use, Listen, Locksmith, Mechanical Repair, Medicine, "
    "Natural World, Navigate, Occult, Operate Heavy Machinery, Persuade, Psychoanalysis, Psychology, Read Lips, Ride, "
    "Sleight of Hand, Spot Hidden, Stealth, Swim, Throw, Track"
)
ENGLISH = {"i.skill." + name.lower().replace(" ", "-"): name for name in CORE_SKILLS.split(", ")}
FAMILIES = {
    "art-craft": "Art/Craft",
    "fighting": "Fighting",
    "firearms": "Firearms",
    "language": "Language",
    "science": "Science",
}
SPECIALITY = re.compile(rf"i\.skill\.({'|'.join(FAMILIES)})-(?!any$|own$)([a-z-]+)")
POINTS = ("personal", "occupation", "archetype", "experience", "experiencePackage")


def read(actor: Node, warnings: list[str]) -> ReadCharacter:
    items = items_of(actor, "skill")
    if len(items) > 2 * MOST_SKILLS_ON_A_SHEET:
        raise Unreadable(f"The character has {len(items)} skills. A sheet takes {MOST_SKILLS_ON_A_SHEET}.")
    changes, tally = changes_of(effects_of(actor, actor["items"].each())), RunningTotal()
    characteristics = {}
    for key, each in system_of(actor)["characteristics"].members().items():
        if each["value"]:
            own = [change for change in changes if change.key == f"characteristics.{key}.value"]
            characteristics[key.lower()] = _changed(each["value"].whole(0, 1000), own, key, tally)
    # An effect names a skill by its name or its id, in which * stands for anything.
    on_skills = [
        (path[1].removesuffix(".system").lower(), change)
        for change in changes
        if (path := re.fullmatch(r"skills\.(.{1,200})\.value", change.key))
    ]
    ids = Counter(_id(item) for item in items)
    skills, translated = [], []
    for item in items:
        system, written = system_of(item), _written_name(item)
        points = sum(system["adjustments"][kind].whole(-1000, 1000, 0) for kind in POINTS)
        if not points and written.lower().endswith("(any)"):
            continue  # A blank line on the sheet, waiting for a speciality.
        if system["adjustments.archetype"].whole(-1000, 1000, 0):
            warnings.append("Archetype points were counted. Take them off unless you play Pulp Cthulhu.")
        # A skill made by copying another keeps the other's id, and then the id says nothing.
        name = _english_name(item) if ids[_id(item)] == 1 else written
        if name.casefold() != written.casefold():
            translated.append(f"{written} → {name}")
        if is_npc(actor) and system["value"].text() and system["adjustments.base"].value is None:
            total = system["value"].whole(0, 1000)
        else:
            total = _base(item, name, characteristics, tally) + points
        own = [change for target, change in on_skills if target == written.lower() or fnmatchcase(_id(item), target)]
        total = _changed(total, own, name, tally)
        skills.append(ReadSkill(name, total, max(points, 0), tally.unknown(name)))
    if translated:
        warnings.append(f"Skills go by their English names, so that all sheets agree: {listed(translated)}.")
    warnings += tally.warnings()
    return ReadCharacter(actor["name"].text(), None, best_of_each(skills, warnings))


def _id(item: Node) -> str:
    return item["flags.CoC7.cocidFlag.id"].text()


def _written_name(item: Node) -> str:
    """A skill's name on the sheet, such as "Language (Latin)". The oldest sheets keep the two words apart."""
    name, family = item["name"].text(), system_of(item)["specialization"].text()
    return f"{family} ({name})" if family and "(" not in name and name != family else name


def _english_name(item: Node) -> str:
    speciality = SPECIALITY.fullmatch(_id(item))
    if speciality and item["flags.CoC7.cocidFlag.lang"].text() not in ("", "en"):
        subject = speciality[2].replace("rifle-", "rifle/").replace("-", " ").title()
        return f"{FAMILIES[speciality[1]]} ({subject})"
    return ENGLISH.get(_id(item)) or _written_name(item)


def _base(item: Node, name: str, characteristics: dict[str, int], tally: RunningTotal) -> int:
    system = system_of(item)
    # The newest layout stores the base already worked out, and keeps the formula only for reference.
    if system["adjustments.base"].value is not None:
        return system["adjustments.base"].whole(-1000, 1000, 0)
    formula = system["base"].text() or "0"
    base = work_out(formula, characteristics)
    if base is None:
        tally.cannot_work_out(name, f"the base chance {formula}")
    return math.floor(base or 0)


def _changed(total: int, changes: list[EffectChange], part: str, tally: RunningTotal) -> int:
    for change in changes:
        amount = work_out(change.value, {})
        if change.temporary:
            tally.passing.append(change.source)
        elif amount is None or change.mode not in ARITHMETIC:
            tally.cannot_work_out(part, change.source)
        else:
            tally.counted.append(change.source)
            total = min(max(math.floor(ARITHMETIC[change.mode](total, amount)), 0), LARGEST_RESULT)
    return total
