"""Starting points for a new project."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse

from campaigns.actions.table import Table
from campaigns.queries.skills import suggested_skills
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done
from campaigns.web.pages import campaign_page, show
from research.actions.designs import create_from_design
from research.queries.projects import Design
from research.rules.methods import METHODS
from research.rules.methods.extra_rolls import SIZES
from research.rules.starting_points import STARTING_POINTS, Ask, filled_in

STARTS: dict[str, dict[str, Any]] = {
    "tome": {
        "title": "Translate a tome",
        "blurb": "Slow at first, then a flood. Every miss crosses a number off a card, and anyone can lend a hand.",
        "settings": {"method": "notecard", "goal": 13, "step_name": "section"},
    },
    "investigation": {
        "title": "A skill-driven investigation",
        "blurb": "A hard skill check that gets easier with every near miss. Experts get there much sooner.",
        "settings": {"method": "falling_dc", "goal": 5, "dc": 20, "step_name": "clue"},
    },
    "team": {
        "title": "A team effort",
        "blurb": "For percentage skills. Researchers work apart, help each other, or pool their rolls.",
        "settings": {"method": "percentile", "goal": 5, "die": 10, "step_name": "stage"},
    },
}


def starting_settings(start: str, size: str) -> dict[str, Any]:
    """`start` is a starting point or a method. `size` is one of the usual sizes of extra rolls."""
    if start in STARTS:
        return dict(STARTS[start]["settings"])
    if size in SIZES:
        return {"method": "extra_rolls", "goal": 5, "step_name": "step", **SIZES[size]}
    return {"method": start if start in METHODS else "notecard", "goal": 10, "step_name": "step"}


@campaign_page
def start_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_gm()
    featured = {start["settings"]["method"] for start in STARTS.values()}
    others = [method for name, method in METHODS.items() if name not in featured]
    return show(
        request,
        viewer,
        "research/start.html",
        tab="research",
        starts=STARTS,
        others=others,
        sizes=SIZES,
        ready=STARTING_POINTS,
    )


def _field(ask: Ask) -> forms.Field:
    field: forms.Field
    if ask.choices:
        field = forms.TypedChoiceField(label=ask.label, choices=[(each, each) for each in ask.choices], coerce=int)
    elif ask.kind == "number":
        field = inputs.number(ask.label)
    elif ask.kind == "lines":
        field = inputs.Prose(ask.label, rows=5, required=True)
    elif ask.kind == "skill":
        field = inputs.skill(ask.label)
    else:
        field = inputs.line(ask.label, LONGEST_TITLE, required=ask.kind != "fee")
    field.help_text, field.initial = ask.help, ask.usual
    return field


class StartingPointForm(ActionForm):
    button = "Create it"
    gm_only = True
    tab = "research"
    back_to = "project-start"

    def prepare(self, **ids: Any) -> None:
        name = self.query.get("start", "language")
        if name not in STARTING_POINTS:
            raise Http404("No such starting point.")
        self.point = STARTING_POINTS[name]
        self.title, self.intro = self.point.title, f"{self.point.blurb} You can change any of it afterwards."
        self.fields = {name: _field(ask) for name, ask in self.point.asks.items()}
        self.aliases = {setting: name for name, ask in self.point.asks.items() for setting in ask.complaints}

    def before_showing(self) -> None:
        self.extra["skills"] = suggested_skills(self.viewer)

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        settings, discoveries = filled_in(self.point, data, table.campaign.time_unit)
        design = Design(settings=settings, discoveries=discoveries, roadblocks=[])
        project = create_from_design(table, design=design, settings={"draft": False})
        message = "Players can now start their own." if project.template else "The project is ready."
        return Done(message, goto=campaign_url(self.viewer, "project", project.pk))
