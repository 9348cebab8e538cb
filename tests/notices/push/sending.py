"""Sends the notifications that are due, as the server's background thread would."""

from yaosc_web.notices.push.outbox import follow_new_campaigns, notify
from yaosc_web.notices.push.queries import subscriptions_due


def send_all():
    follow_new_campaigns()
    for pk in subscriptions_due():
        notify(pk)


def told(phone):
    """After a round of the server, the words of each notification that is new on the phone."""
    send_all()
    shown, phone.shown = phone.shown, []
    phone.latest = shown[-1] if shown else None
    return [each["body"] for each in shown]
