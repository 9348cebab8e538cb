"""Taking up standing work and stopping it, settling a tab, and time away."""

import json
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.html import format_html

from campaigns.actions.auto_rolls import keep_at
from campaigns.actions.characters import update_character
from campaigns.actions.paying import settle
from campaigns.actions.work import chosen_task, loss_warnings, stop_work
from campaigns.actions.writer import Writer
from campaigns.models.work import Target
from campaigns.queries.characters import find_character, own_character, work_row
from campaigns.queries.options import price_in_words
from campaigns.queries.plans import reading_plan_info
from campaigns.queries.skills import skill_name
from campaigns.queries.spending import spending_in_words, spent_at_once, time_for
from campaigns.queries.tabs import fees_expected, tab_in_words, tab_info
from campaigns.queries.work import Task, expires_first, ready_at, ready_on, task_of
from campaigns.rules.amounts import fee_amounts, has_dice
from campaigns.rules.refusals import Refused
from campaigns.rules.time import date_in
from campaigns.rules.words import count
from campaigns.views.plans import by_text
from campaigns.web import inputs
from campaigns.web.conditions import Condition
from campaigns.web.date_fields import LaterDateField
from campaigns.web.forms import ActionForm, Done
from campaigns.web.unseen_approach import approach_unseen

USUAL_LIMITS = (1, 2, 3, 5, 10, 20, 50, 100)
SPENDS_MORE = "“Roll for me” would now spend more than it said, so nothing was done. Look it over, and try again."


class ForCharacter(ActionForm):
    def prepare(self, **ids: Any) -> None:
        self.character = own_character(self.viewer, find_character(self.viewer, **ids).pk)


class WorkLink(forms.Form):
    """The work that a link names."""

    text = inputs.OneOf(required=False)
    lesson = inputs.OneOf(required=False)
    project = inputs.OneOf(required=False)
    skill = forms.CharField(required=False, empty_value=None)
    approach = forms.CharField(required=False, empty_value=None)
    wanted = forms.IntegerField(required=False)

    def named(self) -> dict[str, Any]:
        if not self.is_valid() or not self.has_changed():
            raise ValidationError("Choose Keep at it beside a text, a lesson or a project.")
        return self.cleaned_data


class KeepAtForm(ForCharacter):
    title = button = "Keep at it"
    preface = "campaigns/keep_at.html"
    changed = "The price has changed since you looked, so nothing was done. Here is the new one."
    expects_warnings = True
    only_when = {"times": Condition("rolls", ["auto"])}
    task: Task | None = None

    rolls = forms.ChoiceField(
        label="When there is time for a roll", choices=[("saved", ""), ("auto", "")], widget=forms.RadioSelect
    )
    times = inputs.number("Stop after", required=False, widget=forms.Select)
    # The time that the form said automatic rolls would spend at once. `signatures` sends it.
    at_once = forms.IntegerField(required=False)

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        try:
            with approach_unseen(self.query.get("approach")):
                self.task = chosen_task(self.viewer, self.character.pk, **WorkLink(self.query).named())
        except ValidationError as error:
            self.obstacle = " ".join(error.messages)
        except Refused as refusal:
            self.obstacle = refusal.detail
        if self.task and not self.task.makes_rolls:
            del self.fields["rolls"]
        if self.task and not any(fee.strip() for _, fee in self.task.prices().values()):
            del self.fields["times"]

    def terms(self) -> object:
        return self.task.prices() if self.task else None

    def signatures(self) -> dict[str, str]:
        return super().signatures() | ({"at_once": str(spent_at_once(self.viewer, self.task))} if self.task else {})

    def before_showing(self) -> None:
        del self.fields["at_once"]
        if not (task := self.task):
            return
        viewer, character, work = self.viewer, self.character, work_row(self.viewer, self.character)
        self.title, self.warnings = task.title, loss_warnings(viewer, character, task.target)
        if approach := task.approach_name():
            self.title += f": {approach}"
        is_present = work.target == task.target
        self.initial["rolls"] = self.query.get("rolls", "auto" if is_present and work.auto else "saved")
        cost, fee = task.price()
        held = time_for(viewer, task)
        waiting, present = viewer.worded(task.waiting()), None if is_present else task_of(viewer, character)
        self.extra = {
            "name": character.name,
            "what": "roll" if task.makes_rolls else "lesson",
            "cost": cost,
            "fee": fee,
            "held": held,
            "ready_at": ready_at(viewer, character, cost - held),
            "ready_on": ready_on(viewer, character, cost - held),
            "deadline": task.deadline(),
            "expires_first": expires_first(viewer, task, cost - held),
            "waiting": waiting and waiting.detail,
            "instead_of": present.title if present and present.is_known_to(viewer) else "",
        }
        if task.target.wanted is not None:
            self.button, self.extra["plan"] = "Follow this plan", self._plan(task)
        if "times" in self.fields:
            self._offer_limits(task, work.times if is_present else None)
        if "rolls" not in self.fields:
            self.intro = "Students still attend when they like. Their lessons spend what is set aside first."
            return
        # Without a script these words do not follow the limit, so they must hold for any.
        spending = spending_in_words(viewer, task, any_limit="times" in self.fields)
        saved = format_html("<b>Save the roll for me</b> <small>{}</small>", "Nothing is spent until you roll.")
        auto = format_html("<b>Roll for me</b> <small data-said>{}</small>", spending)
        self.choose("rolls", [("saved", saved), ("auto", auto)])

    def _offer_limits(self, task: Task, left: int | None) -> None:
        """Offer some numbers of rolls, each with what it would come to. A plan is priced by its dearest text."""
        fees = {fee for _, fee in task.prices().values()}
        fee = max(sorted(filter(str.strip, fees)), key=lambda each: sum(part.mean for part in fee_amounts(each)))
        roughly = "about " if has_dice(fee) else "up to " if len(fees) > 1 else ""
        self.initial["times"] = left
        limits, select = sorted({*USUAL_LIMITS, left or 1}), self.fields["times"].widget
        select.choices = [("", "No limit")] + [
            (times, f"{count(times, 'roll')}: {roughly}{fees_expected([(fee, times)])}") for times in limits
        ]
        says = {times or "": spending_in_words(self.viewer, task, times) for times in (None, *limits)}
        select.attrs["data-says"] = json.dumps(says)

    def _plan(self, task: Task) -> dict[str, object]:
        """The reading plan as the character's player would see it, since standing work goes by what they know."""
        plan = reading_plan_info(task.player, self.character, self.query["skill"], task.target.wanted)
        prices = {score: price_in_words(self.viewer, *price) for score, price in task.prices().items()}
        lines = [{**line, "price": prices[str(line["score"])]} for line in by_text(plan["stages"])]
        return {**plan, "lines": lines, "time": round(plan["time"])}

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        how: dict[str, Any] = {"auto": data.get("rolls") == "auto", "times": data.get("times")}
        task, shown = self.task, data["at_once"]
        if task and how["auto"] and shown is not None and spent_at_once(self.viewer, task, how["times"]) > shown:
            raise Refused("changed", SPENDS_MORE)
        with approach_unseen(self.query.get("approach")):
            keep_at(writer, **how, **self.ids, **WorkLink(self.query).named())
        return Done(entries=self.logged(writer.logged[0]).entries, cause=writer.logged[0].pk)


