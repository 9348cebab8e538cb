"""Setting, starting and stopping the clock that runs in real time."""

from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils.timezone import localtime

from campaigns.actions.schedule import update_schedule
from campaigns.actions.writer import Writer
from campaigns.queries.schedule import schedule_info
from campaigns.rules.ticks import WEEKDAYS
from campaigns.rules.zones import places, zone_in_words
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done, SettingsForm


def zone_choices(present: str) -> list[tuple[str, Any]]:
    """The zones to choose from: UTC and every place. `present` comes first if it is neither, as the API allows."""
    offered = present == "UTC" or any(present in zones for zones in places().values())
    kept = [] if offered else [(present, f"{zone_in_words(present)} (as it is now)")]
    return [*kept, ("UTC", "UTC"), *((region, list(zones.items())) for region, zones in places().items())]


class ScheduleForm(SettingsForm):
    title = "Let the clock run"
    intro = "Time passes by itself, and every active player character gains that much downtime."
    gm_only = True
    nav = back_to = "settings"

    amount = inputs.number("How much passes")
    weekdays = forms.TypedMultipleChoiceField(
        label="Every",
        choices=list(enumerate(WEEKDAYS)),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one day."},
    )
    time = forms.TimeField(label="At", widget=forms.TimeInput({"type": "time"}))
    zone = forms.ChoiceField(
        label="In the time zone of", help_text="Choose a city that keeps your time, summer and winter."
    )

    def prepare(self, **ids: Any) -> None:
        self.schedule = schedule_info(self.viewer)
        self.choose("zone", zone_choices(self.schedule["zone"]))
        if self.schedule["saved"]:
            self.stored = self.schedule
        else:
            self.initial = dict(self.schedule)

    def before_showing(self) -> None:
        self.fields["amount"].label = f"How many {self.viewer.campaign.time_unit} pass"
        self.button = "Save" if self.schedule["running"] else "Start the clock"
        if not self.schedule["saved"] and not self.is_bound:
            self.fields["zone"].widget.attrs["data-own-zone"] = True

    def clean_time(self) -> str:
        return f"{self.cleaned_data['time']:%H:%M}"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        update_schedule(writer, values={**self.changes(), "running": True})
        tick = localtime(writer.campaign.next_tick, ZoneInfo(data["zone"]))
        when = f"{tick:%A} {tick.day} {tick:%B at %H:%M}, {zone_in_words(data['zone'])} time"
        return Done(f"The clock is running. Time next passes on {when}.")


class StopScheduleForm(ActionForm):
    title = "Stop the clock"
    intro = "Time then passes only when you say so. The ticks that it misses are not made up later."
    button = "Stop the clock"
    gm_only = True
    nav = "settings"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        update_schedule(writer, values={"running": False})
        return Done("The clock has stopped. Time passes only when you say so.")
