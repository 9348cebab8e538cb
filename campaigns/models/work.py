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
from campaigns.rules.time import MOST_AT_ONCE, MOST_IN_ALL

# The cost and fee of a roll. A reading plan has one for each score on its way, and other work one under "".
Prices = dict[str, tuple[int, str]]
# One character's automatic rolls: as the work is chosen, in one run, and as a limit that their player may set.
MOST_ROLLS, MOST_IN_A_RUN, MOST_TIMES = 100, 1000, 10_000
RollsLeft = Annotated[int, Meta(ge=0, le=MOST_IN_A_RUN)]
Reading = Annotated[int, Meta(ge=0, le=MOST_IN_ALL)]
Amount = Annotated[int, Meta(ge=0, le=MOST_AT_ONCE)]


class Target(NamedTuple):
    """What a roll or work is aimed at: a text and a skill, an offer of lessons, a project, or a skill and a score."""

    text_id: int | None = None
    skill_id: int | None = None
    lesson_id: int | None = None
    project_id: int | None = None
    wanted: int | None = None


class Work(HasFigures):
    """A character's standing work. The row stays when the work ends, since the log refers to it."""

    COUNTS = ("set_aside", "rolls_counted")
    STATES = (*Target._fields, "approach_id", "auto", "agreed", "last_roll")
    UNLISTED = ("agreed", "rolls_counted", "last_roll")
    LABELS = {
        "text_id": "text kept at",
        "skill_id": "skill kept at",
        "lesson_id": "lessons kept at",
        "project_id": "project kept at",
        "auto": "“Roll for me”",
    }
    JSON_TYPES = {"agreed": Prices}

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    text = models.ForeignKey(Text, models.SET_NULL, null=True, blank=True, related_name="+")
    skill = models.ForeignKey(Skill, models.SET_NULL, null=True, blank=True, related_name="+")
    lesson = models.ForeignKey(Lesson, models.SET_NULL, null=True, blank=True, related_name="+")
    project = models.ForeignKey("research.Project", models.SET_NULL, null=True, blank=True, related_name="+")
    # It is no part of the target, so that changing it loses no time that is set aside.
    approach = models.ForeignKey("research.Approach", models.SET_NULL, null=True, blank=True, related_name="+")
    wanted = models.IntegerField("score wanted", null=True, blank=True, validators=within(LOWEST_SCORE, HIGHEST_SCORE))
    auto = models.BooleanField("rolls by itself", default=False)
    agreed = models.JSONField("price agreed", default=dict, blank=True)
    set_aside = models.IntegerField("time set aside", default=0)
    # A limit on automatic rolls. The count never restarts, so a roll can be undone after the limit has changed.
    rolls_counted = models.IntegerField("rolls counted toward a limit", default=0)
    last_roll = models.IntegerField("last automatic roll", null=True, blank=True)
    # It could roll, but will not until more time is given: its roll was undone, or it has made the most in one run.
    resting = models.BooleanField(default=False)

    class Meta:
        constraints = never_negative("work", "set_aside")

    @property
    def target(self) -> Target:
        return Target(self.text_id, self.skill_id, self.lesson_id, self.project_id, self.wanted)

    @property
    def times(self) -> int | None:
        """The automatic rolls that are left, if the player set a limit."""
        return None if self.last_roll is None else max(self.last_roll - self.rolls_counted, 0)

    @property
    def is_set(self) -> bool:
        """Whether there is any work.

        Undo may leave other fields set for work whose text or project has been deleted.
        """
        return bool(self.text_id or self.lesson_id or self.project_id) or self.wanted is not None

    def covers(self, roll: Target) -> bool:
        """Whether a roll counts as this work. For a reading plan, any study of its skill does."""
        return roll == self.target or (self.wanted is not None and roll.skill_id == self.skill_id)

    def out_of_range(self, figure: Figure) -> Refused:
        return self.character.out_of_range(Figure(Character, "downtime"))


class Turn(NamedTuple):
    """A character's place in a run. Of their balance, `to_come` arrives a unit at a time after the reading `since`."""

    character: int
    rolls_left: int
    since: int
    to_come: int


class AutoRolls(models.Model):
    """A run of automatic rolls that is under way.

    It is saved with each batch of rolls, and deleted with the last, so a crash loses and repeats none.
    """

    JSON_TYPES = {"turns": list[tuple[int, RollsLeft, Reading, Amount]]}

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    # The id of the entry that set it off, if one did. It is no foreign key, as that entry may be deleted meanwhile.
    cause = models.BigIntegerField(null=True, blank=True)
    # The reading of the clock that it has reached, and the last one whose routines have been run.
    day = models.IntegerField(default=0)
    routines_run = models.IntegerField(default=0)
    # Each is a `Turn`, in the order in which they are next offered a roll.
    turns = models.JSONField(default=list, blank=True)
