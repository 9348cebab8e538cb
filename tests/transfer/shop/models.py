from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models import Character, Entry, Skill, Text
from campaigns.models.fields import Link, within
from campaigns.models.figures import HasFigures
from research.models import Discovery


def only_words(value):
    if not all(isinstance(each, str) for each in value):
        raise ValidationError("List only words.")


class Purse(HasFigures):
    COUNTS = ("coins",)
    STATES = ("text_id",)
    NOT_EXPORTED = ("pin",)

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    coins = models.IntegerField(default=0, validators=within(0, 100))
    text = models.ForeignKey(Text, models.SET_NULL, null=True, blank=True, related_name="+")
    lender = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    opened_by = models.ForeignKey(Entry, models.DO_NOTHING, null=True, blank=True, related_name="+")
    labels = models.JSONField(default=list, blank=True, validators=[only_words])
    pin = models.CharField(max_length=10, blank=True)


class PurseWish(Link):
    TARGET = "text_id"

    purse = models.ForeignKey(Purse, models.CASCADE, related_name="+")
    text = models.ForeignKey(Text, models.CASCADE, related_name="+")


class Voucher(models.Model):
    discovery = models.ForeignKey(Discovery, models.CASCADE, related_name="+")
    skill = models.ForeignKey(Skill, models.CASCADE, null=True, blank=True, related_name="+")
    text = models.ForeignKey(Text, models.CASCADE, null=True, blank=True, related_name="+")
