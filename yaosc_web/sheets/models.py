"""What is remembered from one import of a character to the next."""

from django.db import models

from campaigns.models import Character, Skill
from campaigns.models.fields import within
from campaigns.models.figures import HasFigures
from campaigns.rules.sizes import LONGEST_NAME


class ImportedNumber(HasFigures):
    """The value that a character's file gave for one figure at the last import, as `first` plus `moved`.

    An import changes `moved` in the same entry as the sheet, so voiding that entry takes back both.
    """

    COUNTS = UNLISTED = ("moved",)

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    skill = models.ForeignKey(Skill, models.CASCADE, null=True, blank=True, related_name="+")
    figure = models.CharField(max_length=12, choices=[(name, name) for name in ("score", "ranks", "intelligence")])
    first = models.IntegerField(validators=within(-1_000_000, 1_000_000))
    moved = models.IntegerField(default=0, validators=within(-1_000_000, 1_000_000))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["character", "skill", "figure"], name="skill_imported_once"),
            models.UniqueConstraint(
                fields=["character", "figure"], condition=models.Q(skill=None), name="intelligence_imported_once"
            ),
        ]


class ImportAnswer(models.Model):
    """Whether this character's file was last said to include the points from here."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    included = models.BooleanField()


class ImportedName(models.Model):
    """A character's name in the last imported file, by which the next import finds them even if renamed here."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)
