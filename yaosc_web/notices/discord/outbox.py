"""The outbox: filled in an action's own transaction, and emptied outside any, so Discord can never hold up a roll."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.actions.transactions import snapshot, writing
from campaigns.actions.writer import Writer, lock
from campaigns.models import Campaign, Entry
from campaigns.queries.kinds import KINDS
from yaosc_web.notices.discord import client
from yaosc_web.notices.discord.messages import Message, next_message
from yaosc_web.notices.discord.models import Post, Webhook
from yaosc_web.notices.discord.queries import POSTS_READ_AT_ONCE, callable_at, sendable, webhook_of
from yaosc_web.notices.discord.rules import Address

# Far longer than a call can take. If a server dies in mid-call, another carries on after this.
CLAIM = timedelta(minutes=2)
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=5), timedelta(minutes=15)


def note_entry(writer: Writer, entry: Entry) -> None:
    """Add a new entry to the outbox.

    Whether it is news, and whether everyone may see it, is decided when it is sent.
    """
    if entry.gm_only or not KINDS[entry.kind].in_chat:
        return
    webhook = webhook_of(writer.viewer)
    if webhook and webhook.topics and not webhook.stopped:
        Post.objects.create(webhook=webhook, entry=entry)


def send_next(webhook_id: int) -> bool:
    """Send the oldest waiting posts as one message. Returns whether there may be more to send at once.

    Only the server that holds the webhook's claim sends, which keeps the order and sends nothing twice.
    """
    claim = timezone.now() + CLAIM
    with writing():
        if not callable_at(timezone.now()).filter(pk=webhook_id).update(claimed_until=claim):
            return False
    with snapshot():
        webhook = Webhook.objects.select_related("campaign").filter(pk=webhook_id).first()
        if webhook is None:
            return False
        message, passed_over = next_message(webhook)
    answer = message and client.post(Address(webhook.path, webhook.thread), message.content, message.mentions)
    with writing():
        # The campaign's lock, without the new version that would make every open page refresh.
        list(Campaign.objects.select_for_update(no_key=True).filter(pk=webhook.campaign_id).values_list("pk"))
        Post.objects.filter(pk__in=passed_over).delete()
        if message and answer:
            _record(webhook, message, answer)
        Webhook.objects.filter(pk=webhook_id, claimed_until=claim).update(claimed_until=timezone.now())
    if answer and answer.for_all:
        until = timezone.now() + timedelta(seconds=answer.wait)
        with writing():
            Webhook.objects.filter(limited_until__lt=until).update(limited_until=until)
    return sendable().filter(webhook_id=webhook_id).exists()


def _set_aside(posts: QuerySet[Post], failure: str) -> None:
    posts.filter(entry=None).delete()
    posts.update(failed=True, failure=failure)


def _take_apart(message: Message, posts: QuerySet[Post], failure: str) -> None:
    """Retry a rejected message in halves until the offending line is alone, since Discord does not say which it is."""
    if message.summed_up is not None:
        # The digest is kept for the GM to send again, and its news goes out line by line.
        Post.objects.bulk_create(
            Post(webhook_id=post.webhook_id, entry_id=post.entry_id, failed=True, failure=failure) for post in posts
        )
        posts.update(most_lines=POSTS_READ_AT_ONCE)
    elif len(message.posts) > 1:
        posts.update(most_lines=len(message.posts) // 2)
    else:
        _set_aside(posts, failure)


def _record(called: Webhook, message: Message, answer: client.DiscordAnswer) -> None:
    sent, now = message.posts, timezone.now()
    posts = Post.objects.filter(pk__in=[post.pk for post in sent])
    all_told = posts | called.posts.filter(message.summed_up) if message.summed_up is not None else posts
    if answer.outcome == "posted":
        all_told.delete()
    # The GM may have pasted another address meanwhile, and this answer says nothing about that one.
    webhook = Webhook.objects.filter(pk=called.pk, path=called.path, thread=called.thread).first()
    if webhook is None:
        return
    was_failing = bool(webhook.failure)
    webhook.limited_until = max(webhook.limited_until, now + timedelta(seconds=answer.wait))
    if answer.outcome == "posted":
        webhook.last_posted, webhook.failure, webhook.failed_tries = now, "", 0
    elif answer.outcome == "objected":
        webhook.failure = answer.failure
        _take_apart(message, posts, answer.failure)
    elif answer.outcome != "limited":
        webhook.failure, webhook.stopped = answer.failure, answer.outcome == "gone"
        webhook.retry_at = now + min(FIRST_PAUSE * 2 ** min(webhook.failed_tries, 10), LONGEST_PAUSE)
        webhook.failed_tries += 1
        if answer.outcome != "down":
            _set_aside(webhook.posts.all() if webhook.stopped else all_told, answer.failure)
    elif answer.wait > LONGEST_PAUSE.total_seconds():
        webhook.failure = "Discord has asked for a long pause."
    webhook.save(update_fields=["last_posted", "failure", "stopped", "failed_tries", "retry_at", "limited_until"])
    if was_failing or webhook.failure or any(post.entry_id is None for post in sent):
        # Raise the campaign's version, so that the GM's open page shows how it went.
        lock(webhook.campaign_id)
