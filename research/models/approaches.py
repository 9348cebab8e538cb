"""The approaches of a table, and their checks."""

from django.db import models

from campaigns.models import Skill
from campaigns.models.fields import never_negative, within
from campaigns.models.figures import HasFigures
from campaigns.rules.sizes import LONGEST_TITLE
from research.models.project import Project
from research.rules.approaches import LONGEST_NAME, MOST_APPROACHES, MOST_RANGE
from research.rules.terms import RANGES


class Approach(HasFigures):
    """One way of rolling on a table. The row stays when the GM removes it, since the log refers to it."""

    COUNTS = ("gained",)
    LABELS = {"gained": "steps gained by this approach"}

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    # Its place in the project's list, counted from 1. Null once it has been removed.
    place = models.IntegerField(null=True, blank=True, validators=within(1, MOST_APPROACHES))
    name = models.CharField(max_length=LONGEST_NAME)
    bonus = models.IntegerField(default=0, validators=within(*RANGES["bonus"]))
    fee = models.CharField(max_length=LONGEST_TITLE, blank=True)
    most = models.IntegerField(null=True, blank=True, validators=within(*MOST_RANGE))
    gained = models.IntegerField("steps gained by an approach", default=0)

    class Meta:
        constraints = never_negative("approach", "gained")


class ApproachCheck(models.Model):
    """A skill that an approach may be rolled with. Without a `dc`, the project's applies."""

    CALLED = ("approach's check", "approaches' checks")

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    approach = models.ForeignKey(Approach, models.CASCADE, related_name="+")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")
    dc = models.IntegerField(null=True, blank=True, validators=within(*RANGES["dc"]))
