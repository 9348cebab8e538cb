"""Which rows and columns a campaign file holds.

Columns are listed, not discovered, so a new one is neither lost nor leaked unnoticed: a test fails until it is here.
A change to what a file holds needs a new version in `scanning.VERSIONS`, and a way to read the old ones.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Model

from campaigns.actions.characters import MOST_CHARACTERS
from campaigns.actions.input import MOST_SKILLS_IN_A_CAMPAIGN
from campaigns.actions.texts import MOST_TEXTS
from campaigns.models import Campaign, Character, Entry, Lesson, Reading, Schedule, Score, Skill, Text
from campaigns.models.fields import IdList
from research.actions.projects import MOST_PROJECTS
from research.models import Discovery, Note, Project, Researcher, Roadblock

Row = dict[str, Any]


@dataclass(frozen=True)
class Section:
    name: str
    model: type[Model]
    columns: str
    # The most that play can make, where it has a limit.
    most: int | None = None

    @cached_property
    def fields(self) -> dict[str, Any]:
        return {name: self.model._meta.get_field(name) for name in self.columns.split()}

    @cached_property
    def links(self) -> dict[str, type[Model]]:
        """The columns that hold an id, or a list of ids, and the model that each names."""
        registry = self.model._meta.apps
        return {
            name: registry.get_model(field.to) if isinstance(field, IdList) else field.related_model
            for name, field in self.fields.items()
            if field.is_relation or isinstance(field, IdList)
        }


CAMPAIGN = Section(
    "campaign",
    Campaign,
    "name time_unit study_cost beginner_die downtime_cap starting_downtime sheet_control rolls_open physical_dice "
    "today created next_tick",
)
SCHEDULE = Section("schedule", Schedule, "amount weekdays time zone last_tick failure")
ENTRIES = Section(
    "entries",
    Entry,
    "kind created today actor_name character skill text project roadblock gm_only data note dice entered "
    "changes voided_by",
)
# Each names only rows of the lists above it, or of its own.
LISTS = (
    Section("skills", Skill, "name", MOST_SKILLS_IN_A_CAMPAIGN),
    Section("characters", Character, "name npc state intelligence downtime", MOST_CHARACTERS),
    Section("scores", Score, "character skill score ranks momentum listed"),
    Section(
        "texts",
        Text,
        "title description gm_notes die points ceiling beginner cost fee hidden archived",
        MOST_TEXTS,
    ),
    Section("readings", Reading, "character text skill points"),
    Section("lessons", Lesson, "teacher student skill die count cost fee given withdrawn"),
    Section(
        "projects",
        Project,
        "title description gm_notes step_name draft paused archived hide_numbers method goal die head_start "
        "first_crossed bonus dc learning_dc margin double_margin difficulty team_only limit limit_base "
        "minimum_skill private pace deadline cost par_skill fee "
        "insight crossed successes",
        MOST_PROJECTS,
    ),
    Section("researchers", Researcher, "project character attempts_used extra_attempts help volunteered place_in_line"),
    Section("discoveries", Discovery, "project at title body"),
    Section("roadblocks", Roadblock, "project at title body announced cleared"),
    Section("notes", Note, "project author_name body created"),
    ENTRIES,
)
SECTIONS = {section.model: section for section in (CAMPAIGN, SCHEDULE, *LISTS)}

# An entry's columns are left out of the file when they are empty, which most of them are.
EMPTY_ENTRY: Row = {
    name: field.get_default() for name, field in ENTRIES.fields.items() if name not in ("kind", "created")
}

# Beside each row's `id` and `campaign`, which the importing server gives out afresh.
LEFT_OUT = {
    "campaigns.Campaign.version": "counts this server's writes",
    "campaigns.Campaign.has_webhook": "goes with the webhook",
    "campaigns.Skill.key": "follows from the name",
    "campaigns.Character.owner": "an account; `player` holds its name, for the GM to read",
    "campaigns.Entry.actor": "an account; `actor_name` is kept",
    "campaigns.Entry.gain": "follows from the changes",
    "research.Note.author": "an account; `author_name` is kept",
    "campaigns.Part": "follows from each entry's cast",
    "campaigns.Member": "gives access",
    "campaigns.Invite": "gives access",
    "notices.Webhook": "lets anyone post to the channel",
    "notices.Post": "waits for the webhook",
    "campaigns.Receipt": "belongs to an account",
}
