"""The campaign's house rules, and deleting it."""

from typing import Any

from django import forms
from django.urls import reverse

from campaigns.actions.campaign import delete_campaign, update_campaign
from campaigns.actions.writer import Writer
from campaigns.models.campaign import SheetControl
from campaigns.queries.campaign import campaign_info
from campaigns.queries.ready import ready_by_hand, ready_by_itself
from campaigns.rules.dice import LADDER
from campaigns.rules.sizes import LONGEST_NAME
from campaigns.rules.words import some_names
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done, SettingsForm


def _update(writer: Writer, values: dict[str, Any]) -> None:
    """Save the settings, and warn of the automatic rolls that opening the table sets off."""
    was_open = writer.campaign.rolls_open
    update_campaign(writer, values=values)
    if not was_open and (names := ready_by_itself(writer.viewer)):
        writer.warnings.append(f"Opening the table sets off the automatic rolls of {some_names(names)}.")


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
        _update(writer, self.changes())
        return Done("Saved.")


class OpenTableForm(ActionForm):
    title = "Open or close the table"
    gm_only = True
    rolls_open = inputs.switch("Players may roll")

    def before_showing(self) -> None:
        self.initial["rolls_open"] = self.viewer.campaign.rolls_open
        if self.warnings:
            self.button = "Open the table"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        _update(writer, data)
        if not data["rolls_open"]:
            return Done("The table is closed. Only GMs can roll.")
        ready = ready_by_hand(writer.viewer)
        return Done("The table is open." + (f" A roll is ready for {some_names(ready)}." if ready else ""))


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
