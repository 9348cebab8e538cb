"""What is written along a project's way: discoveries, roadblocks and the table's notes."""

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils import timezone

from campaigns.models import Character
from campaigns.models.fields import prose, within
from campaigns.models.figures import Figure, HasFigures
from campaigns.models.pictures import HasPicture
from campaigns.rules.sizes import LONGEST_TITLE
from research.models.project import Project
from research.rules.rows import LONGEST_ROW_TEXT
from research.rules.terms import LONGEST_GOAL

LONGEST_TABLE_NOTE = 5000


class Discovery(HasPicture):
    CALLED = ("discovery", "discoveries")

    project = models.ForeignKey(Project, models.CASCADE, related_name="discoveries")
    at = models.IntegerField(validators=within(1, LONGEST_GOAL))
    title = models.CharField(max_length=LONGEST_TITLE)
    body = prose()

    @property
    def url_ids(self) -> tuple[int, ...]:
        return self.project_id, self.pk


class Roadblock(HasFigures):
    STATES = ("cleared",)
    LABELS = {"cleared": "roadblock cleared"}
    CALLED = ("roadblock", "roadblocks")

    project = models.ForeignKey(Project, models.CASCADE, related_name="roadblocks")
    at = models.IntegerField(validators=within(0, LONGEST_GOAL - 1))
    title = models.CharField(max_length=LONGEST_TITLE)
    body = prose()
    announced = models.BooleanField(default=False)
    cleared = models.BooleanField(default=False)


class Note(models.Model):
    CALLED = ("note", "notes")

    project = models.ForeignKey(Project, models.CASCADE, related_name="notes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    author_name = models.CharField(max_length=150, blank=True)
    body = models.TextField(max_length=LONGEST_TABLE_NOTE, validators=[MaxLengthValidator(LONGEST_TABLE_NOTE)])
    created = models.DateTimeField(default=timezone.now)


class Reminder(HasFigures):
    """Something that happened on a project, and stays under Needs you until a GM has dealt with it."""

    STATES = ("raised", "dealt_with")
    # Each kind, with what it is about.
    KINDS = {
        "complete": "its finish",
        "outcome": "an outcome",
        "complication": "a complication",
        "size": "its shortened goal",
    }

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=[(name, name) for name in KINDS])
    # Whose attempt or start it was, and what the row that they landed on said, or how their goal was cut.
    character = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")
    text = models.CharField(max_length=LONGEST_ROW_TEXT, blank=True)
    # False once the entry that raised it has been voided.
    raised = models.BooleanField("needs the GM", default=False)
    dealt_with = models.BooleanField(default=False)

    def label(self, figure: Figure) -> str:
        state = "is listed under “Needs you”" if figure.attribute == "raised" else "has been dealt with"
        return f"{self.KINDS[self.kind]} {state}"
