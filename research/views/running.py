"""What a GM does to a project in play."""

from typing import Any

from django import forms

from campaigns.actions.writer import Writer
from campaigns.queries.viewer import campaign_url
from campaigns.rules.words import count, plural
from campaigns.web import inputs
from campaigns.web.copying import CopyForm
from campaigns.web.deleting import DeleteUnusedForm
from campaigns.web.forms import Done
from research.actions import attempts, designs, progress
from research.queries.state import find_project, freed_by_deleting, state_of
from research.views.base import ProjectAction
from research.views.ending_waits import update_and_warn


class AdjustForm(ProjectAction):
    button = "Adjust"
    gm_only = True
    does = progress.adjust

    insight = inputs.number("Change insight by", initial=0)
    successes = inputs.number("Change successes by", initial=0)
    note = inputs.note("What happened")

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        self.fields["insight"].help_text = f"It stands at {self.project.insight}."
        if not self.project.rules.has_insight:
            del self.fields["insight"]
        if self.project.wording.is_clock:
            self.fields["successes"].label = f"Change {plural(self.project.step_name)} by"

    def before_showing(self) -> None:
        self.title = f"Adjust “{self.project.title}”"
        self.intro = "A negative number takes some away."
        self.fields["note"].help_text = f"Such as: the laboratory burns. {self.who_reads_the_note()}"
        successes, state = self.project.successes, state_of(self.viewer, self.project)
        where = "held back by the roadblock" if state.in_the_way else "past the goal"
        unseen = successes - state.progress
        beyond = f", with {unseen} of them {where}. A setback takes from there first" if unseen > 0 else ""
        self.fields["successes"].help_text = f"They stand at {successes}{beyond}."


class ExtraAttemptsForm(ProjectAction):
    button = "Give attempts"
    gm_only = True

    character = inputs.OneOf(label="Who")
    amount = inputs.number("How many more", "A negative number takes back ones that you gave.", initial=5)

    def before_showing(self) -> None:
        self.title = f"Extra attempts at “{self.project.title}”"
        self.choose_actor("character", self.invited())

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        return self.logged(attempts.give_extra_attempts(writer, character_id=data.pop("character"), **self.ids, **data))


class SwitchForm(ProjectAction):
    """One tap to publish, pause, resume, archive or bring back a project."""

    title = "Change the project"
    gm_only = True
    SWITCHES = {
        "publish": ({"draft": False}, "The project is no longer a draft."),
        "pause": ({"paused": True}, "Paused. Nobody can work on it until you resume it."),
        "resume": ({"paused": False}, "Resumed."),
        "archive": ({"archived": True}, "Archived. You can bring it back at any time."),
        "restore": ({"archived": False}, "It is back."),
    }
    switch = forms.ChoiceField(label="What to do", choices=[(name, name.capitalize()) for name in SWITCHES])

    def before_showing(self) -> None:
        if self.warnings:
            to_whom = "" if self.project.private else " to the table"
            self.title, self.button = f"Open “{self.project.title}”{to_whom}", "Open"
            if self.data.get("switch") == "restore":
                self.title, self.button = f"Bring back “{self.project.title}”", "Bring it back"
            elif self.data.get("switch") == "resume":
                self.title, self.button = f"Resume “{self.project.title}”", "Resume"
            self.fields["switch"].widget = forms.HiddenInput()

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        values, message = self.SWITCHES[data["switch"]]
        update_and_warn(writer, values=values, **self.ids)
        return Done(message)


class SplitForm(ProjectAction):
    title = "Break it into smaller projects"
    intro = "Each takes this project's method, limits and secrecy. This one stays locked until they are all complete."
    button = "Break it up"
    gm_only = True

    titles = inputs.Prose("Their titles, one on each line", rows=4, required=True)
    goal = inputs.number("Successes that each needs", initial=3)

    def before_showing(self) -> None:
        self.obstacle = designs.why_not_split(self.viewer, self.project)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        titles = [line.strip() for line in data["titles"].splitlines() if line.strip()]
        parts = designs.split_project(writer, titles=titles, goal=data["goal"], **self.ids)
        return Done(f"It now waits for {count(len(parts), 'smaller project')}.")


class CopyProjectForm(CopyForm, ProjectAction):
    title = "Duplicate this project"
    intro = (
        "The copy is a draft, with the discoveries and roadblocks and none of the play. "
        "In another campaign, the projects that it waits for are copied too."
    )

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        copy = designs.duplicate_project(writer, source=self.viewer, **self.ids)
        return Done("This is the copy.", goto=campaign_url(writer.viewer, "project", copy.pk))


class DeleteProjectForm(DeleteUnusedForm):
    nav, find = "research", find_project

    def also(self) -> list[str]:
        return freed_by_deleting(self.viewer, self.found)