class StopWorkForm(ForCharacter):
    title = button = "Stop this work"
    changed = "The work has changed since you looked, so nothing was stopped."
    expects_warnings = True

    def terms(self) -> object:
        task = task_of(self.viewer, self.character)
        if not task or not task.is_known_to(self.viewer):
            return ()
        # A skill's id is not for players, and could be worked out from the fingerprint.
        return task.target._replace(skill_id=None), skill_name(self.viewer, task.target.skill_id)

    def before_showing(self) -> None:
        name, task = self.character.name, task_of(self.viewer, self.character)
        self.obstacle = "" if task else f"{name} is not keeping at anything."
        if task and task.is_known_to(self.viewer):
            self.title = f"Stop “{task.title}”"
        self.intro = f"{name} keeps all that has been learned or found, and the downtime in hand."
        self.warnings = loss_warnings(self.viewer, self.character, Target())

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        stop_work(writer, **self.ids)
        return Done(f"{self.character.name} has stopped.")


class SettleForm(ForCharacter):
    button = "Settled"
    does = settle

    def terms(self) -> str:
        tab = tab_in_words(tab_info(self.viewer, self.character))
        now = f"Now {self.character.name} {tab}" if tab else "It is empty now"
        self.changed = f"The tab has changed since you looked, so nothing was cleared. {now}."
        return tab

    def before_showing(self) -> None:
        name, tab = self.character.name, self.terms()
        self.title, self.intro = f"{name}'s tab", f"{name} {tab}. Copy that onto the sheet, then clear it here."
        self.obstacle = "" if tab else "There is nothing on it."


class AwayForm(ActionForm):
    intro = "While a character is away, the clock gives them no downtime, and they make no rolls."
    gm_only = True

    away = forms.BooleanField(required=False, widget=forms.HiddenInput)
    away_until = inputs.optional_number("Back on")

    def prepare(self, **ids: Any) -> None:
        self.character = find_character(self.viewer, **ids)
        if self.viewer.campaign.calendar:
            self.fields["away_until"] = LaterDateField(self.viewer, "away_until", label="Back on")
        self.initial["away"] = not self.character.away
        state = "back" if self.character.away else "away"
        self.title, self.button = f"Mark {self.character.name} as {state}", f"Mark as {state}"
        if self.character.away and "open" in self.query:
            self.title, self.button = f"When {self.character.name} comes back", "Save"
            self.initial = {"away": True, "away_until": self.character.away_until}
        elif self.character.away:
            del self.fields["away_until"]

    def before_showing(self) -> None:
        if field := self.fields.get("away_until"):
            campaign = self.viewer.campaign
            now = "" if campaign.calendar else f"It is now {date_in(campaign.today, campaign.time_unit)}. "
            field.help_text = f"{now}Leave this empty to mark them as back yourself."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        update_character(writer, values=data, **self.ids)
        return Done(f"{self.character.name} is {f'away. {self.intro}' if data['away'] else 'back.'}")
