"""A campaign's Discord webhook, the outbox of what is still to be posted there, and who is who in Discord."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Entry


class Webhook(models.Model):
    EXPORTED = False

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    # The address without its host. Whoever has it can post to the channel, so no info ever holds it.
    path = models.CharField(max_length=300)
    thread = models.CharField(max_length=20, blank=True)
    topics = models.JSONField(default=list, blank=True)

    last_posted = models.DateTimeField(null=True, blank=True)
    # Why the last try failed, in our own words.
    failure = models.CharField(max_length=200, blank=True)
    # Discord no longer knows the address, which is never called again.
    stopped = models.BooleanField(default=False)
    failed_tries = models.IntegerField(default=0)

    # Nothing is sent before all three have passed: our back-off, Discord's rate limit, and a sending server's claim.
    retry_at = models.DateTimeField(default=timezone.now)
    limited_until = models.DateTimeField(default=timezone.now)
    claimed_until = models.DateTimeField(default=timezone.now)


class Post(models.Model):
    """An entry that may be worth posting, or with no entry a test. It is worded when sent, and deleted once it is."""

    EXPORTED = False

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts")
    entry = models.ForeignKey(Entry, models.DO_NOTHING, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    # It was given up on, and is kept to show the GM, with the reason.
    failed = models.BooleanField(default=False)
    failure = models.CharField(max_length=200, blank=True)
    # Set when Discord rejects the content of a message that held this post. The next message has at most this many
    # lines.
    most_lines = models.IntegerField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["webhook", "id"], condition=models.Q(failed=False), name="post_waiting")]


class DiscordUser(models.Model):
    """Who a user is in Discord, once they have typed their code there."""

    EXPORTED = False

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    discord_id = models.CharField(max_length=20, null=True, blank=True, unique=True)
    name = models.CharField(max_length=100, blank=True)
    # They have asked to be mentioned in the digest.
    mention = models.BooleanField(default=False)
    code = models.CharField(max_length=20, null=True, blank=True, unique=True)
    code_expires = models.DateTimeField(default=timezone.now)
