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
    """`unknown` names what else belongs in the score and cannot be worked out. Someone has to type such a total."""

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


def name_key(name: str) -> str:
    """What two typings of a name or title have in common, though a word processor has curled its quotes."""
    return skill_key(unicodedata.normalize("NFKC", name).translate(STRAIGHT))


def modifier_of(ability_score: int) -> int:
    return (ability_score - 10) // 2


def check_character(character: ReadCharacter) -> None:
    """Hold what was worked out from a game's export to the bounds of a sheet."""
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
    """Games let a sheet hold one skill twice; a sheet here cannot."""
    best: dict[str, ReadSkill] = {}
    for skill in skills:
        other = best.setdefault(skill_key(skill.name), skill)
        if other.score != skill.score:
            warnings.append(f"The file has {quoted(skill.name)} more than once. The highest total was kept.")
            best[skill_key(skill.name)] = max(other, skill, key=lambda each: each.score)
    return list(best.values())
