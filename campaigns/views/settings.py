"""The campaign's settings page, and the forms behind it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaigns.actions.campaign import delete_campaign, update_campaign
from campaigns.actions.table import Table
from campaigns.models.campaign import SheetControl
from campaigns.models.fields import LONGEST_NAME
from campaigns.queries.campaign import campaign_view, member_views
from campaigns.queries.invites import invite_views
from campaigns.queries.schedule import schedule_view
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.dice import LADDER
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done, SettingsForm
from campaigns.web.links import invite_url
from campaigns.web.pages import campaign_page, show
from yaosc_web.notices.queries import chat_view


@campaign_page
def settings_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    invites = [invite for invite in invite_views(viewer) if invite["usable"]] if viewer.is_gm else []
    return show(
        request,
        viewer,
        "campaigns/settings.html",
        tab="settings",
        members=member_views(viewer),
        schedule=schedule_view(viewer),
        chat=chat_view(viewer) if viewer.is_gm else None,
        me=viewer.member and viewer.member.pk,
        invites=[{**invite, "url": invite_url(request, invite["code"])} for invite in invites],
    )


class CampaignForm(SettingsForm):
    title = "House rules"
    gm_only = True
    tab = "settings"

    name = inputs.line("Campaign name", LONGEST_NAME)
    time_unit = inputs.line("Downtime is counted in", 30, "In the plural: days, weeks, watches.")
    study_cost = inputs.number("Downtime that a period of study, or a lesson, takes")
    starting_downtime = inputs.number(
        "Downtime that a player's first character starts with", "So they can roll at once."
    )
    downtime_cap = inputs.optional_number("Most downtime that passing time can bring", "Leave empty for no cap.")
    beginner_die = forms.TypedChoiceField(
        label="Beginner's dice", coerce=int, help_text="On these, someone who knows nothing still learns on a 1."
    )
    sheet_control = forms.ChoiceField(label="Character sheets", choices=SheetControl.choices, widget=forms.RadioSelect)
    rolls_open = inputs.switch("The table is open", "Turn this off during an adventure. GMs can always roll.")
    physical_dice = inputs.switch("Players may type in dice that they rolled themselves", "The log marks those rolls.")

    def prepare(self, **ids: Any) -> None:
        self.stored = campaign_view(self.viewer)
        sizes = sorted({0, *LADDER, self.stored["beginner_die"]})
        self.choose("beginner_die", [(size, f"d{size} and smaller" if size else "None") for size in sizes])

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        update_campaign(table, values=self.changes())
        return Done("Saved.")


class OpenTableForm(ActionForm):
    title = "Open or close the table"
    gm_only = True
    rolls_open = inputs.switch("Players may roll")

    def before_showing(self, request: HttpRequest) -> None:
        self.initial["rolls_open"] = self.viewer.campaign.rolls_open

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        update_campaign(table, values=data)
        return Done("The table is open." if data["rolls_open"] else "The table is closed. Only GMs can roll.")


class DeleteCampaignForm(ActionForm):
    title = "Delete this campaign"
    intro = "Every character, project and roll goes, for everyone, for good. Export it first if you might want it back."
    button = "Delete for good"
    dangerous = True
    tab = "settings"
    name = inputs.line("Type the campaign's name", LONGEST_NAME)

    def prepare(self, **ids: Any) -> None:
        self.viewer.require_owner()
        self.fields["name"].help_text = f"It is “{self.viewer.campaign.name}”."

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        delete_campaign(table, name=data["name"])
        return Done("The campaign has been deleted.", goto=reverse("home"))

    def back(self) -> str:
        return campaign_url(self.viewer, "settings")
