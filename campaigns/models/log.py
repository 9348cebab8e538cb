"""The campaign's log, and the receipts that make a repeated request harmless."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import models
from django.utils import timezone

from campaigns.models.campaign import Campaign
from campaigns.models.characters import Character, Skill
from campaigns.models.library import Text
from campaigns.models.requests import Request
from campaigns.models.tabs import Charge
from campaigns.rules.sizes import LONGEST_NOTE

# Characters' ids, by their role.
Cast = dict[str, list[int]]

OPTIONAL: dict[str, Any] = {"null": True, "blank": True, "db_index": False}


def where_set(link: str, *then: str) -> models.Index:
    """A partial index of the entries that have this link.

    Every read filters by campaign, so `then` includes the campaign wherever the planner must choose this index.
    """
    return models.Index(fields=[link, *then], condition=models.Q(**{f"{link}__isnull": False}), name=f"entry_by_{link}")


def player_named_in(data: dict[str, Any]) -> int | None:
    """The id of the account whose username an entry's data holds as `player`, if there is one."""
    if not data.get("player"):
        return None
    return get_user_model().objects.filter(username=data["player"]).values_list("pk", flat=True).first()


class Entry(models.Model):
    """One thing that happened, stored as data. It is put into words when it is shown, for each viewer."""

    NOT_EXPORTED = ("gain",)
    JSON_TYPES = {"charges": list[Charge], "dice": list[tuple[int, int]], "changes": list[tuple[str, Any, Any, Any]]}

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    kind = models.CharField(max_length=20)
    created = models.DateTimeField(default=timezone.now)
    today = models.IntegerField(default=0)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, related_name="+", **OPTIONAL)
    actor_name = models.CharField(max_length=150, blank=True)
    # The account that its data names as `player`, so that the name can be taken out when the account is deleted.
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, related_name="+", **OPTIONAL)

    # Links to what it is about, which decide who sees it. Two of them point up into `research`, since real foreign keys
    # are worth more than a generic pointer.
    character = models.ForeignKey(Character, models.CASCADE, related_name="+", **OPTIONAL)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+", **OPTIONAL)
    text = models.ForeignKey(Text, models.CASCADE, related_name="+", **OPTIONAL)
    request = models.ForeignKey(Request, models.CASCADE, related_name="+", **OPTIONAL)
    project = models.ForeignKey("research.Project", models.CASCADE, related_name="+", **OPTIONAL)
    roadblock = models.ForeignKey("research.Roadblock", models.CASCADE, related_name="+", **OPTIONAL)
    gm_only = models.BooleanField(default=False)

    # The fields of its kind's class. They hold no ids.
    data = models.JSONField(default=dict, blank=True)
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
    dice = models.JSONField(default=list, blank=True)
    entered = models.BooleanField(default=False)
    # The server rolled it for a character's standing work.
    auto = models.BooleanField(default=False)
    charges = models.JSONField(default=list, blank=True)
    changes = models.JSONField(default=list, blank=True)
    # What it added to the character's score in `skill`, where the database can sum it for the journal.
    gain = models.IntegerField(default=0)
    # DO_NOTHING, here and wherever an entry is named, lets a whole campaign's log be deleted in one statement.
    voided_by = models.ForeignKey("self", models.DO_NOTHING, related_name="voids", **OPTIONAL)
    # The entry that caused this one. Undoing that entry undoes this one too.
    cause = models.ForeignKey("self", models.DO_NOTHING, related_name="+", **OPTIONAL)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "id"], name="entry_by_campaign"),
            models.Index(fields=["campaign", "kind", "id"], name="entry_by_kind"),
            where_set("character", "campaign", "kind", "id"),
            where_set("project", "campaign", "id"),
            where_set("text", "campaign", "id"),
            where_set("roadblock"),
            where_set("request"),
            where_set("voided_by", "campaign"),
            where_set("actor"),
            where_set("player"),
            where_set("skill"),
            where_set("cause", "campaign"),
        ]

    @cached_property
    def cast(self) -> Cast:
        """Everyone who took part. For many entries at once, see `queries.log.with_casts`."""
        cast: Cast = {}
        for role, character_id in self.parts.order_by("pk").values_list("role", "character"):
            cast.setdefault(role, []).append(character_id)
        return cast

    @property
    def everyone(self) -> list[int]:
        return [character_id for characters in self.cast.values() for character_id in characters]


class Part(models.Model):
    """A character's part in an entry. Those with the same role are in the order of these ids."""

    entry = models.ForeignKey(Entry, models.DO_NOTHING, related_name="parts")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+", db_index=False)
    role = models.CharField(max_length=20, default="subject")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "entry"], name="one_part_per_entry")]


class Receipt(models.Model):
    """The stored reply to a request that had an idempotency key."""

    EXPORTED = False
    LONGEST_KEY = 255

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=LONGEST_KEY + 10)
    campaign = models.ForeignKey(Campaign, models.SET_NULL, null=True, blank=True, related_name="+")
    # JSON, kept as text so that a repeat has the same order of keys on every database.
    reply = models.TextField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_receipt_per_key")]
