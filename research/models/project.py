"""A research project, and each character's part in it."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Annotated, Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models import Campaign, Character
from campaigns.models.fields import as_validation_error, never_negative, prose, within
from campaigns.models.figures import Figure, HasFigures
from campaigns.models.pictures import HasPicture
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.rules.time import MOST_IN_ALL
from campaigns.rules.words import plural
from research.rules import terms
from research.rules.head_start import HeadStart
from research.rules.limits import LIMITS
from research.rules.marks import LONGEST_VERB, MARKS, Mark, fitting_mark
from research.rules.method import Method
from research.rules.methods import METHODS, terms_for
from research.rules.rows import USUAL_ROLL, OutcomeRow, read_roll, read_rows, usual_rows
from research.rules.sizing import read_sizing
from research.rules.terms import RANGES, Terms

TERM_NAMES = tuple(field.name for field in fields(Terms))
SKILL_LISTS = ("skills", "secondary_skills")


def method_choices() -> list[tuple[str, str]]:
    """The methods as a field's choices. It is a callable, so that a new method needs no migration."""
    return [(method.name, method.title) for method in METHODS.values()]


def mark_choices() -> list[tuple[str, str]]:
    return [(name, mark.noun) for name, mark in MARKS.items()]


def validate_roll(text: str) -> None:
    with as_validation_error():
        read_roll(text)


def validate_rows(rows: object) -> None:
    with as_validation_error():
        read_rows(rows)


def validate_sizing(size: object) -> None:
    with as_validation_error():
        read_sizing(size)


