"""Renaming a skill."""

from typing import Any

from campaigns.actions.skills import rename_skill
from campaigns.actions.table import Table
from campaigns.queries.skills import known_skills
from campaigns.rules.sizes import LONGEST_SKILL
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done


class RenameSkillForm(ActionForm):
    title = "Rename a skill"
    intro = "The name changes on every sheet, text, offer and project, and in the log. Nobody loses anything."
    button = "Rename"
    gm_only = True
    tab = "party"

    skill = inputs.OneOf(label="Skill")
    name = inputs.line("Its new name", LONGEST_SKILL)

    def before_showing(self) -> None:
        skills = [(skill.pk, skill.name) for skill in known_skills(self.viewer)]
        self.choose("skill", skills, "There are no skills yet. They come with characters, texts and projects.")

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        return Done(f"It is now {rename_skill(table, skill_id=data['skill'], name=data['name']).name} everywhere.")
