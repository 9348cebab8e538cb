"""How much of the log a member has passed on to the table."""

from django.db import models
from django.utils import timezone

from campaigns.models.campaign import Member


class Telling(models.Model):
    """A member marked a recap as told. Each row sums up all their earlier ones, so deleting the last takes it back."""

    EXPORTED = False

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    # Each audience has its own series of recaps.
    audience = models.CharField(max_length=10)
    # Only the last few are kept, so the oldest that is left may not be the first.
    is_first = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)
    # The log has been told up to this entry, but for the ids in `withheld`, which were secret at the time.
    # One of those that was undone by then had been told, and it is its undoing that is withheld.
    through = models.BigIntegerField(default=0)
    withheld = models.JSONField(default=list)
    # The ids of the discoveries that have been told. One that is undone and found again is not told twice.
    discoveries = models.JSONField(default=list)
    # The ids of rolls that have been told, and were given their player's line only afterwards.
    late_lines = models.JSONField(default=list)
