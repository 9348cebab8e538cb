"""The devices that asked for notifications, and the outbox of what each may have to be told."""

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from campaigns.models import Member
from yaosc_web.notices.push.rules import LONGEST_ENDPOINT


class PushKey(models.Model):
    """The site's VAPID key, in a single row. Every device's subscription is bound to it."""

    pem = models.TextField()


class Device(models.Model):
    """A browser that gets notifications. It is deleted with its session, and no info ever holds its address or keys."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    endpoint = models.CharField(max_length=LONGEST_ENDPOINT, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)


class Subscription(models.Model):
    """How far one device has got in one campaign's news. It stores no text: that is worded when it is sent."""

    EXPORTED = False

    device = models.ForeignKey(Device, models.CASCADE, related_name="subscriptions", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    # Actions that have not been looked into yet.
    waiting = models.IntegerField(default=0)
    # What is no news: the log up to this entry, the later entries of the member's own making, and these keys.
    last_entry = models.BigIntegerField(default=0)
    own_entries = models.JSONField(default=list)
    known = models.JSONField(default=list)
    # The end of a sending server's claim, or of the back-off after a failure.
    not_before = models.DateTimeField(default=timezone.now)
    failed_tries = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["device", "member"], name="one_subscription")]
        indexes = [models.Index(fields=["not_before"], condition=models.Q(waiting__gt=0), name="push_waiting")]
