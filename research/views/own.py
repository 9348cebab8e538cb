"""Starting a project of one's own, and giving it up."""

from typing import Any

from django import forms

from campaigns.actions.writer import Writer
from campaigns.queries.viewer import campaign_url
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web import inputs
from campaigns.web.forms import Done
from research.actions import own
from research.entries.running import Started
from research.views.base import ProjectAction


class StartForm(ProjectAction):
    button = "Start it"

    character = inputs.OneOf(label="Who")
    heading = inputs.line("A title of its own", LONGEST_TITLE, "Leave it empty to keep this one.", required=False)
    # From a character's own card, where the copy appears as soon as it is started.
    stay = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def before_showing(self) -> None:
        self.title, self.intro = f"Start “{self.project.title}”", f"Starting is free. {self.price()}"
        self.choose_actor("character", self.invited())

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        copy = own.start_project(writer, character_id=data["character"], title=data["heading"], **self.ids)
        done = self.logged(*(entry for entry in writer.logged if entry.kind == Started.name))
        done.goto = "" if data["stay"] else campaign_url(self.viewer, "project", copy.pk)
        return done


class GiveUpForm(ProjectAction):
    intro = "The time and fees that went into it are not given back. Only the GM can bring it back."
    button = "Give it up"
    dangerous = True
    does = own.give_up

    def before_showing(self) -> None:
        self.title = f"Give up “{self.project.title}”"
        if not self.is_bound:
            self.obstacle = own.why_not_give_up(self.viewer, self.project)
