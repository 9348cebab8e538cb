"""Renaming a skill when a form's edit changes only its capitals. Actions ignore case, so the edit would be lost."""

from collections.abc import Mapping
from typing import Any

from campaigns.actions.skills import rename_skill
from campaigns.actions.writer import Writer
from campaigns.queries.skills import skill_now_called, spelling
from campaigns.rules.sheets import skill_key, tidy_name
from campaigns.rules.words import and_list

# What every form calls a field that holds a skill, a list of them, or a sheet.
SKILL_FIELDS = ("skill", "skills", "secondary_skills")


def _names(values: Mapping[str, Any]) -> list[str]:
    held = [values[name] for name in SKILL_FIELDS if values.get(name)]
    lines = [line for value in held for line in ([value] if isinstance(value, str) else value)]
    return [tidy_name(line if isinstance(line, str) else line["name"]) for line in lines]


def correct_capitals(writer: Writer, seen: Mapping[str, Any], typed: Mapping[str, Any]) -> str:
    """Rename each skill whose capitals were edited, if the viewer is a GM.

    Returns a message, or "" if there were none.
    """
    shown = {skill_key(name): name for name in _names(seen)}
    corrected = {
        skill: name
        for name in _names(typed)
        if shown.get(skill_key(name), name) != name and (skill := skill_now_called(writer.viewer, name))
    }
    if not corrected:
        return ""
    if writer.viewer.is_gm:
        names = [rename_skill(writer, skill_id=skill.pk, name=name).name for skill, name in corrected.items()]
        return f"Saved. The {'skills are' if names[1:] else 'skill is'} now called {and_list(names)}."
    kept = and_list([spelling(writer.viewer, skill) for skill in corrected])
    return f"Only the GM can change the capitals of {kept}, since everyone shares a skill. Any other change is saved."
