"""The recap's page."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from campaigns.actions.writer import Writer
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import inputs
from campaigns.web.date_fields import PastDateField
from campaigns.web.forms import ActionForm, Done
from campaigns.web.pages import campaign_page, show
from yaosc_web.play.queries.recap import MOST_ENTRIES, RecapInfo, recap_info
from yaosc_web.play.queries.untold import UntoldInfo, untold_info
from yaosc_web.play.telling import mark_told, take_back


class RecapForm(forms.Form):
    start = inputs.number("From", required=False, min_value=0, max_value=MOST_IN_ALL)
    end = inputs.number("To", required=False, min_value=0, max_value=MOST_IN_ALL)
    audience = forms.ChoiceField(
        label="Include",
        required=False,
        choices=[("everyone", "What every player may see"), ("me", "All that I may see")],
    )
    before = inputs.OneOf(required=False)

    def __init__(self, viewer: Viewer, data: Any = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        for name in ("start", "end") if viewer.campaign.calendar else ():
            self.fields[name] = PastDateField(viewer, name, label=self.fields[name].label, widget=forms.TextInput)


def _how_moved(recap: RecapInfo, start: int | None, end: int | None) -> list[str]:
    """Why the recap's ends are not the ones that were asked for."""
    said = []
    if (start is not None and recap["start"] < start) or (end is not None and recap["end"] > end):
        said.append("This stretch was widened, since time that passed in one go is told whole.")
    if end is not None and recap["end"] < end:
        said.append("The recap stops at the present.")
    return said


@campaign_page
def recap_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """All that is untold or, if the query names one, a stretch of the clock."""
    form, by_clock = RecapForm(viewer, request.GET), any(name in request.GET for name in ("start", "end", "before"))
    recap: RecapInfo | UntoldInfo | None = None
    moved: list[str] = []
    if form.is_valid():
        # The page is for copying to the table, so a player too has to ask for what is private.
        asked: dict[str, Any] = form.cleaned_data | {"audience": form.cleaned_data["audience"] or "everyone"}
        try:
            if by_clock:
                recap = recap_info(viewer, **asked, widen=True)
                moved = _how_moved(recap, asked["start"], asked["end"])
            else:
                recap = untold_info(viewer, audience=asked["audience"])
            # Sent back, a 0 that nobody asked for would add what was done at 0.
            form = RecapForm(viewer, initial={**recap, "start": recap["start"] or asked["start"]})
        except ValidationError as error:
            form.add_error(None, error)
    context = {"form": form, "recap": recap, "by_clock": by_clock, "moved": moved, "most": MOST_ENTRIES}
    return show(request, viewer, "recap.html", 200 if recap else 400, nav="log", **context)


class ToldForm(ActionForm):
    title = button = "Mark as told"
    nav, back_to = "log", "recap"
    mark = forms.CharField(label="The recap", widget=forms.HiddenInput)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        mark_told(writer, **data)
        return Done("Marked as told. Your next recap begins where that one ended.")


class TakeBackForm(ActionForm):
    title = button = "Take back the mark"
    nav, back_to = "log", "recap"
    telling = inputs.OneOf(label="The mark", widget=forms.HiddenInput)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        take_back(writer, **data)
        return Done("Taken back. What that recap held is to be told again.")
