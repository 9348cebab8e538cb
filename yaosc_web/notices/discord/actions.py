"""Connecting a campaign to a Discord channel. Nothing here calls Discord: that is left to the outbox."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils import timezone

from campaigns.actions.table import Table
from campaigns.rules.refusals import Refused
from yaosc_web.notices.discord.models import Post, Webhook
from yaosc_web.notices.discord.queries import webhook_of
from yaosc_web.notices.discord.rules import TOPICS, USUAL_TOPICS, Address, read_address

NOT_AN_ADDRESS = (
    "Paste a Discord webhook's whole address, as “Copy Webhook URL” gives it. It begins https://discord.com/api/, "
    "and is not a link to a channel or an invitation."
)


def update_webhook(table: Table, *, address: str = "", topics: Collection[str] | None = None) -> None:
    """What is not given stays as it is."""
    table.viewer.require_gm()
    webhook = webhook_of(table.viewer) or Webhook(campaign=table.campaign, topics=list(USUAL_TOPICS))
    if address or webhook.pk is None:
        read = read_address(address)
        if read is None:
            raise ValidationError({"address": NOT_AN_ADDRESS})
        _point_at(webhook, read)
    if topics is not None:
        if set(topics) - set(TOPICS):
            raise ValidationError({"topics": f"Choose from {', '.join(TOPICS)}."})
        webhook.topics = [topic for topic in TOPICS if topic in topics]
    table.save(webhook, ["path", "thread", "topics", "stopped", "failure", "failed_tries", "retry_at", "last_posted"])
    table.campaign.has_webhook = True
    table.save(table.campaign, ["has_webhook"])


def _point_at(webhook: Webhook, address: Address) -> None:
    if address != (webhook.path, webhook.thread):
        webhook.path, webhook.thread = address
        webhook.stopped, webhook.failure, webhook.last_posted = False, "", None
        webhook.failed_tries, webhook.retry_at = 0, timezone.now()
    elif webhook.stopped:
        raise ValidationError({"address": "That is the webhook that Discord no longer knows. Make a new one."})


def remove_webhook(table: Table) -> None:
    """Whatever was waiting goes with it."""
    table.viewer.require_gm()
    if webhook := webhook_of(table.viewer):
        table.delete(webhook)
    table.campaign.has_webhook = False
    table.save(table.campaign, ["has_webhook"])


def _hurried(table: Table) -> Webhook:
    """The webhook, with our own pause after a failure cut short. One that Discord asked for still holds."""
    table.viewer.require_gm()
    webhook = webhook_of(table.viewer)
    if webhook is None or webhook.stopped:
        raise Refused("no_webhook", "Paste the address of a working webhook first.")
    webhook.retry_at = timezone.now()
    table.save(webhook, ["retry_at"])
    return webhook


def send_test(table: Table) -> None:
    Post.objects.get_or_create(webhook=_hurried(table), entry=None, failed=False)


def send_again(table: Table) -> None:
    _hurried(table).posts.filter(failed=True).update(failed=False, failure="", most_lines=None)


def forget_unsent(table: Table) -> None:
    table.viewer.require_gm()
    if webhook := webhook_of(table.viewer):
        webhook.posts.filter(failed=True).delete()
        if not webhook.stopped and not webhook.posts.exists():
            webhook.failure = ""
            table.save(webhook, ["failure"])
