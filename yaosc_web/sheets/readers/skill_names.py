"""Names that are surely skills, for telling a skill from a remark."""

from collections.abc import Iterable

from yaosc_web.sheets.readers import coc7, dnd5e, pathfinder
from yaosc_web.sheets.readers.sheets import name_key


def sure_skills(campaign_skills: Iterable[str]) -> set[str]:
    """The keys of the campaign's own skills, and of those of the games whose exports can be read."""
    of_games = [*(name for name, _ in dnd5e.SKILLS.values()), *pathfinder.SKILLS, *coc7.ENGLISH.values()]
    return {name_key(name) for name in (*of_games, *campaign_skills)}
