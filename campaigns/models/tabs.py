"""What has to be copied onto a character's real sheet."""

from typing import NamedTuple

from django.db import models

from campaigns.models.characters import Character
from campaigns.models.fields import within
from campaigns.models.figures import HasFigures
from campaigns.rules.sizes import LONGEST_TITLE

# Every amount up to this is exact as a float, as the API gives it.
MOST_HUNDREDTHS = 10**15


class Charge(NamedTuple):
    """A fee as it was paid, kept with the roll's entry."""

    unit: str
    hundredths: int
    counted: bool
    faces: list[int]


class TabLine(HasFigures):
    """What a character owes (negative) or has earned (positive) in one unit, such as gp."""

    COUNTS = ("hundredths",)

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    unit = models.CharField(max_length=LONGEST_TITLE)
    counted = models.BooleanField(default=False)
    hundredths = models.BigIntegerField("tab", default=0, validators=within(-MOST_HUNDREDTHS, MOST_HUNDREDTHS))
