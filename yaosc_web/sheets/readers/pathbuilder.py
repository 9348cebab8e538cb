"""Pathbuilder 2e's JSON export."""

from yaosc_web.sheets.readers.documents import Node
from yaosc_web.sheets.readers.foundry import RunningTotal
from yaosc_web.sheets.readers.pathfinder import ABILITIES, SKILLS, lore_name, proficiency
from yaosc_web.sheets.readers.sheets import ReadCharacter, ReadSkill, best_of_each, modifier_of

IMPROVISATION = "Untrained Improvisation"


def read(build: Node, warnings: list[str]) -> ReadCharacter:
    level = build["level"].whole(0, 30)
    scores, proficiencies = build["abilities"].unspaced(), build["proficiencies"].unspaced()
    modifiers = {ability: modifier_of(scores[ability].whole(0, 100)) for ability in ABILITIES}
    features = {name for each in build["feats"].each() + build["specials"].each() for name in each.words()[:1]}
    trained = [(key.title(), ability, proficiencies[key]) for key, ability in SKILLS.items()]
    for lore in build["lores"].each():
        subject, doubled_rank, *_ = *lore.each(), Node(), Node()
        if subject.text():
            name = lore_name(subject.text())
            thaumaturge = name in features or build["class"].text() == "Thaumaturge"
            trained.append((name, "cha" if name == "Esoteric Lore" and thaumaturge else "int", doubled_rank))

    mods = {name.casefold(): kinds.members() for name, kinds in build["mods"].members().items()}
    tally = RunningTotal()
    skills = []
    for name, ability, doubled_rank in trained:
        training = proficiency(doubled_rank.whole(0, 8, 0) // 2, level)
        total = modifiers[ability] + training
        if not training and features & {IMPROVISATION, "Clever Improviser"}:
            total += _improvised(name, level, tally)
        for kind, amount in mods.pop(name.casefold(), {}).items():
            # Status and circumstance entries are whatever was switched on at the moment of the export.
            if kind.casefold() in ("status bonus", "circumstance bonus"):
                tally.passing.append(f"{name}: {kind}")
            elif kind.casefold() in ("item bonus", "untyped bonus"):
                total += amount.whole(-20, 20, 0)
                tally.counted.append(f"{name}: {kind}")
            else:
                tally.cannot_work_out(name, kind)
        skills.append(ReadSkill(name, total, training, tally.unknown(name)))
    warnings += tally.warnings()
    warnings.append("Pathbuilder does not export what armour, variant rules and most feats do. Check the totals.")
    return ReadCharacter(build["name"].text(), modifiers["int"], best_of_each(skills, warnings))


def _improvised(skill: str, level: int, tally: RunningTotal) -> int:
    """The bonus from Untrained Improvisation.

    At levels 5 and 6 it depends on the edition, which the file does not give.
    """
    if level in (5, 6):
        tally.cannot_work_out(skill, f"{IMPROVISATION}: +{level - 1}, or +{level // 2} before the remaster")
        return 0
    tally.counted.append(IMPROVISATION)
    return level if level >= 7 else level // 2
