"""The welcome page, and a person's home across their campaigns."""

from typing import Any, TypedDict

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaigns.actions.campaign import create_campaign
from campaigns.actions.transactions import run_once
from campaigns.models import Campaign
from campaigns.queries.campaign import CampaignInfo, campaign_info
from campaigns.queries.characters import mine
from campaigns.queries.news import ShortNews, news_in_short
from campaigns.queries.viewer import Viewer, viewers_for
from campaigns.rules.calendar import days_in
from campaigns.rules.refusals import Refused
from campaigns.rules.sizes import LONGEST_NAME
from campaigns.views.settings import CampaignForm
from campaigns.web import inputs
from campaigns.web.acting import form_key
from campaigns.web.pages import from_script, logged_in
from research.queries.milestones import WaitingInfo, waiting_info
from yaosc_web.accounts.admission import may_sign_up
from yaosc_web.accounts.password_first import password_first
from yaosc_web.play.demo import make_demo
from yaosc_web.play.demo_map import demo_map
from yaosc_web.play.queries.characters import PlayerCard, campaigns_with_time, foremost, my_characters
from yaosc_web.play.queries.dashboard import NeedInfo, needs
from yaosc_web.play.queries.headlines import Headlines, headlines

# Each campaign that is shown in full costs a page's worth of queries. The others are listed by name.
SHOWN_IN_FULL = 8
# Characters in a campaign, and options on each one's card.
CARDS, OPTIONS = 3, 3


class HomeCampaign(TypedDict):
    campaign: CampaignInfo
    news: ShortNews
    headlines: Headlines
    waiting_moments: WaitingInfo | None
    needs: list[NeedInfo]
    characters: list[PlayerCard]
    # How many more characters the viewer has there.
    others: int


def _home_campaign(viewer: Viewer) -> HomeCampaign:
    shown = foremost(viewer, CARDS)
    news = news_in_short(viewer, beside=[each.pk for each in shown])
    characters = my_characters(viewer, most=OPTIONS, only=shown)
    characters.sort(key=lambda card: not card["can_roll"])
    return {
        "campaign": campaign_info(viewer),
        "news": news,
        "headlines": headlines(viewer, news, characters),
        "waiting_moments": waiting_info(viewer),
        "needs": needs(viewer) if viewer.is_gm else [],
        "characters": characters,
        "others": len(mine(viewer)) - len(shown),
    }


def _urgency(shown: HomeCampaign) -> tuple[bool, bool, bool]:
    """A sort key for campaigns: first those with a roll to make, then with a chore or a character to
    make, then news.
    """
    chores = shown["needs"] or not (shown["characters"] or shown["campaign"]["role"] == "gm")
    return not any(card["can_roll"] for card in shown["characters"]), not chores, not shown["news"]["latest"]


@logged_in
def _home(request: HttpRequest) -> HttpResponse:
    viewers = viewers_for(request.user)
    if len(viewers) > SHOWN_IN_FULL:
        with_time = campaigns_with_time(request.user)
        viewers.sort(key=lambda viewer: viewer.campaign.pk not in with_time)
    tables = sorted(map(_home_campaign, viewers[:SHOWN_IN_FULL]), key=_urgency)
    older = [campaign_info(viewer) for viewer in viewers[SHOWN_IN_FULL:]]
    return render(request, "home.html", {"tables": tables, "older": older, "several": len(tables) > 1})


def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated or from_script(request):
        return _home(request)
    card = [(number, number in (2, 5, 7, 11, 14, 18, 19)) for number in range(1, 21)]
    dice = [{"sides": 20, "face": 14}]
    return render(request, "welcome.html", {"card": card, "dice": dice, "may_sign_up": may_sign_up()})


class NewCampaignForm(forms.Form):
    name = inputs.line("Name", LONGEST_NAME)
    time_unit = CampaignForm.base_fields["time_unit"]
    starting_downtime = CampaignForm.base_fields["starting_downtime"]

    def settings(self) -> dict[str, Any]:
        """What was typed, and the usual period of study in that unit, since the form does not ask for it."""
        period = round(Campaign().study_cost / days_in(self.cleaned_data["time_unit"]))
        return self.cleaned_data | {"study_cost": max(1, period)}


@logged_in
@password_first("be a GM")
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(request.POST or None, initial={"time_unit": "days", "starting_downtime": 30})
    if form.is_valid():
        try:
            pk = run_once(
                request.user, form_key(request), lambda: create_campaign(user=request.user, values=form.settings()).pk
            )
            return redirect("campaign", pk)
        except ValidationError as error:
            form.add_error(None, error)
        except Refused as refusal:
            form.add_error(None, refusal.detail)
    return render(request, "new_campaign.html", {"form": form}, status=400 if form.errors else 200)


@logged_in
@require_POST
@password_first("be the GM of a demo campaign", then="home")
def demo(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    demo_map()  # Drawn and cached before anything is locked.
    return redirect("campaign", run_once(user, form_key(request), lambda: make_demo(user).pk))
