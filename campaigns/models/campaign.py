"""A campaign and the people in it."""

import secrets
from typing import Annotated, Any

import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.models.fields import LARGEST_COUNT, as_validation_error, never_negative, within
from campaigns.models.figures import HasFigures
from campaigns.rules.calendar import read_calendar
from campaigns.rules.sizes import LONGEST_NAME
from campaigns.rules.time import MOST_AT_ONCE


class Role(models.TextChoices):
    PLAYER = "player", "Player"
    GM = "gm", "GM"


class SheetControl(models.TextChoices):
    OPEN = "open", "Players keep their own sheets"
    GM = "gm", "The GM approves characters and keeps their numbers"


class StoredCalendar(msgspec.Struct, forbid_unknown_fields=True):
    """The API's fields, and the `reading` of the clock at which it was that `date`."""

    date: str
    months: list[dict[str, Any]] | None
    era: str
    days: int
    reading: Annotated[int, msgspec.Meta(ge=0, le=LARGEST_COUNT)]


def validate_calendar(stored: object) -> None:
    with as_validation_error():
        fields = msgspec.structs.asdict(msgspec.convert(stored, StoredCalendar))
        read_calendar(fields, fields["reading"])


class Campaign(HasFigures):
    COUNTS = ("today",)
    NOT_EXPORTED = ("version", "has_webhook", "has_subscribers", "size", "measured_version")
    JSON_TYPES = {"calendar": Annotated[dict[str, Any], msgspec.Meta(min_length=1)]}

    name = models.CharField(max_length=LONGEST_NAME)
    time_unit = models.CharField(max_length=30, default="days")
    study_cost = models.IntegerField(default=30, validators=within(0, MOST_AT_ONCE))
    beginner_die = models.IntegerField(default=4, validators=within(0, 100))
    downtime_cap = models.IntegerField(null=True, blank=True, validators=within(0, 1_000_000))
    # For each player's first character, so that a newcomer need not wait for the GM before their first roll.
    starting_downtime = models.IntegerField(default=0, validators=within(0, MOST_AT_ONCE))
    sheet_control = models.CharField(max_length=10, choices=SheetControl, default=SheetControl.OPEN.value)
    rolls_open = models.BooleanField(default=True)
    physical_dice = models.BooleanField(default=False)
    today = models.IntegerField("the clock", default=0)
    calendar = models.JSONField(null=True, blank=True, validators=[validate_calendar])
    # Every action raises this. Doing so is the campaign's lock, and open pages follow it.
    version = models.BigIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)
    # These are this server's own state, kept here so that a page or a roll learns them without a query.
    next_tick = models.DateTimeField(null=True, blank=True)
    has_webhook = models.BooleanField(default=False)
    has_subscribers = models.BooleanField(default=False)
    size = models.BigIntegerField(default=0, help_text="Roughly the bytes that it takes up.")
    measured_version = models.BigIntegerField(default=-1, help_text="Its version when its size was last measured.")

    class Meta:
        constraints = never_negative("campaign", "today")
        indexes = [models.Index(fields=["next_tick"], condition=models.Q(next_tick__isnull=False), name="ticks_due")]


class Member(models.Model):
    EXPORTED = False

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    # Their display name. It is unique in the campaign, which actions check while they hold its lock.
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER.value)
    is_owner = models.BooleanField(default=False)
    # The news has been read up to this entry, and the reports in `dismissed` each up to a later one.
    seen = models.BigIntegerField(default=0)
    dismissed = models.JSONField(default=dict, blank=True)
    # The keys of the discoveries, roadblocks and finishes that have been played to them, oldest first.
    played = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="member_joins_once"),
            models.UniqueConstraint(fields=["campaign"], condition=models.Q(is_owner=True), name="one_owner"),
            models.CheckConstraint(condition=models.Q(is_owner=False) | models.Q(role="gm"), name="owner_is_gm"),
        ]


def new_code() -> str:
    return secrets.token_urlsafe(16)


class Invite(models.Model):
    EXPORTED = False

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    code = models.CharField(max_length=40, unique=True, default=new_code)
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER.value)
    expires = models.DateTimeField()
    max_uses = models.IntegerField(null=True, blank=True, validators=within(1, 1000))
    uses = models.IntegerField(default=0)
    revoked = models.BooleanField(default=False)

    @property
    def usable(self) -> bool:
        used_up = self.max_uses is not None and self.uses >= self.max_uses
        return not self.revoked and not used_up and timezone.now() < self.expires
