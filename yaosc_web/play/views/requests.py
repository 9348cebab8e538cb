"""Asking the GM, answering, and taking what has been dealt with off Needs you."""

from typing import Any

from django import forms

from campaigns.actions.writer import Writer
from campaigns.queries.characters import mine
from campaigns.queries.viewer import campaign_url
from campaigns.rules.sizes import LONGEST_NOTE, LONGEST_TITLE
from campaigns.web import inputs
from campaigns.web.fees import fee_field
from campaigns.web.forms import ActionForm, Done
from research.actions.progress import deal_with
from research.actions.rereadings import accept_rereading
from research.queries.reminders import find_reminder, reminder_text
from research.queries.rereadings import change_in_words, find_rereading
from research.queries.state import known_projects, project_choices
from research.rules.methods import METHODS
from yaosc_web.play import actions
from yaosc_web.play.queries.requests import RequestInfo, find_request, request_info


class AskForm(ActionForm):
    title = "Ask the GM"
    button = "Ask"

    character = inputs.OneOf(label="Who")
    text = inputs.Prose("Your question or idea", "Only you and the GM see it.", required=True, most=LONGEST_NOTE)

    def before_showing(self) -> None:
        self.choose_actor("character", characters := mine(self.viewer))
        if len(characters) == 1:
            self.initial["character"] = characters[0].pk
        if "character" in self.initial:
            self.fields["character"].widget = forms.HiddenInput()

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        actions.ask(writer, character_id=data["character"], text=data["text"])
        return Done("Asked. The answer will be in your news.")


def _quoted(asked: RequestInfo) -> str:
    return f"“{asked['text']}” {asked['readers']}".strip()


class AnswerForm(ActionForm):
    button = "Answer"
    gm_only = True

    text = inputs.Prose("Your answer", "No player sees it but the one who asked.", required=True, most=LONGEST_NOTE)
    project = inputs.OneOf(label="The project that came of it", required=False)

    def prepare(self, **ids: Any) -> None:
        asked = request_info(self.viewer, find_request(self.viewer, **ids))
        self.title, self.intro = f"Answer {asked['character_name']}", _quoted(asked)

    def before_showing(self) -> None:
        self.choose("project", [("", "None"), *project_choices(self.viewer, known_projects(self.viewer)[::-1])])
        self.fields["project"].help_text = "They get a link to it, once they may know of it."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        actions.answer(writer, text=data["text"], project_id=data["project"], **self.ids)
        return Done("Answered.")


class RequestProjectForm(ActionForm):
    """Answers a request with a new project.

    The request's words are not filled in, since others may read the project.
    """

    button = "Create it, and answer"
    gm_only = True
    aliases = {"title": "heading"}

    heading = inputs.line("Title", LONGEST_TITLE)
    description = inputs.Prose(
        "What the players know", "Whoever knows of the project reads this, and its title.", rows=2
    )
    method = forms.ChoiceField(label="Method", choices=[(name, each.title) for name, each in METHODS.items()])
    skills = inputs.Words(label="Skills that apply", required=False, help_text="With commas between them.")
    goal = inputs.number("Successes needed", initial=5)
    cost = inputs.number("An attempt takes")
    fee = fee_field()
    private = inputs.switch("Private", "The other players do not know of it.", initial=True)
    text = inputs.line("Your answer", LONGEST_NOTE)

    def prepare(self, **ids: Any) -> None:
        asked = request_info(self.viewer, find_request(self.viewer, **ids))
        self.title, self.intro = f"A project for {asked['character_name']}", _quoted(asked)
        # There is a remark on its readers only when whoever asked does not play the character.
        self.usual_answer = "" if asked["readers"] else "Yes. You can start on it now."

    def before_showing(self) -> None:
        self.initial["text"] = self.usual_answer
        self.fields["cost"].help_text = f"In {self.viewer.campaign.time_unit}."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        text, values = data.pop("text"), {"title": data.pop("heading"), "step_name": "step"}
        project = actions.answer_with_project(writer, text=text, values=values | data, **self.ids)
        return Done("Answered. Edit the project for more.", goto=campaign_url(self.viewer, "project", project.pk))


class DealtWithForm(ActionForm):
    button = "Done"
    gm_only = True
    does, says = deal_with, "Done."

    def prepare(self, **ids: Any) -> None:
        self.title = reminder_text(self.viewer, find_reminder(self.viewer, **ids))


class RereadingForm(ActionForm):
    button = "That is right"
    gm_only = True
    does, says = accept_rereading, "Done."

    def prepare(self, **ids: Any) -> None:
        rereading = find_rereading(self.viewer, **ids)
        self.title, self.intro = f"“{rereading.written}” is now read differently", change_in_words(rereading)
