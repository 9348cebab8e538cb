"""Names that are surely skills, and telling a skill's name from a remark on it."""

import re
from collections.abc import Container, Iterable

from yaosc_web.sheets.readers import coc7, dnd5e, pathfinder
from yaosc_web.sheets.readers.remarks import split_remark, words_in
from yaosc_web.sheets.readers.sheets import title_key

ABILITY_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# In brackets after a skill, these tell what its number is made of. "English" or "Botany" would tell which skill it is.
ABOUT_THE_NUMBER = {*ABILITY_NAMES, *dnd5e.ABILITIES, "edu", "pow", "total", "score", "bonus", "mod", "modifier"}
# A name that has brackets of its own, with more after it: "Knowledge (arcana) (Int)".
TWICE_BRACKETED = re.compile(r"([^()]+\([^()]+\)) ?[([]([^()[\]]+)[)\]]")
BASE_CHANCE = re.compile(r"[0-9]* ?%")


def sure_skills(campaign_skills: Iterable[str]) -> set[str]:
    """The keys of the campaign's own skills, and of those of the games whose exports can be read."""
    of_games = [*(name for name, _ in dnd5e.SKILLS.values()), *pathfinder.SKILLS, *coc7.ENGLISH.values()]
    return {title_key(name) for name in (*of_games, *campaign_skills)}


def bare_skill(written: str, known: Container[str]) -> str:
    """Take the brackets off "Arcana (Int)" or "Climb (20%)", unless a `known` skill (by key) has them."""
    twice = TWICE_BRACKETED.fullmatch(written)
    name, remark = twice.groups() if twice else split_remark(written)
    words = words_in(remark)
    is_aside = BASE_CHANCE.fullmatch(remark) or (words and words <= ABOUT_THE_NUMBER)
    return name if is_aside and title_key(written) not in known else written
