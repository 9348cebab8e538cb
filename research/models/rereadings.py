"""Amounts that were stored under an earlier reader, and are read differently now."""

from typing import get_args

from django.db import models

from campaigns.models import Campaign
from campaigns.rules.former_amounts import Use
from campaigns.rules.sizes import LONGEST_TITLE


class Rereading(models.Model):
    """One such spelling. It is under Needs you while anything uses it, until a GM agrees to the new reading."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    use = models.CharField(max_length=10, choices=[(name, name) for name in get_args(Use)])
    written = models.CharField(max_length=LONGEST_TITLE)
