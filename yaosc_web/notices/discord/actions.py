"""Connecting a campaign to a Discord channel. Nothing here calls Discord: that is left to the outbox."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils import timezone

from campaigns.actions.writer import Writer
from campaigns.rules.refusals import Refused
from yaosc_web.notices.discord.models import Post, Webhook
from yaosc_web.notices.discord.queries import webhook_of
from yaosc_web.notices.discord.rules import TOPICS, USUAL_TOPICS, Address, read_address

NOT_AN_ADDRESS = (
    "Paste a Discord webhook's whole address, as “Copy Webhook URL” gives it. It begins https://discord.com/api/, "
    "and is not a link to a channel or an invitation."
)


def update_webhook(writer: Writer, *, address: str = "", topics: Collection[str] | None = None) -> None:
    """Set the webhook's address, its topics, or both. What is not given stays as it is."""
    writer.viewer.require_gm()
    webhook = webhook_of(writer.viewer) or Webhook(campaign=writer.campaign, topics=list(USUAL_TOPICS))
    if address or webhook.pk is None:
        read = read_address(address)
        if read is None:
            raise ValidationError({"address": NOT_AN_ADDRESS})
        _point_at(webhook, read)
    if topics is not None:
        if set(topics) - set(TOPICS):
            raise ValidationError({"topics": f"Choose from {', '.join(TOPICS)}."})
        webhook.topics = [topic for topic in TOPICS if topic in topics]
    writer.save(webhook, ["path", "thread", "topics", "stopped", "failure", "failed_tries", "retry_at", "last_posted"])
    writer.campaign.has_webhook = True
    writer.save(writer.campaign, ["has_webhook"])


def _point_at(webhook: Webhook, address: Address) -> None:
    if address != (webhook.path, webhook.thread):
        webhook.path, webhook.thread = address
        webhook.stopped, webhook.failure, webhook.last_posted = False, "", None
        webhook.failed_tries, webhook.retry_at = 0, timezone.now()
    elif webhook.stopped:
        raise ValidationError({"address": "That is the webhook that Discord no longer knows. Make a new one."})


def remove_webhook(writer: Writer) -> None:
    """Delete the webhook, with any posts that were waiting."""
    writer.viewer.require_gm()
    if webhook := webhook_of(writer.viewer):
        writer.delete(webhook)
    writer.campaign.has_webhook = False
    writer.save(writer.campaign, ["has_webhook"])


def _retried_now(writer: Writer) -> Webhook:
    """Return the webhook, having ended our own back-off so that it is tried at once.

    Discord's rate limit still holds.
    """
    writer.viewer.require_gm()
    webhook = webhook_of(writer.viewer)
    if webhook is None or webhook.stopped:
        raise Refused("no_webhook", "Paste the address of a working webhook first.")
    webhook.retry_at = timezone.now()
    writer.save(webhook, ["retry_at"])
    return webhook


def send_test(writer: Writer) -> None:
    Post.objects.get_or_create(webhook=_retried_now(writer), entry=None, failed=False)


def send_again(writer: Writer) -> None:
    _retried_now(writer).posts.filter(failed=True).update(failed=False, failure="", most_lines=None)


def forget_unsent(writer: Writer) -> None:
    writer.viewer.require_gm()
    if webhook := webhook_of(writer.viewer):
        webhook.posts.filter(failed=True).delete()
        if not webhook.stopped and not webhook.posts.exists():
            webhook.failure = ""
            writer.save(webhook, ["failure"])
