"""Passing time, and granting and spending downtime."""

from typing import Any

from django.http import HttpRequest

from campaigns.actions.table import Table
from campaigns.actions.time import advance_clock, grant_downtime
from campaigns.queries.characters import party, playable
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done

NO_PARTY = "There are no active player characters yet. Invite your players first."


class AdvanceForm(ActionForm):
    title = "Let time pass"
    intro = "The clock moves on, and every active player character gains that much downtime."
    button = "Advance the clock"
    gm_only = True

    amount = inputs.number("How long")
    note = inputs.note()

    def before_showing(self, request: HttpRequest) -> None:
        self.fields["amount"].label = f"How many {self.viewer.campaign.time_unit}"

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        return self.logged(advance_clock(table, **data))


class GrantForm(ActionForm):
    title = "Grant downtime"
    intro = "The clock stays where it is."
    button = "Grant"
    gm_only = True

    amount = inputs.number("How much", "A negative amount takes some away.")
    characters = inputs.SomeOf(label="To")
    note = inputs.note()

    def before_showing(self, request: HttpRequest) -> None:
        everyone = party(self.viewer)
        self.fields["amount"].label = f"How many {self.viewer.campaign.time_unit}"
        self.choose("characters", inputs.character_choices(everyone), NO_PARTY)
        self.initial["characters"] = [self.query["to"]] if "to" in self.query else [each.pk for each in everyone]

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        return self.logged(grant_downtime(table, character_ids=data.pop("characters"), **data))


class SpendForm(ActionForm):
    title = "Spend downtime"
    intro = "For whatever takes time and has no roll here: carousing, crafting, a journey."
    button = "Spend"
    aliases = {"characters": "character"}

    character = inputs.OneOf(label="Who")
    amount = inputs.number("How much", min_value=1)
    note = inputs.note("On what")

    def before_showing(self, request: HttpRequest) -> None:
        self.fields["amount"].label = f"How many {self.viewer.campaign.time_unit}"
        self.choose_actor("character", (each for each in playable(self.viewer) if not each.npc))

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        entry = grant_downtime(
            table, character_ids=[data["character"]], amount=-data["amount"], note=data["note"], spending=True
        )
        return self.logged(entry)
