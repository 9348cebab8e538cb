"""A character as a file gives it. None stands for a number that the file does not speak of."""

import unicodedata
from dataclasses import dataclass, field

from campaigns.files import Unreadable, quoted
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE, MOST_RANKS, skill_key
from campaigns.rules.sizes import LONGEST_NAME, LONGEST_SKILL, MOST_SKILLS_ON_A_SHEET

# Each is a field of the preview's form, and a write while the campaign is locked.
MOST_TOTALS = 10_000
SCORES = (LOWEST_SCORE, HIGHEST_SCORE)
RANKS = (0, MOST_RANKS)
INTELLIGENCE = (LOWEST_SCORE, HIGHEST_SCORE)
STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True)
class ReadSkill:
    """A skill as read from a file.

    `unknown` names any part of its total that cannot be worked out, and must be typed.
    """

    name: str
    score: int
    ranks: int | None = None
    unknown: str = ""


@dataclass
class ReadCharacter:
    name: str
    intelligence: int | None = None
    skills: list[ReadSkill] = field(default_factory=list)
    npc: bool | None = None
    intelligence_unknown: str = ""


def title_key(name: str) -> str:
    """A key for comparing names and titles, which ignores case, spacing, and curly quotes and dashes."""
    return skill_key(unicodedata.normalize("NFKC", name).translate(STRAIGHT))


def modifier_of(ability_score: int) -> int:
    return (ability_score - 10) // 2


def check_character(character: ReadCharacter) -> None:
    """Refuse a character from a game's export whose name or numbers do not fit a sheet."""
    if not 1 <= len(character.name) <= LONGEST_NAME:
        raise Unreadable(f"The character's name, {quoted(character.name)}, must have 1 to {LONGEST_NAME} characters.")
    if not 1 <= len(character.skills) <= MOST_SKILLS_ON_A_SHEET:
        raise Unreadable(
            f"The character has {len(character.skills)} skills. A sheet takes 1 to {MOST_SKILLS_ON_A_SHEET}."
        )
    _check_number("The Intelligence modifier", character.intelligence, INTELLIGENCE)
    for skill in character.skills:
        if not 1 <= len(skill.name) <= LONGEST_SKILL:
            raise Unreadable(f"The skill name {quoted(skill.name)} must have 1 to {LONGEST_SKILL} characters.")
        _check_number(f"The total for {quoted(skill.name)}", skill.score, SCORES)
        _check_number(f"The training in {quoted(skill.name)}", skill.ranks, RANKS)


def _check_number(what: str, number: int | None, bounds: tuple[int, int]) -> None:
    if number is not None and not bounds[0] <= number <= bounds[1]:
        raise Unreadable(f"{what} comes to {number}. A sheet takes {bounds[0]} to {bounds[1]}.")


def best_of_each(skills: list[ReadSkill], warnings: list[str]) -> list[ReadSkill]:
    """Keep the highest total of each skill. Some games let a sheet hold one skill twice, and a sheet here cannot."""
    best: dict[str, ReadSkill] = {}
    for skill in skills:
        other = best.setdefault(skill_key(skill.name), skill)
        if other.score != skill.score:
            warnings.append(f"The file has {quoted(skill.name)} more than once. The highest total was kept.")
            best[skill_key(skill.name)] = max(other, skill, key=lambda each: each.score)
    return list(best.values())
