"""Putting news away: all of it, one report, or what has been on the screen."""

from contextlib import suppress
from typing import Any

from django import forms
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.actions.news import dismiss_report, mark_seen
from campaigns.actions.writer import Writer
from campaigns.queries.log import find_entry
from campaigns.queries.viewer import Viewer
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done
from campaigns.web.pages import campaign_page


class SeenForm(ActionForm):
    title = button = "Mark all as read"
    entry = inputs.OneOf(widget=forms.HiddenInput)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        mark_seen(self.viewer, entry_id=find_entry(self.viewer, data["entry"]).pk)
        return Done()


class DismissForm(ActionForm):
    title = button = "Mark as read"
    entry = inputs.OneOf(widget=forms.HiddenInput)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        dismiss_report(writer, entry_id=data["entry"])
        return Done()


class LookedForm(forms.Form):
    entry = inputs.OneOf()


@campaign_page
@require_POST
def looked(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Home's script reports that the news has been on the screen. Unlike an action, this makes no page refresh."""
    form = LookedForm(request.POST)
    if not form.is_valid():
        return HttpResponse(status=400)
    # If the database is busy, this news is only shown once more.
    with suppress(OperationalError):
        mark_seen(viewer, entry_id=find_entry(viewer, form.cleaned_data["entry"]).pk, hurried=True)
    return HttpResponse(status=204)
