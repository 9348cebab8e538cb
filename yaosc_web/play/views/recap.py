"""The recap's page."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from campaigns.queries.viewer import Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import inputs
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


@campaign_page
def recap_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, recap = RecapForm(request.GET, label_suffix=""), None
    if form.is_valid():
        try:
            # The page is for copying to the table, so a player too has to ask for what is private.
            form.cleaned_data["audience"] = form.cleaned_data["audience"] or "everyone"
            recap = recap_info(viewer, **form.cleaned_data)
            # Sent back, a 0 that nobody asked for would add what was done at 0.
            form = RecapForm(initial={**recap, "start": recap["start"] or form.cleaned_data["start"]}, label_suffix="")
        except ValidationError as error:
            form.add_error(None, error)
    status = 200 if recap else 400
    return show(request, viewer, "recap.html", status, nav="log", form=form, recap=recap, most=MOST_ENTRIES)
