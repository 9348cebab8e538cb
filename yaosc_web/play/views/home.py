"""The front door, and a person's home across their campaigns."""

from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaigns.actions.campaign import create_campaign
from campaigns.actions.members import mark_seen
from campaigns.actions.transactions import run_once
from campaigns.models.fields import LONGEST_NAME
from campaigns.queries.campaign import campaign_view
from campaigns.queries.news import NewsView, news_view, reported_entries
from campaigns.queries.viewer import Viewer, viewers_for
from campaigns.rules.refusals import Refused
from campaigns.web import inputs
from campaigns.web.acting import form_key
from campaigns.web.pages import from_script, logged_in
from yaosc_web.play.demo import make_demo
from yaosc_web.play.queries.characters import my_characters
from yaosc_web.play.queries.dashboard import needs

# Each campaign that is shown in full costs a page's worth of queries. Older ones are listed by name.
SHOWN_IN_FULL = 8


def _news(viewer: Viewer, *, mark: bool) -> NewsView:
    news = news_view(viewer, less_reports=True)
    if mark and news["latest"]:
        # Without the bookmark, this news is only shown once more.
        with suppress(OperationalError):
            mark_seen(viewer, entry_id=news["latest"], hurried=True)
    return news


@logged_in
def _home(request: HttpRequest) -> HttpResponse:
    viewers = viewers_for(request.user)
    tables = [
        {
            "campaign": campaign_view(viewer),
            "news": _news(viewer, mark=not from_script(request)),
            "reported": bool(viewer.cached(reported_entries)),
            "needs": needs(viewer) if viewer.is_gm else [],
            "characters": my_characters(viewer, most=4),
        }
        for viewer in viewers[:SHOWN_IN_FULL]
    ]
    older = [campaign_view(viewer) for viewer in viewers[SHOWN_IN_FULL:]]
    return render(request, "home.html", {"tables": tables, "older": older})


def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated or from_script(request):
        return _home(request)
    card = [(number, number in (2, 5, 7, 11, 14, 18, 19)) for number in range(1, 21)]
    return render(request, "welcome.html", {"card": card, "dice": [{"sides": 20, "face": 14}]})


class NewCampaignForm(forms.Form):
    name = inputs.line("Name", LONGEST_NAME)
    time_unit = inputs.line("Downtime is counted in", 30, "In the plural: days, weeks, watches.")
    starting_downtime = inputs.number(
        "Downtime that a player's first character starts with", "So they can roll at once."
    )


@logged_in
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(request.POST or None, initial={"time_unit": "days", "starting_downtime": 30})
    if form.is_valid():
        try:
            pk = run_once(
                request.user, form_key(request), lambda: create_campaign(user=request.user, values=form.cleaned_data).pk
            )
            return redirect("campaign", pk)
        except ValidationError as error:
            form.add_error(None, error)
        except Refused as refusal:
            form.add_error(None, refusal.detail)
    return render(request, "new_campaign.html", {"form": form}, status=400 if form.errors else 200)


@logged_in
@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    return redirect("campaign", run_once(user, form_key(request), lambda: make_demo(user).pk))
