"""The recap's page."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from campaigns.queries.viewer import Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import inputs
from campaigns.web.date_fields import PastDateField
from campaigns.web.pages import campaign_page, show
from yaosc_web.play.queries.recap import MOST_ENTRIES, recap_info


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


@campaign_page
def recap_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, recap = RecapForm(viewer, request.GET), None
    if form.is_valid():
        try:
            # The page is for copying to the table, so a player too has to ask for what is private.
            form.cleaned_data["audience"] = form.cleaned_data["audience"] or "everyone"
            recap = recap_info(viewer, **form.cleaned_data)
            # Sent back, a 0 that nobody asked for would add what was done at 0.
            form = RecapForm(viewer, initial={**recap, "start": recap["start"] or form.cleaned_data["start"]})
        except ValidationError as error:
            form.add_error(None, error)
    status = 200 if recap else 400
    return show(request, viewer, "recap.html", status, nav="log", form=form, recap=recap, most=MOST_ENTRIES)
