"""What a character keeps at, and the automatic rolls that are still to be made."""

from typing import Annotated, NamedTuple

from django.db import models
from msgspec import Meta

from campaigns.models.campaign import Campaign
from campaigns.models.characters import Character, Skill
from campaigns.models.fields import never_negative, within
from campaigns.models.figures import Figure, HasFigures
from campaigns.models.library import Lesson, Text
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE

# The cost and fee of a roll. A reading plan has one for each score on its way, and other work one under "".
Prices = dict[str, tuple[int, str]]
# For one character, each time that they are given time.
MOST_ROLLS = 100
RollsLeft = Annotated[int, Meta(ge=0, le=MOST_ROLLS)]


class Target(NamedTuple):
    """A text and a skill, an offer of lessons, a project, or a skill and the score wanted."""

    text_id: int | None = None
    skill_id: int | None = None
    lesson_id: int | None = None
    project_id: int | None = None
    wanted: int | None = None


class Work(HasFigures):
    """The row stays when the work ends, since the log refers to it."""

    COUNTS = ("set_aside",)
    STATES = (*Target._fields, "auto", "agreed")
    JSON_TYPES = {"agreed": Prices}

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    text = models.ForeignKey(Text, models.SET_NULL, null=True, blank=True, related_name="+")
    skill = models.ForeignKey(Skill, models.SET_NULL, null=True, blank=True, related_name="+")
    lesson = models.ForeignKey(Lesson, models.SET_NULL, null=True, blank=True, related_name="+")
    project = models.ForeignKey("research.Project", models.SET_NULL, null=True, blank=True, related_name="+")
    wanted = models.IntegerField("score wanted", null=True, blank=True, validators=within(LOWEST_SCORE, HIGHEST_SCORE))
    auto = models.BooleanField("rolls by itself", default=False)
    agreed = models.JSONField("price agreed", default=dict, blank=True)
    set_aside = models.IntegerField("time set aside", default=0)

    class Meta:
        constraints = never_negative("work", "set_aside")

    @property
    def target(self) -> Target:
        return Target(self.text_id, self.skill_id, self.lesson_id, self.project_id, self.wanted)

    @property
    def is_set(self) -> bool:
        """Undo can bring back the other figures of work whose text or project has since been deleted."""
        return bool(self.text_id or self.lesson_id or self.project_id) or self.wanted is not None

    def covers(self, roll: Target) -> bool:
        """Whether this is a roll at the work. Any study of its skill is one at a reading plan."""
        return roll == self.target or (self.wanted is not None and roll.skill_id == self.skill_id)

    def out_of_range(self, figure: Figure) -> Refused:
        return self.character.out_of_range(Figure(Character, "downtime"))


class AutoRolls(models.Model):
    """It is saved with each batch of rolls, and deleted with the last, so a crash loses and repeats none."""

    NOT_EXPORTED = ("passes",)
    JSON_TYPES = {"turns": list[tuple[int, RollsLeft, int]]}

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    # Whose turn is next, in order: a character's id, their rolls left, and the id of the entry that gave them time.
    turns = models.JSONField(default=list)
    # Turns in a row on which nobody could roll.
    passes = models.IntegerField(default=0)
