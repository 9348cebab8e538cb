"""Pathfinder 2e's sum for a skill, whichever program holds the sheet."""

import re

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


def proficiency(rank: int, level: int) -> int:
    return level + 2 * rank if rank else 0


def lore_name(subject: str) -> str:
    return subject if re.search(r"\blore\b", subject, re.IGNORECASE) else f"{subject} Lore"
