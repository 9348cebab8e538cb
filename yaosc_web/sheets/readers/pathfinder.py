"""Pathfinder 2e's sum for a skill, whichever program holds the sheet."""

import re

from yaosc_web.sheets.readers.sheets import ReadSkill

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SKILLS = {
    "acrobatics": "dex",
    "arcana": "int",
    "athletics": "str",
    "crafting": "int",
    "deception": "cha",
    "diplomacy": "cha",
    "intimidation": "cha",
    "medicine": "wis",
    "nature": "wis",
    "occultism": "int",
    "performance": "cha",
    "religion": "wis",
    "society": "int",
    "stealth": "dex",
    "survival": "wis",
    "thievery": "dex",
}


def skill_total(name: str, *, modifier: int, rank: int, level: int, bonus: int) -> ReadSkill:
    proficiency = level + 2 * rank if rank else 0
    return ReadSkill(name, modifier + proficiency + bonus, proficiency)


def lore_name(subject: str) -> str:
    return subject if re.search(r"\blore\b", subject, re.IGNORECASE) else f"{subject} Lore"


def stack(modifiers: list[tuple[str, int]]) -> int:
    """Of each type of modifier only the best bonus and the worst penalty count. Untyped ones all do."""
    total = sum(amount for kind, amount in modifiers if kind == "untyped")
    for typed in ("item", "status", "circumstance"):
        amounts = [0, *(amount for kind, amount in modifiers if kind == typed)]
        total += max(amounts) + min(amounts)
    return total
