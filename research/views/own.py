"""Starting a project of one's own, and giving it up."""

from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.html import conditional_escape, format_html

from campaigns.actions.writer import Writer
from campaigns.models.fields import as_validation_error
from campaigns.queries.characters import own_character
from campaigns.queries.options import fingerprint
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.refusals import Refused
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web import inputs
from campaigns.web.forms import Done, Unconfirmed
from campaigns.web.pages import campaign_page
from campaigns.web.saying_back import SaysBack
from research.actions import own
from research.entries.running import Started
from research.queries.own import quote, start_refusal, terms_in_words
from research.rules.sizing import read_size
from research.views.base import ProjectAction


class StartForm(ProjectAction):
    """Starts a copy. A sized one is started only once its quote has been seen, as it is typed or on a second look."""

    button = "Start it"
    expects_warnings = True

    character = inputs.OneOf(label="Who")
    heading = inputs.line("A title of its own", LONGEST_TITLE, "Leave it empty to keep this one.", required=False)
    # From a character's own card, where the copy appears as soon as it is started.
    stay = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        if sizing := self.project.size:
            asks = {"hx-include": "#id_character", "hx-trigger": "input delay:200ms, change from:#id_character"}
            url = campaign_url(self.viewer, "own-quote", self.project.pk)
            self.fields["heading"] = inputs.line("What it is called", LONGEST_TITLE)
            self.fields["size"] = forms.CharField(
                label=f"Its {'full price' if sizing['share'] else 'size'}, in {sizing['unit']}",
                max_length=LONGEST_TITLE,
                widget=SaysBack(url, self.reading, asks | {"inputmode": "decimal"}),
            )

    def before_showing(self) -> None:
        self.title = f"Start “{self.project.title}”"
        self.intro = "" if self.project.size else f"Starting is free. {self.price()}"
        refusals = {each: start_refusal(self.viewer, self.project, each) for each in self.invited()}
        able = [each for each, refusal in refusals.items() if not refusal]
        if not able and not self.is_bound:
            self.obstacle = " ".join(dict.fromkeys(each.cause for each in refusals.values() if each))
        self.choose_actor("character", able or refusals)
        self.initial.setdefault("character", able[0].pk if able else None)
        self.initial["stay"] = "stay" in self.query

    def reading(self, typed: str) -> str:
        """The quote for a size, with a hidden field that proves which quote was shown."""
        character = next((each for each in self.invited() if str(each.pk) == str(self["character"].value())), None)
        if character is None or not self.project.size:
            return ""
        if not typed.strip():
            return f"{terms_in_words(self.viewer, self.project, character)}."
        try:
            words = quote(self.viewer, self.project, character, self.size_in(typed))
        except ValidationError as error:
            return "" if "size" in self.errors else error.messages[0]
        return format_html('<b>{}</b><input type="hidden" name="agreed" value="{}">', words, fingerprint(words))

    def size_in(self, typed: str) -> Decimal:
        with as_validation_error("size"):
            return read_size(typed, self.project.size["unit"])

    def agreed_size(self, data: dict[str, Any]) -> Decimal | None:
        """The size that was typed. The form is shown again unless the person has seen the quote that applies now."""
        if not self.project.size:
            if "size" in self.data:
                raise Refused("changed", self.changed)
            return None
        size = self.size_in(data["size"])
        words = quote(self.viewer, self.project, own_character(self.viewer, data["character"]), size)
        if self.data.get("agreed") != fingerprint(words):
            raise Unconfirmed(["Look over the time and the price below."])
        return size

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        size = self.agreed_size(data)
        copy = own.start_project(writer, character_id=data["character"], title=data["heading"], size=size, **self.ids)
        done = self.logged(*(entry for entry in writer.logged if entry.kind == Started.name))
        done.goto = "" if data["stay"] else campaign_url(self.viewer, "project", copy.pk)
        return done


@campaign_page
def quote_reading(request: HttpRequest, viewer: Viewer, project_id: int) -> HttpResponse:
    form = StartForm(viewer, {"project_id": project_id})
    form.initial["character"] = request.GET.get("character")
    return HttpResponse(conditional_escape(form.reading(request.GET.get("size", "")[:LONGEST_TITLE])))


class GiveUpForm(ProjectAction):
    intro = "The time that went into it, and whatever was paid, are not given back. Only the GM can bring it back."
    button = "Give it up"
    dangerous = True
    does = own.give_up

    def before_showing(self) -> None:
        self.title = f"Give up “{self.project.title}”"
        if not self.is_bound:
            self.obstacle = own.why_not_give_up(self.viewer, self.project)
