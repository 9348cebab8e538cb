"""How a campaign's Discord webhook is doing, and the words for what waits in its outbox."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated, NotRequired, TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.queries.kinds import KINDS
from campaigns.queries.log import EntryView, entry_views, visible
from campaigns.queries.options import Button
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url
from yaosc_web.notices.discord import rules
from yaosc_web.notices.discord.models import Post, Webhook
from yaosc_web.play.queries.dashboard import NeedView

POSTS_READ_AT_ONCE = 100
FAILURES_SHOWN = 5


class DiscordView(TypedDict):
    connected: Annotated[bool, "Whether an address has been given."]
    topics: list[str]
    stopped: NotRequired[Annotated[bool, "Discord no longer knows the address."]]
    testing: NotRequired[Annotated[bool, "A test message is waiting to be sent."]]
    last_posted: NotRequired[datetime | None]
    failure: NotRequired[Annotated[str, "Why the last try failed."]]
    next_try: NotRequired[Annotated[datetime | None, "After a failure."]]
    unsent: NotRequired[Annotated[list[str], "The latest news that was given up on."]]
    has_unsent: NotRequired[PageOnly[bool]]
    topic_names: NotRequired[PageOnly[list[str]]]


def webhook_of(viewer: Viewer) -> Webhook | None:
    """It costs a campaign without one no query. It holds the address, so it is not for showing."""
    return next(iter(viewer.rows.all(Webhook)), None) if viewer.campaign.has_webhook else None


def news_in(viewer: Viewer, webhook: Webhook, posts: Sequence[Post]) -> dict[int, EntryView]:
    """By post, the entries that are wanted, that still stand, and that every player may see at this moment."""
    everyone, post_of = viewer.as_everyone(), {post.entry_id: post.pk for post in posts if post.entry_id}
    entries = visible(everyone).filter(pk__in=post_of, voided_by=None).order_by("pk")
    return {
        post_of[view["id"]]: view
        for view in entry_views(everyone, list(entries))
        if rules.is_wanted(webhook.topics, is_roll=KINDS[view["kind"]].is_roll, news=view["news"])
    }


def lines_for(viewer: Viewer, webhook: Webhook, posts: Sequence[Post]) -> dict[int, str]:
    """By post and in their order, a line for each that is to be sent."""
    news, lines = news_in(viewer, webhook, posts), {}
    for post in posts:
        if post.entry_id is None:
            lines[post.pk] = rules.trial_line(viewer.campaign.name)
        elif view := news.get(post.pk):
            detail = view["summary"].removeprefix(f"{view['headline']}.").strip()
            lines[post.pk] = rules.line(view["headline"], detail, view["note"])
    return lines


def chat_needs(viewer: Viewer) -> Iterator[NeedView]:
    webhook = webhook_of(viewer)
    if webhook and (webhook.failure or webhook.posts.filter(failed=True).exists()):
        look: Button = {"label": "Look into it", "url": campaign_url(viewer, "settings") + "#discord", "leaves": True}
        text = webhook.failure.removesuffix(".") or "Some news did not reach Discord"
        yield {"kind": "discord", "text": text, "action": look}


def chat_view(viewer: Viewer) -> DiscordView:
    viewer.require_gm()
    webhook = webhook_of(viewer)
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
        "has_unsent": bool(failed),
        "unsent": [view["summary"] for view in unsent[-FAILURES_SHOWN:]],
    }


def callable_at(now: datetime) -> QuerySet[Webhook]:
    """For the server: the webhooks that nobody is calling, and that may be called."""
    return Webhook.objects.filter(retry_at__lte=now, limited_until__lte=now, claimed_until__lte=now, stopped=False)


def webhooks_due() -> list[int]:
    """For the server: those of them with something to send, the longest unserved first."""
    due = callable_at(timezone.now()).filter(pk__in=Post.objects.filter(failed=False).values("webhook_id"))
    return list(due.order_by("claimed_until").values_list("pk", flat=True))
