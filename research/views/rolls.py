"""Working on a project, alone or together."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from django import forms
from django.utils.html import format_html

from campaigns.actions.writer import Writer
from campaigns.models import Character
from campaigns.queries.options import Again, Option, again
from campaigns.queries.rows import LARGEST_ID
from campaigns.rules.words import and_list, count
from campaigns.web import inputs
from campaigns.web.forms import Done
from campaigns.web.rolling import RollForm, RunForm
from campaigns.web.unseen_approach import approach_unseen
from research.actions import attempts, teams
from research.queries.options import research_option
from research.queries.researchers import attempt_price, may_be_helped, researcher_row, researchers, roll_terms
from research.queries.state import state_of, terms_of
from research.queries.teams import able_volunteers, latest_entry_id, may_volunteer_or_withdraw, why_unskilled
from research.rules.approaches import used_up
from research.rules.attempts import NOT_OPEN, not_open
from research.views.base import ProjectAction


class ResearchForm(RollForm, ProjectAction):
    changed = "The price or the odds have changed since you looked, so nothing was done. Look again before you roll."

    def terms(self) -> object:
        return roll_terms(self.viewer, self.project)

    def before_showing(self) -> None:
        super().before_showing()
        self.intro = f"{self.intro} {self.price()}".strip()
        if self.project.archived and not self.is_bound:
            self.obstacle = NOT_OPEN["archived"]
        elif not self.is_bound and (spent := used_up(terms_of(self.viewer, self.project), None)):
            refusal = not_open(state_of(self.viewer, self.project).status) or spent
            self.obstacle = (refusal.to_gm() if self.viewer.is_gm else refusal).detail

    def candidates(self) -> list[Character]:
        return self.invited()


class AttemptForm(RunForm, ResearchForm):
    times = inputs.times("Up to how many attempts", "They stop at a discovery, a roadblock or the end.")
    # Only a one-tap button names one character's cost.
    quoted = forms.IntegerField(required=False)
    approach = forms.CharField(label="Approach", required=False, widget=forms.RadioSelect)
    field_order = ("character", "approach", "times", "all_time")

    def _option_shown(self) -> Option | None:
        """The option of the character who is chosen as the form opens."""
        candidates, chosen = self.candidates(), str(self["character"].value())
        character = next((each for each in candidates if str(each.pk) == chosen), next(iter(candidates), None))
        return research_option(self.viewer, self.project, character) if character else None

    def _offer_approaches(self, option: Option | None) -> None:
        approaches = [each for each in option.get("approaches", ()) if not each["used_up"]] if option else []
        if not option or not approaches:
            del self.fields["approach"]
            return
        field, label = self.fields["approach"], '<span><b>{}</b> <small class="muted">{}</small></span>'
        field.widget.choices = [
            (each["name"], format_html(label, each["name"], " · ".join(each["terms"]))) for each in approaches
        ]
        if len(self.candidates()) > 1 and any("chance" in each for each in approaches):
            field.help_text = f"The chances are {option['character_name']}'s."
        self.initial["approach"] = self.query.get("approach")

    def before_showing(self) -> None:
        del self.fields["quoted"]
        if not self.project.cost or self.project.every:
            del self.fields["all_time"]
        self.title = f"Work on “{self.project.title}”" if not self.project.endless else self.project.title
        dice = self.project.rules.dice_to_roll(terms_of(self.viewer, self.project))
        self.fields["dice"].help_text = f"Roll {dice}, and type what you got."
        super().before_showing()
        self._offer_approaches(option := self._option_shown())
        if option and "chance" in option and option["odds"]:
            self.intro += f" For {option['character_name']}: {' · '.join(map(' '.join, option['odds']))}."
        if not self.project.rules.rolls_dice:
            self.button = self.project.wording.verb
            self.fields.pop("dice", None)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        who = {"character_id": data["character"], "approach": data["approach"], **self.ids}
        with nullcontext() if data["quoted"] is None else approach_unseen(data["approach"]):
            if self.is_run(data):
                return self.roll_on(data, partial(attempts.keep_working, writer, **who))
            return self.logged(attempts.attempt(writer, faces=data["dice"], quoted=data["quoted"], **who))

    def again(self, character: Character, done: Done) -> Again | None:
        option, quoted = research_option(self.viewer, self.project, character), self.cleaned_data["quoted"]
        # The roll may have cost them skill, and so made the next one take longer.
        if self.project.every or (quoted is not None and option["cost"] > quoted):
            return None
        return again(self.viewer, option, done.entries[-1].get("approach", ""))


class HelpForm(ResearchForm):
    title = "Help another researcher"
    intro = (
        "It takes an attempt. If the helper passes their d100, the other gains +1 help. "
        "They keep their help until they next roll the project's die, and it is all added to insight for that roll."
    )
    helping = inputs.OneOf(label="Helps")

    def before_showing(self) -> None:
        super().before_showing()
        able = (
            each for each in researchers(self.viewer, self.project) if may_be_helped(self.viewer, self.project, each)
        )
        others = [each for each in able if str(each.pk) != self.initial.get("character")]
        self.choose("helping", inputs.character_choices(others), "Nobody else is working on this project yet.")

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        who = {"character_id": data["character"], "helping_id": data["helping"]}
        return self.logged(teams.help_out(writer, faces=data["dice"], **who, **self.ids))


class VolunteerForm(ProjectAction):
    title = "Volunteer for team rolls"
    intro = "Any volunteer can then start a roll, even while you are away. Each one takes an attempt."
    button = "Volunteer"

    character = inputs.OneOf(label="Who")
    rolls = inputs.number("For how many rolls", "0 withdraws.", initial=1)

    def terms(self) -> object:
        return attempt_price(self.viewer, self.project)

    def perform_as_agreed(self, writer: Writer) -> Done:
        """Skip the check of the price when withdrawing, which is always free."""
        data = self.cleaned_data
        return super().perform_as_agreed(writer) if data["rolls"] else self.perform(writer, data)

    def before_showing(self) -> None:
        viewer, project, invited = self.viewer, self.project, self.invited()
        listed = [each for each in invited if may_volunteer_or_withdraw(viewer, project, each)]
        offered = {each: researcher_row(viewer, project, each).rolls_offered for each in listed}
        characters = sorted(offered, key=lambda each: (str(each.pk) != self.query.get("character"), not offered[each]))
        self.choose_actor("character", characters or invited)
        if invited and not listed and not self.is_bound:
            self.obstacle = self.obstacle or why_unskilled(viewer, project, invited[0])
        if present := [f"{each.name} has {count(rolls, 'roll')} left." for each, rolls in offered.items() if rolls]:
            self.initial["rolls"], self.button = offered[characters[0]] or 1, "Save"
            self.fields["rolls"].help_text = " ".join([*present, "0 withdraws."])
        self.intro += f" {self.price()}"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        return self.logged(teams.volunteer(writer, character_id=data["character"], rolls=data["rolls"], **self.ids))


class TeamRollForm(ResearchForm):
    character = None  # type: ignore[assignment]
    characters = inputs.SomeOf(label="The team", required=False, help_text="Tick none to use the volunteers.")
    after = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID, widget=forms.HiddenInput)
    lineup = inputs.SomeOf(required=False, widget=forms.MultipleHiddenInput)

    def team(self) -> list[Character]:
        """The able volunteers by id.

        Ticked characters are read back in that order too, and it is the order of the dice.
        """
        return sorted(able_volunteers(self.viewer, self.project), key=lambda each: each.pk)

    def before_showing(self) -> None:
        self.title = f"A team roll on “{self.project.title}”"
        team = self.team()
        whose = f"A d100 each for {and_list([each.name for each in team])}" if team else "A d100 each"
        whose += " (or for those ticked)" if team and self.viewer.is_gm else ""
        self.fields["dice"].help_text = f"{whose}, in that order, then a d{self.project.die} if any passed."
        self.show_afresh(lineup=[each.pk for each in team], after=[latest_entry_id(self.viewer, self.project)])
        super().before_showing()
        if self.viewer.is_gm:
            self.choose_actor("characters", sorted(self.invited(), key=lambda each: each.pk))
        else:
            del self.fields["characters"]

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        known = {"lineup": data["lineup"] or [each.pk for each in self.team()], "after": data["after"], **self.ids}
        entry = teams.team_roll(writer, character_ids=data["characters"], faces=data["dice"], **known)
        done = self.logged(entry)
        if entry not in writer.logged:
            done.message = f"{entry.actor_name} has just rolled for the team, so nothing more was rolled."
        return done
