"""The outbox: marked in an action's own transaction, and emptied outside any, so no push service can hold up a roll."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from campaigns.actions.transactions import snapshot, writing
from campaigns.actions.writer import Writer
from campaigns.models import Campaign
from campaigns.queries.options import fingerprint
from campaigns.queries.viewer import viewer_of
from yaosc_web.notices.push import client, queries
from yaosc_web.notices.push.actions import site_key, subscribe
from yaosc_web.notices.push.models import Device, Subscription
from yaosc_web.notices.push.rules import notification

# Far longer than a call can take. If a server dies in mid-call, another carries on after this.
CLAIM = timedelta(minutes=2)
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=10), timedelta(hours=1)
# About a day's worth.
MOST_TRIES = 32


def note_action(writer: Writer) -> None:
    """Mark the campaign's subscriptions as having possible news, which is worked out when it is sent.

    The actor's own are told what the actor did and saw, so that nobody is notified of their own action.
    """
    if not writer.campaign.has_subscribers:
        return
    subscriptions = Subscription.objects.filter(member__campaign=writer.campaign)
    member = writer.viewer.member
    if not subscriptions.update(waiting=F("waiting") + 1):
        Campaign.objects.filter(pk=writer.campaign.pk).update(has_subscribers=False)
    elif member and (own := list(subscriptions.filter(member=member.pk))):
        known = [each.seen_key for each in queries.pending_for(writer.viewer)]
        made = [entry.pk for entry in writer.logged if entry.kind in (*queries.REPORTS, *queries.FINDS)]
        for each in own:
            each.known, each.own_entries = known, [*each.own_entries, *made]
            each.save(update_fields=["known", "own_entries"])


def follow_new_campaigns() -> None:
    """Subscribe devices to any campaigns that their users have joined.

    The background thread does this, so that the code for joining need know nothing of devices.
    """
    if queries.is_offered():
        subscribe(Device.objects.all())


def notify(subscription_id: int) -> None:
    """Send all that is news as one notification. Only the server that holds the claim does, so none is sent twice."""
    now, row = timezone.now(), Subscription.objects.filter(pk=subscription_id)
    with writing():
        if not row.filter(waiting__gt=0, not_before__lte=now).update(not_before=now + CLAIM):
            return
    with snapshot():
        sendable = queries.settled().filter(pk=subscription_id)
        read = sendable.select_related("member__campaign", "device__session", "device__user").first()
        if read:
            viewer = viewer_of(read.member)
            last_entry, (lines, known) = queries.latest_entry(viewer), queries.news_for(viewer, read)
    if read is None:
        with writing():
            row.update(not_before=now)
        return
    answer = client.PushAnswer("done" if queries.is_logged_in(read.device) else "gone")
    if lines and answer.outcome == "done":
        # A second try has the same tag, so it replaces a first whose answer was lost.
        tag = fingerprint((read.pk, read.last_entry, read.known))
        answer = client.push(read.device, site_key(), notification(viewer.campaign.name, lines, tag))
    with writing():
        if answer.outcome == "gone":
            read.device.delete()
        elif answer.outcome == "later" and read.failed_tries + 1 < MOST_TRIES:
            pause = max(min(FIRST_PAUSE * 2**read.failed_tries, LONGEST_PAUSE), timedelta(seconds=answer.wait))
            row.update(not_before=timezone.now() + pause, failed_tries=read.failed_tries + 1)
        elif current := row.filter(not_before=now + CLAIM).select_for_update().first():
            row.update(
                waiting=current.waiting - read.waiting,
                last_entry=last_entry,
                own_entries=[pk for pk in current.own_entries if pk > last_entry],
                # If the member has acted meanwhile, keep what that action recorded, which is newer.
                known=known if current.known == read.known else current.known,
                not_before=timezone.now(),
                failed_tries=0,
            )
