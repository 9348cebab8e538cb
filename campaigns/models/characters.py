"""Characters and their skills."""

from django.conf import settings
from django.db import models

from campaigns.models.campaign import Campaign
from campaigns.models.fields import never_negative, within
from campaigns.models.figures import Figure, HasFigures
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.rules.sizes import LONGEST_NAME, LONGEST_SKILL
from campaigns.rules.time import MOST_IN_ALL


class CharacterState(models.TextChoices):
    PENDING = "pending", "Waiting for approval"
    ACTIVE = "active", "Active"
    RETIRED = "retired", "Retired"


class Skill(models.Model):
    NOT_EXPORTED = ("key",)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="skills")
    name = models.CharField(max_length=LONGEST_SKILL)
    # Case folding can turn one letter into three.
    key = models.CharField(max_length=3 * LONGEST_SKILL)
    # How a player wrote it while it was still the GM's secret. Players are shown this, so a guess tells them nothing.
    players_name = models.CharField(max_length=LONGEST_SKILL, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="skill_spelled_once")]


class Character(HasFigures):
    COUNTS = ("downtime", "intelligence")
    STATES = ("away", "away_until")
    LABELS = {"intelligence": "Intelligence modifier"}

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)
    npc = models.BooleanField(default=False)
    # A secret NPC is hidden from players while nothing that they know of names it. `review_secret_npcs` sets `hidden`.
    secret = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=CharacterState, default=CharacterState.ACTIVE.value)
    intelligence = models.IntegerField(default=0, validators=within(LOWEST_SCORE, HIGHEST_SCORE))
    downtime = models.IntegerField(default=0)
    away = models.BooleanField(default=False)
    away_until = models.IntegerField("day of return", null=True, blank=True, validators=within(0, MOST_IN_ALL))

    class Meta:
        constraints = never_negative("character", "downtime")

    def out_of_range(self, figure: Figure) -> Refused:
        if figure.attribute != "downtime":
            return super().out_of_range(figure)
        detail = f"{self.name} has already spent some of this downtime."
        return Refused("no_downtime", detail)


class Score(HasFigures):
    """A character's score in one skill. The row lasts as long as the character, since the log may refer to it."""

    COUNTS = ("score", "ranks", "momentum")
    STATES = ("listed",)

    character = models.ForeignKey(Character, models.CASCADE, related_name="scores")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")
    score = models.IntegerField(default=0, validators=within(LOWEST_SCORE, HIGHEST_SCORE))
    ranks = models.IntegerField(default=0)
    momentum = models.IntegerField(default=0)
    # Someone wrote it on the sheet, so it shows even at 0.
    listed = models.BooleanField("on the sheet", default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["character", "skill"], name="one_score_per_skill"),
            models.CheckConstraint(
                condition=models.Q(score__range=(LOWEST_SCORE, HIGHEST_SCORE)), name="score_in_range"
            ),
            *never_negative("score", "ranks", "momentum"),
        ]

    @property
    def on_sheet(self) -> bool:
        return bool(self.listed or self.score or self.ranks or self.momentum)
