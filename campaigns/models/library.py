"""Texts, and offers of lessons."""

from django.db import models

from campaigns.models.campaign import Campaign
from campaigns.models.characters import Character, Skill
from campaigns.models.fields import Link, never_negative, prose, within
from campaigns.models.figures import HasFigures
from campaigns.models.pictures import HasPicture
from campaigns.rules.dice import LADDER
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.rules.sizes import LONGEST_TITLE, MOST_POINTS
from campaigns.rules.time import MOST_AT_ONCE

LADDER_CHOICES = [(sides, f"d{sides}") for sides in LADDER]


class Text(HasPicture):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="texts")
    title = models.CharField(max_length=LONGEST_TITLE)
    description = prose()
    gm_notes = prose()
    die = models.IntegerField(null=True, blank=True, choices=LADDER_CHOICES)
    points = models.IntegerField(null=True, blank=True, validators=within(1, MOST_POINTS))
    ceiling = models.IntegerField(null=True, blank=True, validators=within(LOWEST_SCORE, HIGHEST_SCORE))
    beginner = models.BooleanField(null=True, blank=True)
    cost = models.IntegerField(null=True, blank=True, validators=within(0, MOST_AT_ONCE))
    fee = models.CharField(max_length=LONGEST_TITLE, blank=True)
    hidden = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(die__isnull=True, points__isnull=False)
                | models.Q(die__isnull=False, points__isnull=True),
                name="text_has_die_or_points",
            )
        ]


class TextSkill(Link):
    TARGET = "skill_id"
    FEWEST_IMPORTED = 1

    text = models.ForeignKey(Text, models.CASCADE, related_name="+", db_index=False)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "skill"], name="text_lists_skill_once")]


class Holder(Link):
    """A character who has access to a text. A text with no holders is open to everyone."""

    TARGET = "character_id"
    IF_EMPTIED = ("hidden", "hidden")

    text = models.ForeignKey(Text, models.CASCADE, related_name="+", db_index=False)
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "character"], name="text_lists_holder_once")]


class Reading(HasFigures):
    """The points in one skill that a character has had from a text without a roll."""

    COUNTS = ("points",)
    LABELS = {"points": "points gained by reading"}

    character = models.ForeignKey(Character, models.CASCADE, related_name="readings")
    text = models.ForeignKey(Text, models.CASCADE, related_name="readings")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")
    points = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["character", "text", "skill"], name="one_reading"),
            *never_negative("reading", "points"),
        ]


class Lesson(HasFigures):
    """An offer to teach. With no `student` it is to anyone; with no `count` it has no end."""

    COUNTS = ("given",)
    CALLED = ("offer of lessons", "offers of lessons")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lessons")
    teacher = models.ForeignKey(Character, models.CASCADE, related_name="+")
    student = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")
    die = models.IntegerField(choices=LADDER_CHOICES)
    count = models.IntegerField(null=True, blank=True, default=1, validators=within(1, 10_000))
    cost = models.IntegerField(null=True, blank=True, validators=within(0, MOST_AT_ONCE))
    # The campaign's cost of study when the offer was last saved, if that has changed since.
    offered_at = models.IntegerField(null=True, blank=True, validators=within(0, MOST_AT_ONCE))
    fee = models.CharField(max_length=LONGEST_TITLE, blank=True)
    given = models.IntegerField("lessons given", default=0)
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=~models.Q(student=models.F("teacher")), name="nobody_teaches_themselves"),
            *never_negative("lesson", "given"),
        ]

    @property
    def left(self) -> int | None:
        return None if self.count is None else max(self.count - self.given, 0)
