"""The short form of a ready-made design, which borrows its fields from the project form."""

from copy import deepcopy
from typing import Any

from django import forms
from django.http import Http404

from campaigns.actions.writer import Writer
from campaigns.models.fields import as_validation_error
from campaigns.queries.skills import suggested_skills
from campaigns.queries.viewer import campaign_url
from campaigns.rules.sizes import LONGEST_NAME, LONGEST_PROSE, LONGEST_TITLE
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done
from campaigns.web.skill_fields import NamesSkills
from research.actions.designs import create_from_design
from research.actions.self_running import npc_called
from research.queries.project_settings import Design
from research.rules.starting_points import STARTING_POINTS, Ask, asked, filled_in
from research.rules.typed_sections import read_sections, require_enough
from research.views.editing import ProjectForm
from research.views.rewards import CostField


class SectionsWidget(NamesSkills, forms.Textarea):
    def skills_in(self, value: Any) -> list[str]:
        return [check["skill"] for section in value for check in section["checks"]]


class SectionsField(forms.CharField):
    widget = SectionsWidget({"rows": 5})

    def clean(self, value: Any) -> list[dict[str, Any]]:
        with as_validation_error():
            return read_sections(super().clean(value))


# What only a starting point asks.
OWN_FIELDS = {
    "facts": inputs.Prose("", rows=5, required=True),
    "section_lines": SectionsField(max_length=LONGEST_PROSE),
    "toll": CostField("toll"),
    "coin": inputs.line("", LONGEST_TITLE),
    "faction": inputs.line("", LONGEST_NAME),
    "shown": inputs.switch(""),
}


def _field(name: str, ask: Ask) -> forms.Field:
    field = deepcopy((ProjectForm.base_fields | OWN_FIELDS)[name])
    # The full form's help goes with its label, and may not suit the same field under another.
    field.help_text = ask.help or ("" if ask.label else field.help_text)
    field.label, field.initial = ask.label or field.label, ask.usual
    field.required |= ask.required
    return field


class StartingPointForm(ActionForm):
    button = "Create it"
    gm_only = True
    nav = "research"
    back_to = "project-start"

    def prepare(self, **ids: Any) -> None:
        name = self.query.get("start", "language")
        if name not in STARTING_POINTS:
            raise Http404("No such starting point.")
        self.point = STARTING_POINTS[name]
        self.title, self.intro = self.point.title, f"{self.point.blurb} You can change any of it afterwards."
        asks = asked(self.point, self.viewer.campaign.time_unit)
        self.fields = {name: _field(name, ask) for name, ask in asks.items()}
        self.aliases = {setting: name for name, ask in self.point.asks.items() for setting in ask.complaints}

    def before_showing(self) -> None:
        self.extra["skills"] = suggested_skills(self.viewer)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        if "section_lines" in data:
            with as_validation_error("goal"):
                require_enough(data["section_lines"], data["goal"])
        settings, discoveries = filled_in(self.point, data, writer.campaign.time_unit)
        design = Design(settings=settings, discoveries=discoveries, roadblocks=[])
        npcs = [npc_called(writer, name=data["faction"]).pk] if "faction" in data else []
        writer.introduced.update(npcs)
        project = create_from_design(writer, design=design, settings={"draft": False, "participants": npcs})
        message = "Players can now start their own." if project.template else "The project is ready."
        return Done(self.point.done or message, goto=campaign_url(self.viewer, "project", project.pk))
