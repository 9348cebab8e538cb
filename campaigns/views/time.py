"""Passing time, and granting and spending downtime."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaigns.actions.auto_rolls import catch_up_on_rolls
from campaigns.actions.time import advance_clock, grant_downtime
from campaigns.actions.writer import Writer
from campaigns.queries.characters import party, playable, work_row
from campaigns.queries.dates import when
from campaigns.queries.viewer import viewer_for
from campaigns.rules.time import MOST_AT_ONCE, span
from campaigns.rules.words import some_names
from campaigns.web import inputs
from campaigns.web.conditions import Condition
from campaigns.web.date_fields import LaterDateField
from campaigns.web.forms import ActionForm, Done


class TimeForm(ActionForm):
    """Moves the clock, grants downtime, or both."""

    title = button = "Let time pass"
    gm_only = expects_warnings = True
    only_when = {"characters": Condition("who", ["some"]), "open_table": Condition("clock", ["moves"])}

    amount = inputs.number("How long")
    who = forms.ChoiceField(
        label="Who gains it as downtime",
        required=False,
        choices=[("all", "Everyone"), ("some", "Some"), ("none", "Nobody")],
        widget=forms.RadioSelect({"class": "across"}),
    )
    characters = inputs.SomeOf(label="Which", required=False, widget=inputs.Picker)
    clock = forms.ChoiceField(
        label="The clock",
        required=False,
        choices=[("moves", "Moves on"), ("stays", "Stays")],
        widget=forms.RadioSelect({"class": "across"}),
    )
    open_table = inputs.switch("Open the table first", "It is closed, so nobody's automatic rolls would be made.")
    note = inputs.note()

    def prepare(self, **ids: Any) -> None:
        if self.viewer.campaign.rolls_open or not any(work_row(self.viewer, each).auto for each in party(self.viewer)):
            del self.fields["open_table"]
        if self.viewer.campaign.calendar and "to" not in self.query:
            self.fields["until"] = LaterDateField(self.viewer, "until", label="Or until this date")
            self.fields["amount"].required = False
            self.order_fields(["amount", "until"])

    @classmethod
    def before_locking(cls, user: Any, campaign_id: int) -> None:
        catch_up_on_rolls(viewer_for(user, campaign_id))

    def before_showing(self) -> None:
        everyone, fields = sorted(party(self.viewer), key=lambda each: each.name.casefold()), self.fields
        fields["amount"].label = f"How many {self.viewer.campaign.time_unit}"
        self.choose("characters", [(each.pk, each.name + " (away)" * each.away) for each in everyone])
        self.initial = {"who": "all", "clock": "moves"}
        if "to" in self.query:
            self.title, self.button = "Grant downtime", "Grant"
            self.initial = {"who": "some", "characters": [self.query["to"]], "clock": "stays"}
        if away := [each.name for each in everyone if each.away]:
            fields["who"].help_text = f"Away, and given nothing until they are back: {some_names(away)}."
        capped = "" if self.viewer.campaign.downtime_cap is None else " ignores the cap, and"
        fields["clock"].help_text = f"If it stays, this is a grant, which{capped} can be negative to take time away."
        if self.warnings:
            self.button = f"Yes, {self.button.lower()}"

    def terms(self) -> object:
        """The clock, unless this is a grant, so that two GMs who both let the week pass do not pass two."""
        if self.data.get("clock") == "stays":
            return None
        now = when(self.viewer.campaign, self.viewer.campaign.today)
        self.changed = f"The clock has moved since you looked, so no time passed. It is now {now}. Is more to pass?"
        return {"today": self.viewer.campaign.today}

    def _amount(self, data: dict[str, Any]) -> int:
        campaign, until = self.viewer.campaign, data.get("until")
        if (until is None) == (data["amount"] is None):
            raise ValidationError({"amount": "Give a number or a date" + (", not both." if until else ".")})
        if until is None:
            return data["amount"]
        if data["clock"] == "stays":
            raise ValidationError({"until": "A date is reached only if the clock moves on."})
        if until - campaign.today > MOST_AT_ONCE:
            raise ValidationError({"until": f"At most {span(MOST_AT_ONCE, campaign.time_unit)} can pass at once."})
        return until - campaign.today

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        who, time = data["who"] or "all", {"amount": self._amount(data), "note": data["note"]}
        chosen = data["characters"] if who == "some" else [each.pk for each in party(self.viewer) if who == "all"]
        if who == "some" and not chosen:
            raise ValidationError({"characters": "Tick at least one character."})
        if data["clock"] != "stays":
            opens = data.get("open_table", False)
            entry = advance_clock(writer, downtime=who != "none", character_ids=chosen, open_table=opens, **time)
        elif chosen:
            entry = grant_downtime(writer, character_ids=chosen, **time)
        else:
            raise ValidationError({"who": "With nobody to gain the time and the clock still, nothing would change."})
        [info] = self.logged(entry).entries
        if losses := info.pop("own_words", ""):
            # The report of what came of it tells these, together with any later losses.
            info["summary"] = info["summary"].removesuffix(f" {losses}")
        return Done(entries=[info], cause=entry.pk)


class SpendForm(ActionForm):
    title = "Spend downtime"
    intro = "For whatever takes time and has no roll here: carousing, crafting, a journey."
    button = "Spend"
    aliases = {"characters": "character"}

    character = inputs.OneOf(label="Who")
    amount = inputs.number("How much", min_value=1)
    note = inputs.note("On what")

    def before_showing(self) -> None:
        self.fields["amount"].label = f"How many {self.viewer.campaign.time_unit}"
        self.choose_actor("character", (each for each in playable(self.viewer) if not each.npc))

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        entry = grant_downtime(
            writer, character_ids=[data["character"]], amount=-data["amount"], note=data["note"], spending=True
        )
        return self.logged(entry)
