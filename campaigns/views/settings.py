"""The campaign's house rules, and deleting it."""

from typing import Any

from django import forms
from django.urls import reverse

from campaigns.actions.campaign import delete_campaign, update_campaign
from campaigns.actions.writer import Writer
from campaigns.models.campaign import SheetControl
from campaigns.queries.campaign import campaign_info
from campaigns.rules.dice import LADDER
from campaigns.rules.sizes import LONGEST_NAME
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done, SettingsForm


class CampaignForm(SettingsForm):
    title = "House rules"
    gm_only = True
    nav = "settings"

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
        self.stored = campaign_info(self.viewer)
        sizes = sorted({0, *LADDER, self.stored["beginner_die"]})
        self.choose("beginner_die", [(size, f"d{size} and smaller" if size else "None") for size in sizes])

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        update_campaign(writer, values=self.changes())
        return Done("Saved.")


class OpenTableForm(ActionForm):
    title = "Open or close the table"
    gm_only = True
    rolls_open = inputs.switch("Players may roll")

    def before_showing(self) -> None:
        self.initial["rolls_open"] = self.viewer.campaign.rolls_open

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        update_campaign(writer, values=data)
        return Done("The table is open." if data["rolls_open"] else "The table is closed. Only GMs can roll.")


class DeleteCampaignForm(ActionForm):
    title = "Delete this campaign"
    intro = "Every character, project and roll goes, for everyone, for good. Export it first if you might want it back."
    button = "Delete for good"
    dangerous = True
    nav = back_to = "settings"
    name = inputs.line("Type the campaign's name", LONGEST_NAME)

    def prepare(self, **ids: Any) -> None:
        self.viewer.require_owner()
        self.fields["name"].help_text = f"It is “{self.viewer.campaign.name}”."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        delete_campaign(writer, name=data["name"])
        return Done("The campaign has been deleted.", goto=reverse("home"))
