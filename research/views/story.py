"""Writing discoveries, roadblocks and notes."""

from dataclasses import replace
from typing import Any

from django import forms

from campaigns.actions.writer import Writer
from campaigns.queries.skills import suggested_skills
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web import inputs
from campaigns.web.forms import Done, SettingsForm
from research.actions import story
from research.queries.project_types import Handout
from research.queries.projects import discovery_info, roadblock_info
from research.queries.rewards import texts_to_give
from research.queries.side_effects import rolls_waiting_on, side_effects_of_deleting, why_it_stays
from research.queries.state import find_discovery, find_roadblock, found_up_to, progress_in_words, state_of
from research.views.base import ProjectAction
from research.views.rewards import RewardsWidget


class MilestoneForm(SettingsForm, ProjectAction):
    gm_only = True
    aliases = {"title": "heading"}
    heading = inputs.line("Title", LONGEST_TITLE)

    def edit(self, info: Handout) -> None:
        self.title, self.button, self.stored = f"Edit “{info['title']}”", "Save", {**info, "heading": info["title"]}


class DiscoveryForm(MilestoneForm):
    title = "Add a discovery"
    button = "Add the discovery"

    at = inputs.number("Found at")
    body = inputs.Prose("The handout", "Players see it once progress reaches it. Markdown works.", rows=7)
    gives = forms.Field(
        label="What it gives",
        required=False,
        widget=RewardsWidget,
        help_text="Once, to each character who has made an attempt by then, or whose own project it is. "
        "Hidden texts can be given too.",
    )
    folds = {"Rewards": ("gives",)}

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        if "discovery_id" in ids:
            self.edit(discovery_info(self.viewer, find_discovery(self.viewer, **ids)))

    def before_showing(self) -> None:
        progress, goal = state_of(self.viewer, self.project).progress, self.project.last_step
        self.fields["gives"].widget.texts = texts_to_give(self.viewer, self.project)
        self.extra["skills"] = suggested_skills(self.viewer)
        if self["gives"].value():
            self.query = {"open": "gives"}
        if self.project.is_secret:
            self.fields["body"].help_text = "Once found, it is as secret as the project. Markdown works."
        self.fields["at"].label = f"Found at {self.project.step_name}"
        found = found_up_to(self.viewer, self.project)
        set_back = f", but has been to {found}, so anything up to there is found at once" if found > progress else ""
        self.fields["at"].help_text = f"From 1 to {goal}. The work is at {progress}{set_back}."
        self.initial.setdefault("at", min(found + 1, goal))

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        save = story.update_discovery if self.stored else story.add_discovery
        discovery = save(writer, values=self.settings(), **self.ids)
        return Done(f"“{discovery.title}” is at {self.project.step_name} {discovery.at}.")


class RoadblockForm(MilestoneForm):
    title = "Add a roadblock"
    intro = "It stops all attempts until you clear it: a missing page, a locked door, an adventure."
    button = "Add the roadblock"

    at = inputs.optional_number("Stops the work after")
    body = inputs.Prose("What the players are told", "Markdown works.")
    announced = inputs.switch("Announce it now", "Otherwise players learn of it only when they reach it.")

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        if "roadblock_id" in ids:
            self.edit(roadblock_info(self.viewer, find_roadblock(self.viewer, **ids)))

    def before_showing(self) -> None:
        progress = progress_in_words(self.viewer, self.project)
        self.fields["at"].label = f"Stops the work after {self.project.step_name}"
        self.fields["at"].help_text = f"Leave empty to stop it now. So far: {progress}."
        if self.project.is_secret:
            self.fields["body"].help_text = "Only those who know of the project can be told. Markdown works."
            self.fields["announced"].help_text = "Otherwise they learn of it only when the work reaches it."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        save = story.update_roadblock if self.stored else story.add_roadblock
        roadblock = save(writer, values=self.settings(), **self.ids)
        return Done(f"“{roadblock.title}” stands after {self.project.step_name} {roadblock.at}.")


class OnMilestone(ProjectAction):
    """Acts on a discovery or a roadblock as the GM last read it."""

    gm_only = True
    changed = "Someone has edited it since you looked, so nothing was done. Look it over, and try again."

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        self.milestone: Any = (find_roadblock if "roadblock_id" in ids else find_discovery)(self.viewer, **ids)
        self.title = f"{self.button.split()[0]} “{self.milestone.title}”"

    def terms(self) -> object:
        return self.milestone.at, self.milestone.title, self.milestone.body


class ClearForm(OnMilestone):
    button = "Clear the roadblock"
    note = inputs.note("How they got past it")

    def before_showing(self) -> None:
        super().before_showing()
        self.intro = rolls_waiting_on(self.viewer, self.project, self.milestone)
        self.fields["note"].help_text = self.who_reads_the_note()

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        entry = story.clear_roadblock(writer, **self.ids, **data)
        return replace(self.logged(entry), cause=entry.pk)


class DeleteForm(ProjectAction):
    intro = "Its text cannot be brought back."
    button = "Delete"
    dangerous = True


class DeleteDiscoveryForm(OnMilestone, DeleteForm):
    does, says = story.delete_discovery, "The discovery is deleted."


class DeleteRoadblockForm(OnMilestone, DeleteForm):
    does, says = story.delete_roadblock, "The roadblock is deleted."

    def before_showing(self) -> None:
        self.obstacle = why_it_stays(self.milestone)
        self.warnings = side_effects_of_deleting(self.viewer, self.project, self.milestone)


class DeleteNoteForm(DeleteForm):
    title = "Delete this note"
    find, does, says = story.note_to_delete, story.delete_note, "The note is deleted."


class NoteForm(ProjectAction):
    title = "Leave a note"
    button = "Add the note"
    does, says = story.add_note, "Noted."
    body = inputs.Prose("Note", "Everyone who knows of the project can read it.", required=True)
