"""The campaign's skills. One that only a hidden text, a secret project or an NPC has is a secret too."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, NamedTuple, NotRequired, TypedDict

from django.http import Http404

from campaigns.models import Character, Entry, Lesson, Score, Skill, Text, TextSkill
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key


class SkillInfo(TypedDict):
    id: NotRequired[Annotated[int, "For GMs: a low one would tell a player that a skill which they guessed existed."]]
    name: str


class FormerName(NamedTuple):
    skill: Skill
    key: str
    # It was the name of another skill, which has been merged into this one.
    merged: bool


def spelling(viewer: Viewer, skill: Skill) -> str:
    return skill.name if viewer.is_gm else skill.players_name or skill.name


def skill_name(viewer: Viewer, skill_id: int | None) -> str:
    return spelling(viewer, viewer.rows.one(Skill, skill_id)) if skill_id else ""


def skill_names(viewer: Viewer, ids: Iterable[int]) -> list[str]:
    return [spelling(viewer, skill) for skill in viewer.rows.some(Skill, ids)]


def skill_now_called(viewer: Viewer, name: str) -> Skill | None:
    """Find a skill by its present name, in any letter case, whether or not the viewer may know of it."""
    key = skill_key(name)
    return next((skill for skill in viewer.rows.all(Skill) if skill.key == key), None)


def _former_names(viewer: Viewer) -> list[FormerName]:
    entries = Entry.objects.filter(campaign=viewer.campaign, kind__in=("rename", "merge"))
    told = entries if viewer.is_gm else entries.filter(gm_only=False)
    names = (
        FormerName(viewer.rows.one(Skill, skill_id), data.get("was", ""), kind == "merge")
        for _, skill_id, data, kind in sorted(told.values_list("pk", "skill", "data", "kind"), reverse=True)
    )
    return [each for each in names if knows_skill(viewer, each.skill)]


def former_names(viewer: Viewer) -> list[FormerName]:
    """The former names of skills, newest first, read from the log.

    A player gets only those that they knew, of skills that they still know.
    """
    return viewer.cached(_former_names)


def skill_called(viewer: Viewer, name: str) -> Skill | None:
    """Find the skill that has this name, or else the last one that had it.

    If a secret skill has the name now, the former name wins, so that a player cannot detect the secret one.
    """
    skill, key = skill_now_called(viewer, name), skill_key(name)
    if skill and knows_skill(viewer, skill):
        return skill
    return next((each.skill for each in former_names(viewer) if each.key == key), skill)


def present_name(viewer: Viewer, name: str) -> str:
    """If this is a skill's former name, its present one. Otherwise the name as it is given."""
    skill = skill_called(viewer, name)
    return spelling(viewer, skill) if skill and skill.key != skill_key(name) else name


def now_called(former: str, present: str) -> str:
    return f"{former} is now called {present}, and is saved under that name."


def skills_on_sheets(viewer: Viewer) -> set[Skill]:
    """The skills on the sheets that the viewer can see, except those of retired characters."""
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


# Hooks that each give the ids of the skills used by things that the viewer knows of, such as texts and projects.
SKILL_SOURCES: list[Callable[[Viewer], Iterable[int]]] = [_taught]
# Hooks that each say which of "ranks" and "intelligence" are used by something that the viewer knows of.
SHEET_READERS: list[Callable[[Viewer], Iterable[str]]] = []


def numbers_in_use(viewer: Viewer) -> set[str]:
    return {name for reader in SHEET_READERS for name in reader(viewer)}


def skills_in_use(viewer: Viewer) -> list[str]:
    """The skills that the viewer's known projects call for, and then those that the library teaches."""
    return skill_names(viewer, dict.fromkeys(pk for source in reversed(SKILL_SOURCES) for pk in source(viewer)))


def _known_ids(viewer: Viewer) -> set[int]:
    return {pk for source in (_on_sheets, *SKILL_SOURCES) for pk in source(viewer)}


def knows_skill(viewer: Viewer, skill: Skill) -> bool:
    return viewer.is_gm or skill.pk in viewer.cached(_known_ids)


def known_skills(viewer: Viewer) -> list[Skill]:
    return sorted((each for each in viewer.rows.all(Skill) if knows_skill(viewer, each)), key=lambda each: each.key)


def suggested_skills(viewer: Viewer) -> list[str]:
    return [spelling(viewer, skill) for skill in known_skills(viewer)]


def names_in_files(viewer: Viewer) -> list[str]:
    """All the names by which the viewer's files may mean one of the campaign's skills."""
    return [*suggested_skills(viewer), *(each.key for each in former_names(viewer))]


def find_skill(viewer: Viewer, skill_id: int) -> Skill:
    viewer.require_gm()
    skill = viewer.rows.get(Skill, skill_id)
    if skill is None:
        raise Http404("No such skill.")
    return skill


def skill_info(viewer: Viewer, skill: Skill) -> SkillInfo:
    return {"id": skill.pk, "name": skill.name} if viewer.is_gm else {"name": spelling(viewer, skill)}
