"""Renaming a skill. Everything names it by its id, so one row changes."""

from django.core.exceptions import ValidationError

from campaigns.actions.input import assign, tidy_skill_name
from campaigns.actions.table import Table
from campaigns.entries.tidying import SkillRenamed
from campaigns.models import Skill
from campaigns.queries.skills import find_skill, knows_skill, skill_called
from campaigns.rules.sheets import skill_key


def rename_skill(table: Table, *, skill_id: int, name: str | None = None) -> Skill:
    skill = find_skill(table.viewer, skill_id)
    if name is None:
        return skill
    name = tidy_skill_name(name, "name")
    if (other := skill_called(table.viewer, name)) and other != skill:
        raise ValidationError({"name": f"Another skill is called {other.name} already."})
    values, was = {"name": name, "key": skill_key(name), "players_name": ""}, skill.key
    if changed := assign(skill, values, values):
        table.save(skill, changed)
        table.log(SkillRenamed(was), skill=skill, gm_only=not knows_skill(table.viewer.as_everyone(), skill))
    return skill
