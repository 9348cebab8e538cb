"""The form that makes and changes a project, and its short version for the dashboard."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.html import format_html

from campaigns.actions.texts import create_text
from campaigns.actions.writer import Writer
from campaigns.models import Character
from campaigns.models.fields import values_of
from campaigns.queries.skills import suggested_skills
from campaigns.queries.viewer import campaign_url
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.rules.time import date_in
from campaigns.web import inputs
from campaigns.web.conditions import Condition, ticked, unticked
from campaigns.web.date_fields import DateField
from campaigns.web.fees import fee_field
from campaigns.web.forms import Done, SettingsForm
from research.actions.projects import SHAPE, create_project
from research.actions.story import add_discovery
from research.models import Project
from research.queries.approaches import listed_approaches
from research.queries.project_settings import COLUMNS, settings_of
from research.queries.researchers import has_rolls
from research.queries.rewards import texts_to_give
from research.queries.state import find_project, known_projects, project_choices, terms_of
from research.rules.limits import LIMIT_SETTINGS, LIMITS
from research.rules.marks import LONGEST_VERB, MARKS
from research.rules.methods import METHODS, WITH_INSIGHT
from research.rules.sizing import as_typed, typed_sizing
from research.views import approach_editor
from research.views.ending_waits import update_and_warn
from research.views.size_fields import StepSizeField, share_field
from research.views.starts import starting_settings
from research.views.table_editor import RowsField

NEW_BOOK = "new"
# By the usual rules, anyone can learn from a book with this die.
PRIMER_DIE = 4
METHOD_FOLD = "Method and fine tuning"
# The methods, or the limits, that read each setting which not all of them do.
CONDITIONS: dict[str, Condition | list[Condition]] = {
    name: Condition(field, [choice for choice, names in reads.items() if name in names])
    for field, reads in (("method", {name: each.settings for name, each in METHODS.items()}), ("limit", LIMIT_SETTINGS))
    for names in reads.values()
    for name in names
}
# A table of outcomes has a DC only if it is rolled against one.
ALWAYS_WITH_DC = [name for name, each in METHODS.items() if "dc" in each.settings and "against_dc" not in each.settings]
CONDITIONS |= {
    "head_start": Condition("method", list(WITH_INSIGHT)),
    "dc": [Condition("method", ALWAYS_WITH_DC), ticked("against_dc")],
    "approaches": Condition("method", ["table"]),
    "show_rows": Condition("method", ["table"]),
    "roll_under": unticked("pool"),
    "adds_mod": unticked("roll_under"),
    "goal": unticked("endless"),
    **dict.fromkeys(("less_intelligence", "once", "size_step", "size_share"), ticked("is_template")),
    **dict.fromkeys(("book_skills", "book_die"), Condition("becomes", [NEW_BOOK])),
}
MARK_CHOICES = [
    (name, format_html('<span class="mark mark-{}"></span> {}', name, mark.noun)) for name, mark in MARKS.items()
]
USUAL_DCS = ", ".join(f"{each.default_dc} in {each.title}" for each in METHODS.values() if "dc" in each.settings)


def _lasting_switch(label: str, help_text: str = "") -> forms.BooleanField:
    """A checkbox that stays ticked while it is hidden."""
    return inputs.switch(label, help_text, widget=forms.CheckboxInput({"data-keeps-tick": True}))


class ProjectForm(SettingsForm):
    gm_only = True
    nav = "research"
    template = "research/project_form.html"
    aliases = {"title": "project_title", "template": "is_template", "gives": "becomes", "size": "size_step"}
    only_when = CONDITIONS
    folds = {
        "The book that it becomes": ("becomes", "book_skills", "book_die"),
        "Who works on it": ("participants",),
        METHOD_FOLD: ("method", "head_start", "crossed", "bonus", "margin", "double_margin", "step_name"),
        "Who may try, and how often": ("limit", "limit_base", "secondary_skills", "minimum_skill", "pace"),
        "Time and prerequisites": ("par_skill", "fee", "deadline", "prerequisites"),
        "Templates and activities": ("is_template", "once", "less_intelligence", "size_step", "size_share", "endless"),
        "Running by itself": ("every", "whole_party"),
        "Its mark and verb": ("mark", "verb"),
        "Drafts and secrets": ("draft", "hide_numbers", "private", "complication", "gm_notes"),
    }

    project_title = inputs.line("Title", LONGEST_TITLE)
    description = inputs.Prose("What the players know", "Markdown works.", rows=2)
    goal = inputs.number("Successes needed")
    cost = inputs.number("An attempt takes")
    skills = inputs.Words(
        label="Skills that apply", required=False, help_text="With commas between them. A character uses their best."
    )
    die = inputs.number("Sides on the die", "From 2 to 100. A larger die makes a slower start.")
    roll = inputs.line("Dice", 20, "Such as 1d20, 2d6, d% or d66.")
    adds_mod = _lasting_switch("Add the character's skill")
    pool = _lasting_switch(
        "A pool", "One such die for each point of skill. The highest counts; two top faces count one more."
    )
    roll_under = _lasting_switch("Roll under the skill", "The total is skill less the dice, so a row from 0 is a pass.")
    counts_total = _lasting_switch("Count the total", "The total is itself the steps gained, and at least 1.")
    show_rows = _lasting_switch("Show players the rows", "They read what each says and gives before they roll.")
    naturals = _lasting_switch("Naturals count", "With one die, its top face is one row better, and a 1 one row worse.")
    against_dc = _lasting_switch("Against a DC", "The DC comes off the total, so a row from 0 is a pass.")
    dc = inputs.optional_number("DC", f"If left empty: {USUAL_DCS}.")
    learning_dc = inputs.optional_number("DC to learn from a miss", "If left empty: 20 below the DC.")
    difficulty = inputs.number("Difficulty", "It comes off each researcher's skill.")
    outcomes = RowsField(
        label="Outcomes",
        help_text="From the lowest total up. Steps may be lost: −1.",
    )
    approaches = approach_editor.ApproachesField(label="Approaches", required=False)
    team_only = inputs.switch("Team rolls only", "Nobody may work alone.")
    becomes = forms.ChoiceField(
        label="When it is finished, it becomes this book",
        required=False,
        help_text="The book stays hidden until then, and can then be studied.",
    )
    book_skills = inputs.Words(label="What the new book teaches", help_text="Skills, with commas between them.")
    book_die = inputs.ladder_die("Its die", "A larger die teaches more, and is harder to begin.")
    draft = inputs.switch("Keep it as a draft", "Players do not know of a draft.")

    method = forms.ChoiceField(label="Method", choices=[(name, method.title) for name, method in METHODS.items()])
    head_start = inputs.number("Head start", "The insight that it begins with.")
    crossed = inputs.Numbers(label="Or cross these numbers off", required=False, help_text="Such as: 4 9 17.")
    bonus = inputs.number("Bonus to every skill roll", "For a library or a laboratory.")
    margin = inputs.number("A miss by this much or less gives insight", "0 makes it a plain run of skill checks.")
    double_margin = inputs.optional_number("Passing by more than this counts twice")
    step_name = inputs.line("Each success is one", 30, "A section, a clue, a stage.")

    limit = forms.ChoiceField(label="Attempts for each character", choices=LIMITS)
    limit_base = inputs.number("The base number of attempts")
    secondary_skills = inputs.Words(label="Secondary skills", required=False, help_text="Their best ranks are added.")
    minimum_skill = inputs.optional_number("Lowest skill that may try")
    pace = inputs.optional_number("Most attempts each before time next passes")
    participants = inputs.SomeOf(
        label="Only these characters", required=False, help_text="Nobody else may roll. Tick none for everyone."
    )

    par_skill = inputs.optional_number("Par skill", "Someone with twice this skill takes half the time.")
    fee = fee_field()
    deadline = inputs.optional_number("Deadline")
    prerequisites = inputs.SomeOf(label="Locked until these are complete", required=False)

    is_template = inputs.switch("A template", "Nobody works on it. Each character may start a copy of their own.")
    less_intelligence = _lasting_switch("Less Intelligence", "A copy's goal is lower by the character's modifier.")
    once = _lasting_switch("Once only", "Nobody who has started or finished it can start it again.")
    size_step = StepSizeField(
        "A step for each", "For work that comes in sizes. The goal above then only scales its story."
    )
    size_share = share_field("Percent of the size paid at the start", "Such as 50, for materials at half the price.")
    endless = inputs.switch("Endless", "An activity, such as working for wages. It has no goal.")

    every = inputs.optional_number("It takes a turn every")
    whole_party = inputs.switch(
        "For the whole party", "Newcomers too. Otherwise, tick who it runs for under “Who works on it”."
    )

    mark = forms.ChoiceField(
        label="Mark", choices=[("", "Whichever fits"), *MARK_CHOICES], required=False, widget=forms.RadioSelect
    )
    verb = forms.CharField(
        label="Its button says", max_length=LONGEST_VERB, required=False, help_text="If left empty: the mark's verb."
    )

    complication = inputs.optional_number("Percent chance of a complication", "For each attempt. Only GMs are told.")
    hide_numbers = inputs.switch("Hide the numbers", "Players are not told the goal, the DCs or the odds.")
    private = inputs.switch("Private", "Only the players of the characters ticked under “Who works on it” know of it.")
    gm_notes = inputs.Prose("Your notes", "Players never see these.")

    def prepare(self, project_id: int | None = None, **ids: Any) -> None:
        self.project = None if project_id is None else find_project(self.viewer, project_id)
        if self.viewer.campaign.calendar:
            self.fields["deadline"] = DateField(self.viewer, "deadline", label="Deadline")
        self.extra |= {"url": self.url(), "odds_url": self.url("-odds")}
        self.fields["outcomes"].widget.url = self.url("-odds")
        self.fields["outcomes"].widget.texts = texts_to_give(self.viewer, self.project)
        if self.project or (self.query.get("start") != "tome" and "becomes" not in self.data):
            del self.fields["becomes"], self.fields["book_skills"], self.fields["book_die"]
        else:
            self.outer_fold = "More settings"
            self.choose("becomes", [("", "None"), (NEW_BOOK, "A new book"), *texts_to_give(self.viewer, None)])
        if self.project is None:
            self.title, self.button = "A new project", "Create the project"
            start = starting_settings(
                self.query.get("start", ""), self.query.get("size", ""), self.viewer.campaign.time_unit
            )
            self.initial = {**values_of(Project(), COLUMNS), **start, "book_die": PRIMER_DIE}
            return
        in_form = {"project_title": self.project.title, "team_only": terms_of(self.viewer, self.project).team_only}
        in_form["is_template"] = self.project.template
        in_form["size_step"], in_form["size_share"] = as_typed(self.project.size)
        in_form["approaches"] = approach_editor.in_form(listed_approaches(self.viewer, self.project))
        self.title, self.stored = "Edit the project", settings_of(self.viewer, self.project) | in_form
        fixed = has_rolls(self.viewer, self.project)
        for name in {*SHAPE, "crossed"} & set(self.fields):
            # A form that comes back is read as it was shown. If a roll has landed since, the action says so.
            self.fields[name].disabled = name not in self.data if self.is_bound else fixed
            if fixed:
                self.fields[name].help_text = "This is fixed while any roll on the project stands."

    def before_showing(self) -> None:
        campaign = self.viewer.campaign
        self.extra["methods"] = METHODS.values()
        now = "" if campaign.calendar else f" It is now {date_in(campaign.today, campaign.time_unit)}."
        self.fields["deadline"].help_text = f"The last date for working on it.{now}"
        if "cost" in self.fields:
            self.fields["cost"].help_text = f"In {campaign.time_unit}."
        if "every" in self.fields:
            if self["every"].value():
                unused = "Not used while it runs by itself: set how often it takes a turn under “Running by itself”."
                self.fields["cost"].help_text += f" {unused}"
            self.fields["every"].help_text = (
                f"In {campaign.time_unit}, counted from when it is opened. It then needs nobody's time, and players "
                "do not roll. Leave it empty for ordinary work."
            )
        if "participants" in self.fields:
            self.extra["skills"] = suggested_skills(self.viewer)
            self.choose("participants", inputs.character_choices(self.viewer.rows.all(Character)))
            others = [
                each
                for each in known_projects(self.viewer)
                if each != self.project and not (each.template or each.endless)
            ]
            self.choose("prerequisites", project_choices(self.viewer, others))

    def folded(self) -> Mapping[str, Sequence[str]]:
        """Skills wait beside the method while that reads none, and none are listed."""
        method = METHODS.get(self["method"].value()) if "method" in self.fields else None
        if method is None or "bonus" in method.settings or self["skills"].value():
            return self.folds
        first, *others = self.folds[METHOD_FOLD]
        return {**self.folds, METHOD_FOLD: (first, "skills", *others)}

    def url(self, suffix: str = "") -> str:
        if self.project:
            return campaign_url(self.viewer, f"project-edit{suffix}", self.project.pk)
        return campaign_url(self.viewer, f"project-new{suffix}")

    def clean(self) -> None:
        super().clean()
        if self.changes().get("size_share") and self.cleaned_data.get("size_step") == "":
            self.add_error("size_step", "A percent needs a size. Give one here, such as 50 gp, or empty the percent.")

    def settings(self) -> dict[str, Any]:
        values = super().settings()
        if "size" in values or "size_share" in values:
            step = self.cleaned_data.get("size_step")
            values["size"] = typed_sizing(step, self.cleaned_data.get("size_share")) if step else None
        for name in ("gives", "book_skills", "book_die", "size_share"):
            values.pop(name, None)
        if "method" in values:
            # Save what the form shows, or a tick that one of the two methods hides would take effect unseen.
            values["team_only"] = self.cleaned_data.get("team_only", False)
        return values

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        if self.project:
            update_and_warn(writer, project_id=self.project.pk, values=self.settings())
            return Done("Saved.")
        project = create_project(writer, values=self.settings())
        if data.get("becomes"):
            book = self.new_book(writer, project) if data["becomes"] == NEW_BOOK else int(data["becomes"])
            ending = {"at": project.goal, "title": "The finished translation", "gives": [{"text": book}]}
            add_discovery(writer, project_id=project.pk, values=ending)
        message = "The project is ready. Add discoveries and roadblocks along its way."
        return Done(message, goto=campaign_url(self.viewer, "project", project.pk))

    def new_book(self, writer: Writer, project: Project) -> int:
        book = {"skills": self.cleaned_data["book_skills"], "die": self.cleaned_data["book_die"], "hidden": True}
        return create_text(writer, values={**book, "title": f"{project.title}, translated"[:LONGEST_TITLE]}).pk

    def back(self) -> str:
        if self.project:
            return campaign_url(self.viewer, "project", self.project.pk)
        return campaign_url(self.viewer, "research")


class TuneForm(ProjectForm):
    """The numbers that a GM reaches for in the middle of play."""

    template = "action.html"
    folds = {"More": ("minimum_skill", "pace", "cost", "deadline")}
    BY_METHOD = ("dc", "learning_dc", "difficulty", "margin", "bonus")

    def prepare(self, project_id: int | None = None, **ids: Any) -> None:
        super().prepare(project_id)
        project = find_project(self.viewer, project_id or 0)
        used = [
            name for name in self.BY_METHOD if name in project.rules.settings_in_use(terms_of(self.viewer, project))
        ]
        self.fields = {name: self.fields[name] for name in ("goal", *used, "limit", "limit_base", *self.folds["More"])}
        if project.endless:
            del self.fields["goal"]
        if project.every:
            del self.fields["pace"], self.fields["cost"]
        self.title = f"DC and limits: {project.title}"
        if terms_of(self.viewer, project).approaches:
            self.intro = format_html(
                'Each approach has its own DCs, bonus and most steps. <a href="{}#approach-editor" hx-boost="false">'
                "Edit the approaches</a>",
                campaign_url(self.viewer, "project-edit", project.pk),
            )
        if "dc" in self.fields:
            self.fields["dc"].help_text = f"If left empty: {project.rules.default_dc}."