class Project(HasFigures, HasPicture):
    COUNTS = ("insight", "successes")
    STATES = ("method", "die", "head_start", "first_crossed", "crossed", "furthest")
    UNLISTED = ("furthest",)
    LABELS = {"first_crossed": "numbers crossed off at the start", "crossed": "numbers crossed off"}
    JSON_TYPES = {
        "first_crossed": list[int],
        "crossed": list[int],
        "outcomes": list[OutcomeRow],
        "size": Annotated[dict[str, Any], msgspec.Meta(min_length=3)],
    }

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="projects")
    title = models.CharField(max_length=LONGEST_TITLE)
    description = prose()
    gm_notes = prose()
    step_name = models.CharField(max_length=30, default="section")
    # Left blank, the mark follows from the other settings, and the verb from the mark.
    mark = models.CharField(max_length=30, choices=mark_choices, blank=True)
    verb = models.CharField(max_length=LONGEST_VERB, blank=True)
    draft = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    hide_numbers = models.BooleanField(default=False)
    template = models.BooleanField(default=False)
    less_intelligence = models.BooleanField(default=False)
    # A `Sizing`, if each copy's goal and price follow from a size that is given at its start.
    size = models.JSONField(null=True, blank=True, validators=[validate_sizing])
    once = models.BooleanField(default=False)
    started_by = models.ForeignKey(Character, models.SET_NULL, null=True, blank=True, related_name="+")
    # The template of which it is a copy.
    started_from = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    endless = models.BooleanField(default=False)
    # The percent chance, for each attempt.
    complication = models.IntegerField(default=0, validators=within(0, 100))

    method = models.CharField(max_length=30, choices=method_choices, default="notecard")
    goal = models.IntegerField(default=10, validators=within(1, terms.LONGEST_GOAL))
    die = models.IntegerField(default=20, validators=within(*RANGES["die"]))
    head_start = models.IntegerField(default=0, validators=within(*RANGES["head_start"]))
    # The numbers that the GM listed in place of a random head start.
    first_crossed = models.JSONField(default=list, blank=True)
    bonus = models.IntegerField(default=0, validators=within(*RANGES["bonus"]))
    dc = models.IntegerField(null=True, blank=True, validators=within(*RANGES["dc"]))
    learning_dc = models.IntegerField(null=True, blank=True, validators=within(*RANGES["learning_dc"]))
    margin = models.IntegerField(default=terms.DEFAULT_MARGIN, validators=within(*RANGES["margin"]))
    double_margin = models.IntegerField(null=True, blank=True, validators=within(*RANGES["double_margin"]))
    difficulty = models.IntegerField(default=terms.DEFAULT_DIFFICULTY, validators=within(*RANGES["difficulty"]))
    team_only = models.BooleanField(default=False)
    roll = models.CharField(max_length=20, default=USUAL_ROLL, validators=[validate_roll])
    adds_mod = models.BooleanField(default=True)
    against_dc = models.BooleanField(default=False)
    naturals = models.BooleanField(default=False)
    pool = models.BooleanField(default=False)
    roll_under = models.BooleanField(default=False)
    counts_total = models.BooleanField(default=False)
    # Players may read each row's text and rewards before they roll.
    show_rows = models.BooleanField(default=False)
    # What the rows give is not kept here, but in `Reward`.
    outcomes = models.JSONField(default=usual_rows, validators=[validate_rows])

    limit = models.CharField(max_length=20, choices=LIMITS, default="none")
    limit_base = models.IntegerField(default=terms.DEFAULT_LIMIT_BASE, validators=within(*RANGES["limit_base"]))
    minimum_skill = models.IntegerField(null=True, blank=True, validators=within(*RANGES["minimum_skill"]))
    private = models.BooleanField(default=False)
    pace = models.IntegerField(null=True, blank=True, validators=within(*RANGES["pace"]))
    deadline = models.IntegerField(null=True, blank=True, validators=within(0, MOST_IN_ALL))
    cost = models.IntegerField(default=1, validators=within(*RANGES["cost"]))
    par_skill = models.IntegerField(null=True, blank=True, validators=within(*RANGES["par_skill"]))
    fee = models.CharField(max_length=LONGEST_TITLE, blank=True)

    # It runs by itself: a turn for each participant, whenever the clock has gone on by this much.
    every = models.IntegerField(null=True, blank=True, validators=within(*RANGES["every"]))
    # It runs for whoever is in the party on the day, in place of named participants.
    whole_party = models.BooleanField(default=False)
    # The reading of the clock from which its turns are counted. Null without `every`, and in a draft or a template.
    running_since = models.IntegerField(null=True, blank=True, validators=within(0, MOST_IN_ALL))

    insight = models.IntegerField(default=0, validators=within(0, terms.MOST_INSIGHT))
    crossed = models.JSONField("crossed off", default=list, blank=True)
    successes = models.IntegerField(default=0, validators=within(0, terms.MOST_SUCCESSES))
    # The highest progress from which a roll has lost steps. What was found on the way there stays found.
    furthest = models.IntegerField("furthest step", default=0, validators=within(0, terms.MOST_SUCCESSES))

    class Meta:
        constraints = never_negative("project", "insight", "successes")

    @property
    def rules(self) -> Method:
        return METHODS[self.method]

    @property
    def mark_name(self) -> str:
        traits = {"rolls_dice": self.rules.rolls_dice, "endless": self.endless, "by_itself": bool(self.every)}
        return self.mark or fitting_mark(self.title, self.step_name, **traits)

    @property
    def wording(self) -> Mark:
        """The words that go with its mark, with its own verb if it has one."""
        mark = MARKS[self.mark_name]
        usual = "Work" if mark.verb == "Roll" and not self.rules.rolls_dice else mark.verb
        return mark._replace(verb=self.verb or usual)

    @property
    def is_ominous(self) -> bool:
        """Whether it is a faction's clock, whose progress is no achievement of the party's."""
        return self.mark_name == "faction"

    @property
    def is_secret(self) -> bool:
        """Whether some players, or all, may not know of it."""
        return self.draft or self.private

    @property
    def end(self) -> int:
        """The progress that completes it, which an endless one never reaches."""
        return terms.MOST_SUCCESSES + 1 if self.endless else self.goal

    def label(self, figure: Figure) -> str:
        if figure.attribute == "successes":
            return f"{plural(self.step_name)} gained"
        return super().label(figure)

    def as_shown(self, figure: Figure, value: Any) -> Any:
        if figure.attribute == "method":
            return METHODS[value].title
        return min(value, self.end) if figure.attribute == "successes" else value

    @property
    def last_step(self) -> int:
        """The last step that can hold a discovery."""
        return self.rules.most_goal if self.endless else self.goal

    def require_goal_in_range(self) -> None:
        if self.goal > self.rules.most_goal and not self.endless:
            longer = f"Steady work and a table of outcomes allow {terms.LONGEST_GOAL:,}."
            raise ValidationError({"goal": f"With this method the goal is at most {self.rules.most_goal}. {longer}"})

    @property
    def is_upkeep(self) -> bool:
        """It comes round by itself with no dice and no goal, as rent does, so its progress means nothing."""
        return bool(self.every) and self.endless and not self.rules.rolls_dice

    @property
    def uncounted(self) -> tuple[str, ...]:
        """The figures, its own and its researchers', that mean nothing here. An undo's preview leaves them out."""
        if not self.is_upkeep:
            return ()
        return ("successes", "attempts_used") if self.limit == "none" else ("successes",)

    @property
    def start(self) -> HeadStart:
        return HeadStart(self.head_start, self.first_crossed)

    def terms(self, skills: Sequence[str], secondary_skills: Sequence[str]) -> Terms:
        columns = {name: getattr(self, name) for name in TERM_NAMES if name not in (*SKILL_LISTS, "approaches")}
        return terms_for(**columns, skills=skills, secondary_skills=secondary_skills)


class Researcher(HasFigures):
    COUNTS = ("attempts_used", "extra_attempts", "help", "volunteered")
    STATES = UNLISTED = ("place_in_line", "agreed_cost", "agreed_fee")
    LABELS = {"help": "bonus from others' help"}

    project = models.ForeignKey(Project, models.CASCADE, related_name="researchers")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    attempts_used = models.IntegerField(default=0)
    extra_attempts = models.IntegerField(default=0)
    help = models.IntegerField(default=0)
    # Team rolls that their player has agreed to, and their order among the volunteers.
    volunteered = models.IntegerField("team rolls volunteered", default=0)
    place_in_line = models.IntegerField(default=0)
    # The price of each roll when they volunteered. If it rises, they must volunteer again.
    agreed_cost = models.IntegerField(default=0)
    agreed_fee = models.CharField(max_length=LONGEST_TITLE, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "character"], name="one_researcher"),
            *never_negative("researcher", "attempts_used", "extra_attempts", "help", "volunteered"),
        ]

    @property
    def rolls_offered(self) -> int:
        """The team rolls still on offer: none without a place in line.

        Withdrawing gives up that place, so undoing an earlier team roll cannot volunteer them again.
        """
        return self.volunteered if self.place_in_line else 0
