"""The next message in a webhook's outbox, worded at the moment that it is sent."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Q

from campaigns.entries.time import Advanced
from campaigns.queries.log import EntryInfo
from campaigns.queries.rows import Rows
from campaigns.queries.viewer import Viewer, campaign_url
from yaosc_web.notices.discord import rules
from yaosc_web.notices.discord.digest import digest, to_mention
from yaosc_web.notices.discord.models import Post, Webhook
from yaosc_web.notices.discord.queries import POSTS_READ_AT_ONCE, news_in, sendable, site_url

# More than a year of daily ticks.
ADVANCES_IN_A_DIGEST = 400


class Message(NamedTuple):
    content: str
    posts: list[Post]
    mentions: Sequence[str] = ()
    # For a digest: the other posts whose place it takes.
    summed_up: Q | None = None


def _page_of(viewer: Viewer, info: EntryInfo) -> str:
    if info["project"]:
        return campaign_url(viewer, "project", info["project"])
    return campaign_url(viewer, "text", info["text"]) if info["text"] else campaign_url(viewer)


def _line(viewer: Viewer, info: EntryInfo | None) -> str:
    if info is None:
        return rules.trial_line(viewer.campaign.name)
    return rules.message_line(info["headline"], info["detail"], info["note"], site_url(_page_of(viewer, info)))


def _digest(everyone: Viewer, webhook: Webhook) -> Message:
    """The digest of all the advances that are waiting, so that catching up makes one message."""
    waiting = sendable().filter(webhook=webhook, entry__kind=Advanced.name, entry__voided_by=None, most_lines=None)
    posts = list(waiting.select_related("entry").order_by("entry_id")[:ADVANCES_IN_A_DIGEST])
    advances, mentions = list(dict.fromkeys(post.entry for post in posts if post.entry)), to_mention(everyone)
    rolls = Q(entry__cause__in=[each.pk for each in advances], entry__auto=True)
    return Message(digest(everyone, advances, mentions), posts, mentions, rolls)


def next_message(webhook: Webhook) -> tuple[Message | None, list[int]]:
    """The next message to send, if any, and the ids of the posts that turned out not to be news."""
    everyone = Viewer(webhook.campaign, None, False, Rows(webhook.campaign_id))
    posts = list(sendable().filter(webhook=webhook).order_by("pk")[:POSTS_READ_AT_ONCE])
    news = news_in(everyone, webhook, posts)
    wanted = [post for post in posts if post.pk in news or post.entry_id is None]
    passed_over = [post.pk for post in posts if post not in wanted]
    if not wanted:
        return None, passed_over
    advances = {pk for pk, info in news.items() if info["kind"] == Advanced.name}
    ordinary = list(takewhile(lambda post: post.pk not in advances or post.most_lines, wanted))
    if not ordinary:
        return _digest(everyone, webhook), passed_over
    lines = [_line(everyone, news.get(post.pk)) for post in ordinary[: ordinary[0].most_lines]]
    count = rules.how_many_fit(lines)
    return Message("\n".join(lines[:count]), ordinary[:count]), passed_over
