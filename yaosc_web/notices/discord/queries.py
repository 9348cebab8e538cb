"""How a campaign's Discord webhook is doing, and what waits in its outbox."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Annotated, NotRequired, TypedDict

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from campaigns.models import AutoRolls
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import EntryInfo, entry_infos, visible
from campaigns.queries.options import Button
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url
from yaosc_web.notices.discord import rules
from yaosc_web.notices.discord.models import Post, Webhook
from yaosc_web.play.queries.dashboard import NeedInfo

POSTS_READ_AT_ONCE = 100
FAILURES_SHOWN = 5
LONGEST_HOLD = timedelta(minutes=10)


class DiscordInfo(TypedDict):
    connected: Annotated[bool, "Whether an address has been given."]
    topics: list[str]
    stopped: NotRequired[Annotated[bool, "Discord no longer knows the address."]]
    testing: NotRequired[Annotated[bool, "A test message is waiting to be sent."]]
    last_posted: NotRequired[datetime | None]
    failure: NotRequired[Annotated[str, "Why the last try failed."]]
    next_try: NotRequired[Annotated[datetime | None, "After a failure."]]
    unsent: NotRequired[Annotated[list[str], "The latest news that was given up on."]]
    why_unsent: NotRequired[Annotated[str, "Why the last of it was."]]
    has_unsent: NotRequired[PageOnly[bool]]
    topic_names: NotRequired[PageOnly[list[str]]]


def webhook_of(viewer: Viewer) -> Webhook | None:
    """The campaign's webhook, or None, which costs no query. The row holds the address, so never show it."""
    return next(iter(viewer.rows.all(Webhook)), None) if viewer.campaign.has_webhook else None


def news_in(viewer: Viewer, webhook: Webhook, posts: Sequence[Post]) -> dict[int, EntryInfo]:
    """By post, the entries that are wanted, that still stand, and that every player may see at this moment."""
    everyone, post_of = viewer.as_everyone(), {post.entry_id: post.pk for post in posts if post.entry_id}
    entries = visible(everyone).filter(pk__in=post_of, voided_by=None).order_by("pk")
    return {
        post_of[info["id"]]: info
        for info in entry_infos(everyone, list(entries))
        if rules.is_wanted(
            webhook.topics, is_roll=KINDS[info["kind"]].is_roll and not info["by_itself"], news=info["news"]
        )
    }


def site_url(path: str) -> str:
    """Blank unless the site has an address that other people can use."""
    origin = settings.PUBLIC_URL or settings.LAN_URL
    return origin and origin + path


def chat_needs(viewer: Viewer) -> Iterator[NeedInfo]:
    webhook = webhook_of(viewer)
    if webhook is None:
        return
    unsent = webhook.posts.filter(failed=True).order_by("pk").last()
    if text := webhook.failure or (unsent and (unsent.failure or "Some news did not reach Discord")):
        look: Button = {"label": "Look into it", "url": campaign_url(viewer, "settings") + "#discord", "leaves": True}
        yield {"kind": "discord", "text": text.removesuffix("."), "action": look}


def chat_info(viewer: Viewer) -> DiscordInfo:
    viewer.require_gm()
    # Read afresh, since a post that goes well does not raise the campaign's version.
    webhook = Webhook.objects.filter(campaign_id=viewer.campaign.pk).first()
    if webhook is None:
        return {"connected": False, "topics": list(rules.USUAL_TOPICS)}
    failed = list(webhook.posts.filter(failed=True).order_by("-pk")[:POSTS_READ_AT_ONCE])
    unsent = list(news_in(viewer, webhook, failed).values()) if failed else []
    waiting = webhook.posts.filter(failed=False)
    return {
        "connected": True,
        "topics": webhook.topics,
        "stopped": webhook.stopped,
        "failure": webhook.failure,
        "last_posted": webhook.last_posted,
        "topic_names": [rules.TOPICS[topic] for topic in webhook.topics],
        "testing": waiting.filter(entry=None).exists(),
        "next_try": max(webhook.retry_at, webhook.limited_until) if webhook.failure and waiting.exists() else None,
        "why_unsent": failed[0].failure if failed else "",
        "has_unsent": bool(failed),
        "unsent": [info["summary"] for info in unsent[-FAILURES_SHOWN:]],
    }


def callable_at(now: datetime) -> QuerySet[Webhook]:
    """For the server: the webhooks that nobody is calling, and that may be called."""
    return Webhook.objects.filter(retry_at__lte=now, limited_until__lte=now, claimed_until__lte=now, stopped=False)


def sendable() -> QuerySet[Post]:
    """The posts that may be sent now.

    A campaign's are held while it has ticks or automatic rolls due, for one digest.
    """
    now = timezone.now()
    busy = Q(webhook__campaign__next_tick__lte=now) | Q(webhook__campaign__in=AutoRolls.objects.values("campaign"))
    return Post.objects.filter(failed=False).exclude(busy, created__gt=now - LONGEST_HOLD)


def webhooks_due() -> list[int]:
    """The ids of the webhooks that may be called and have something to send, the longest waiting first."""
    due = callable_at(timezone.now()).filter(pk__in=sendable().values("webhook_id"))
    return list(due.order_by("claimed_until").values_list("pk", flat=True))
