"""What discoveries and the rows of a table give, and who has had it."""

from django.db import models
from django.db.models import Q

from campaigns.models import Character, Skill, Text
from campaigns.models.fields import as_validation_error, within
from campaigns.models.figures import HasFigures
from campaigns.rules.amounts import read_tab
from campaigns.rules.dice_sums import read_sum
from campaigns.rules.former_amounts import former_reading
from campaigns.rules.sizes import LONGEST_TITLE
from research.models.project import Project
from research.models.story import Discovery
from research.rules.rows import MOST_ROWS


# Both take what 1.1.0 did, so that its files open.
def validate_points(text: str) -> None:
    with as_validation_error():
        if not former_reading("points", text):
            read_sum(text)


def validate_tab(text: str) -> None:
    with as_validation_error():
        if not former_reading("tab", text):
            read_tab(text)


class Reward(models.Model):
    """An `amount` of a skill, something on the `tab`, or a text."""

    CALLED = ("reward", "rewards")

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    discovery = models.ForeignKey(Discovery, models.CASCADE, null=True, blank=True, related_name="+")
    # Counted from 1.
    row = models.IntegerField(null=True, blank=True, validators=within(1, MOST_ROWS))
    skill = models.ForeignKey(Skill, models.CASCADE, null=True, blank=True, related_name="+")
    amount = models.CharField(max_length=LONGEST_TITLE, blank=True, validators=[validate_points])
    tab = models.CharField(max_length=LONGEST_TITLE, blank=True, validators=[validate_tab])
    text = models.ForeignKey(Text, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(discovery=None, row__isnull=False) | Q(discovery__isnull=False, row=None),
                name="reward_has_discovery_or_row",
            ),
            models.CheckConstraint(
                condition=(Q(skill__isnull=False, tab="", text=None) & ~Q(amount=""))
                | (Q(skill=None, amount="", text=None) & ~Q(tab=""))
                | Q(skill=None, amount="", tab="", text__isnull=False),
                name="reward_gives_one_thing",
            ),
        ]


class Share(HasFigures):
    """Whether a character has had what a discovery gives. It outlives the discovery, since the log names it."""

    STATES = ("given",)
    LABELS = {"given": "has had a discovery's reward"}

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    discovery = models.ForeignKey(Discovery, models.SET_NULL, null=True, blank=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    given = models.BooleanField("has had the reward", default=False)
