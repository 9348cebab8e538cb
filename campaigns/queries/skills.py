"""The campaign's skills. One that only a hidden text, a secret project or an NPC has is a secret too."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, NotRequired, TypedDict

from django.http import Http404

from campaigns.models import Character, Lesson, Score, Skill, Text, TextSkill
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key


class SkillView(TypedDict):
    id: NotRequired[Annotated[int, "For GMs: a low one would tell a player that a skill which they guessed existed."]]
    name: str


def spelling(viewer: Viewer, skill: Skill) -> str:
    return skill.name if viewer.is_gm else skill.players_name or skill.name


def skill_name(viewer: Viewer, skill_id: int | None) -> str:
    return spelling(viewer, viewer.rows.one(Skill, skill_id)) if skill_id else ""


def skill_names(viewer: Viewer, ids: Iterable[int]) -> list[str]:
    return [spelling(viewer, skill) for skill in viewer.rows.some(Skill, ids)]


def skill_called(viewer: Viewer, name: str) -> Skill | None:
    """In any letter case, and whether or not the viewer may know of it."""
    key = skill_key(name)
    return next((skill for skill in viewer.rows.all(Skill) if skill.key == key), None)


def skills_on_sheets(viewer: Viewer) -> set[Skill]:
    """Those that some character has, of the ones still in play whose sheets the viewer can see."""
    characters = (each for each in viewer.rows.all(Character) if each.state != "retired" and viewer.sees_sheet(each))
    held = {row.skill_id for character in characters for row in viewer.rows.under(character, Score) if row.on_sheet}
    return set(viewer.rows.some(Skill, held))


def _on_sheets(viewer: Viewer) -> Iterator[int]:
    for character in filter(viewer.sees_sheet, viewer.rows.all(Character)):
        yield from (row.skill_id for row in viewer.rows.under(character, Score) if row.on_sheet)


def _taught(viewer: Viewer) -> Iterator[int]:
    for text in filter(viewer.knows_text, viewer.rows.all(Text)):
        yield from viewer.rows.listed(text, TextSkill)
    yield from (lesson.skill_id for lesson in viewer.rows.all(Lesson))


# Each gives the ids of the skills used by things that the viewer knows of, such as texts and projects.
SKILL_SOURCES: list[Callable[[Viewer], Iterable[int]]] = [_taught]
# Each names the numbers on a sheet, of "ranks" and "intelligence", that something known to the viewer reads.
SHEET_READERS: list[Callable[[Viewer], Iterable[str]]] = []


def numbers_in_use(viewer: Viewer) -> set[str]:
    return {name for reader in SHEET_READERS for name in reader(viewer)}


def skills_in_use(viewer: Viewer) -> list[str]:
    """Those that something known to the viewer calls for or teaches: the projects' first, and then the library's."""
    return skill_names(viewer, dict.fromkeys(pk for source in reversed(SKILL_SOURCES) for pk in source(viewer)))


def _known_ids(viewer: Viewer) -> set[int]:
    return {pk for source in (_on_sheets, *SKILL_SOURCES) for pk in source(viewer)}


def knows_skill(viewer: Viewer, skill: Skill) -> bool:
    return viewer.is_gm or skill.pk in viewer.cached(_known_ids)


def known_skills(viewer: Viewer) -> list[Skill]:
    return sorted((each for each in viewer.rows.all(Skill) if knows_skill(viewer, each)), key=lambda each: each.key)


def suggested_skills(viewer: Viewer) -> list[str]:
    return [spelling(viewer, skill) for skill in known_skills(viewer)]


def find_skill(viewer: Viewer, skill_id: int) -> Skill:
    viewer.require_gm()
    skill = viewer.rows.get(Skill, skill_id)
    if skill is None:
        raise Http404("No such skill.")
    return skill


def skill_view(viewer: Viewer, skill: Skill) -> SkillView:
    return {"id": skill.pk, "name": skill.name} if viewer.is_gm else {"name": spelling(viewer, skill)}
