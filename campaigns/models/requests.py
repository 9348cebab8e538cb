"""What a player asks the GM."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.models.characters import Character
from campaigns.models.figures import HasFigures
from campaigns.rules.sizes import LONGEST_NOTE


class Request(HasFigures):
    """A question for the GM. It belongs to its author, even after the character is handed to someone else."""

    STATES = ("asked", "answer", "project_id")
    LABELS = {"asked": "has asked the GM", "answer": "the GM's answer", "project_id": "project given in the answer"}

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # None after an import, and once the account is deleted. Then only GMs see it.
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    author_name = models.CharField(max_length=150, blank=True)
    text = models.CharField(max_length=LONGEST_NOTE)
    created = models.DateTimeField(default=timezone.now)
    # False once the asking has been voided.
    asked = models.BooleanField(default=False)
    answer = models.CharField(max_length=LONGEST_NOTE, blank=True)
    project = models.ForeignKey(
        "research.Project", models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="the answer's link"
    )
