"""Charging or paying characters once."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.html import escape

from campaigns.actions.charging import charge_or_pay
from campaigns.actions.writer import Writer
from campaigns.models import Character
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.charges import read_charge
from campaigns.rules.dice_sums import LONGEST_SUM
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done
from campaigns.web.pages import campaign_page
from campaigns.web.saying_back import SaysBack


def _said_back(tab: str, way: str | None) -> str:
    if not tab.strip():
        return "An amount and a unit, such as “25 gp” or “1d6 SAN”."
    try:
        return read_charge(tab, "pay" if way == "pay" else "charge").in_words()
    except ValueError as error:
        return str(error)


class ChargeForm(ActionForm):
    title = "Charge or pay"
    button = "Put it on the tab"
    gm_only = True

    way = forms.ChoiceField(
        label="Which way",
        choices=[("charge", "Charge them"), ("pay", "Pay them")],
        initial="charge",
        widget=forms.RadioSelect({"class": "across"}),
    )
    tab = inputs.line("How much, each", LONGEST_SUM)
    characters = inputs.SomeOf(label="Who", required=False, widget=inputs.Picker)
    note = inputs.note("For what", "Only GMs and these characters' players see this.")

    def before_showing(self) -> None:
        asked = self.query.get("character")
        with_tabs = (each for each in self.viewer.rows.all(Character) if not each.npc)
        listed = [each for each in with_tabs if each.state == "active" or str(each.pk) == asked]
        listed.sort(key=lambda each: (str(each.pk) != asked, each.name.casefold()))
        self.choose("characters", inputs.character_choices(listed), "No player has an active character yet.")
        self.initial["characters"] = [asked]
        also = {"hx-include": "[name=way]", "hx-trigger": "input delay:200ms, change from:[name=way]"}
        url, way = campaign_url(self.viewer, "charge-reading"), self["way"].value()
        self.fields["tab"].widget = SaysBack(url, lambda tab: _said_back(tab, way), also)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        return self.logged(charge_or_pay(writer, character_ids=data.pop("characters"), **data))


@campaign_page
def charge_reading(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_gm()
    return HttpResponse(escape(_said_back(request.GET.get("tab", ""), request.GET.get("way"))))
