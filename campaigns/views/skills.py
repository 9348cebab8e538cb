"""Renaming a skill, and merging two."""

from typing import Any

from campaigns.actions.skills import merge_skills, rename_skill
from campaigns.actions.writer import Writer
from campaigns.queries.skills import known_skills
from campaigns.rules.sizes import LONGEST_SKILL
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done


class RenameSkillForm(ActionForm):
    title = "Rename a skill"
    intro = (
        "The skill is renamed wherever it is used, and nobody loses anything. "
        "Titles, descriptions, discoveries and notes that mention the old name stay as they were written."
    )
    button = "Rename"
    gm_only = True
    nav = "party"

    skill = inputs.OneOf(label="Skill")
    name = inputs.line("Its new name", LONGEST_SKILL)

    def before_showing(self) -> None:
        skills = [(skill.pk, skill.name) for skill in known_skills(self.viewer)]
        self.choose("skill", skills, "There are no skills yet. They come with characters, texts and projects.")

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        skill = rename_skill(writer, skill_id=data["skill"], name=data["name"])
        return Done(f"The skill is now called {skill.name}.")


class MergeSkillsForm(ActionForm):
    title = "Merge two skills"
    intro = (
        "For a typo, or one skill under two names. Whoever has both keeps the higher score that was written on their "
        "sheet, and all the points that they have learned in either."
    )
    gm_only = expects_warnings = True
    nav = "party"

    skill = inputs.OneOf(label="The skill that goes")
    into = inputs.OneOf(label="The skill that stays")

    def before_showing(self) -> None:
        skills = [(skill.pk, skill.name) for skill in known_skills(self.viewer)]
        for name in self.fields:
            self.choose(name, [("", "Choose…"), *skills] if skills[1:] else [], "There is nothing to merge yet.")
        self.button, self.dangerous = "Merge for good" if self.warnings else "Preview the merge", bool(self.warnings)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        merged = merge_skills(writer, skill_id=data["skill"], into=data["into"])
        return Done(f"{merged['skill']} is now part of {merged['into']}.")
