"""Working on a project, alone or together."""

from typing import Any

from django.http import HttpRequest

from campaigns.actions.table import Table
from campaigns.models import Character
from campaigns.web import inputs
from campaigns.web.forms import Done
from campaigns.web.rolling import RollForm
from research.actions import attempts, teams
from research.queries.researchers import researchers
from research.views.base import OnProject


class ResearchForm(RollForm, OnProject):
    def before_showing(self, request: HttpRequest) -> None:
        super().before_showing(request)
        self.intro = f"{self.intro} {self.price()}".strip()

    def candidates(self) -> list[Character]:
        return self.invited()


class AttemptForm(ResearchForm):
    times = inputs.times("Up to how many attempts", "They stop at a discovery, a roadblock or the end.")

    def before_showing(self, request: HttpRequest) -> None:
        self.title = f"Work on “{self.project.title}”"
        order = self.project.rules.dice_order.replace("the project's die", f"a d{self.project.die}")
        self.fields["dice"].help_text = f"Roll {order}, and type what you got."
        super().before_showing(request)

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        who = {"character_id": data["character"], **self.ids}
        if self.is_run(data):
            entries, refusal = attempts.keep_working(table, times=data["times"], **who)
            return self.logged(*entries, refusal=refusal)
        return self.logged(attempts.attempt(table, faces=data["dice"], **who))


class HelpForm(ResearchForm):
    title = "Help another researcher"
    intro = "It takes an attempt. If the helper passes their d100, the other adds 1 to insight on their next roll."
    helping = inputs.OneOf(label="Helps")

    def before_showing(self, request: HttpRequest) -> None:
        super().before_showing(request)
        others = [
            each for each in researchers(self.viewer, self.project) if str(each.pk) != self.initial.get("character")
        ]
        self.choose("helping", inputs.character_choices(others), "Nobody else is working on this project yet.")

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        who = {"character_id": data["character"], "helping_id": data["helping"]}
        return self.logged(teams.help_out(table, faces=data["dice"], **who, **self.ids))


class VolunteerForm(OnProject):
    title = "Volunteer for team rolls"
    intro = "Any volunteer can then start a roll, even while you are away. Each one takes an attempt."
    button = "Volunteer"

    character = inputs.OneOf(label="Who")
    rolls = inputs.number("For how many rolls", "0 withdraws.", initial=1)

    def before_showing(self, request: HttpRequest) -> None:
        self.choose_actor("character", self.invited())
        self.intro += f" {self.price()}"

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        return self.logged(teams.volunteer(table, character_id=data["character"], rolls=data["rolls"], **self.ids))


class TeamRollForm(ResearchForm):
    character = None  # type: ignore[assignment]
    characters = inputs.SomeOf(label="The team", required=False, help_text="Tick none to use the volunteers.")

    def before_showing(self, request: HttpRequest) -> None:
        self.title = f"A team roll on “{self.project.title}”"
        self.fields["dice"].help_text = f"A d100 for each, in order, then a d{self.project.die} if any passed."
        super().before_showing(request)
        if self.viewer.is_gm:
            # In the order in which the form reads them back, which is the order of their dice.
            self.choose_actor("characters", sorted(self.invited(), key=lambda each: each.pk))
        else:
            del self.fields["characters"]

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        return self.logged(teams.team_roll(table, character_ids=data["characters"], faces=data["dice"], **self.ids))
