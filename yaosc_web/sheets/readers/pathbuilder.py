"""Pathbuilder 2e's JSON export."""

from yaosc_web.sheets.readers.documents import Node
from yaosc_web.sheets.readers.foundry import Tally
from yaosc_web.sheets.readers.pathfinder import ABILITIES, SKILLS, lore_name, skill_total
from yaosc_web.sheets.readers.sheets import ReadCharacter, best_of_each, modifier_of


def read(build: Node, warnings: list[str]) -> ReadCharacter:
    level = build["level"].whole(0, 30)
    scores = build["abilities"].members()
    modifiers = {each: modifier_of(scores.get(each, build["abilities"][each]).whole(0, 100)) for each in ABILITIES}
    proficiencies = build["proficiencies"].members()
    trained = [(key.title(), ability, proficiencies.get(key, Node())) for key, ability in SKILLS.items()]
    for lore in build["lores"].each():
        subject, proficiency, *_ = *lore.each(), Node(), Node()
        if subject.text():
            trained.append((lore_name(subject.text()), "int", proficiency))

    mods = {name.casefold(): kinds.members() for name, kinds in build["mods"].members().items()}
    tally = Tally()
    skills = []
    for name, ability, proficiency in trained:
        bonus = 0
        for kind, amount in mods.pop(name.casefold(), {}).items():
            # Status and circumstance entries are whatever was switched on at the moment of the export.
            if kind.casefold() == "item bonus":
                bonus = amount.whole(-20, 20, 0)
                tally.counted.append(f"{name}: {kind}")
            else:
                tally.unsure.append(f"{name}: {kind}")
        rank = proficiency.whole(0, 8, 0) // 2
        skills.append(skill_total(name, modifier=modifiers[ability], rank=rank, level=level, bonus=bonus))
    warnings += tally.warnings()
    warnings.append("Pathbuilder does not export what feats, armour and variant rules do to skills. Check the totals.")
    return ReadCharacter(build["name"].text(), modifiers["int"], best_of_each(skills, warnings))
