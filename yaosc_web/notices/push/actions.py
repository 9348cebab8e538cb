"""Turning a device's notifications on and off. This is no part of any game, so no page refreshes."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Q, QuerySet

from campaigns.actions.transactions import writing
from campaigns.models import Campaign, Member
from campaigns.queries.viewer import viewer_of
from yaosc_web.notices.push import client
from yaosc_web.notices.push.models import Device, PushKey, Subscription
from yaosc_web.notices.push.queries import latest_entry, not_subscribed, pending_for
from yaosc_web.notices.push.rules import read_endpoint

MOST_DEVICES = 10


def site_key() -> str:
    """The site's private VAPID key, which is made on first use."""
    return PushKey.objects.get_or_create(pk=1, defaults={"pem": client.new_key})[0].pem


def turn_on(*, user: Any, session_key: str, endpoint: str, p256dh: str, auth: str) -> None:
    """Store a browser's address for notifications. One that has only changed its address keeps its unsent news.

    A browser serves one login at a time, and a user's oldest devices make way for new ones.
    """
    if read_endpoint(endpoint) is None:
        raise ValidationError("This browser's push service is not one that this site sends to.")
    if not client.keys_are_usable(p256dh, auth):
        raise ValidationError("This browser's keys for notifications cannot be used.")
    values = {"user": user, "session_id": session_key, "endpoint": endpoint, "p256dh": p256dh, "auth": auth}
    if Device.objects.filter(**values).exists():
        return
    device = Device(**values)
    device.clean_fields(exclude=["user", "session"])
    try:
        with writing():
            same_login = Q(session=session_key, user=user)
            Device.objects.filter(Q(session=session_key) | Q(endpoint=endpoint)).exclude(same_login).delete()
            device.pk = Device.objects.filter(same_login).values_list("pk", flat=True).first()
            device.save()
            Device.objects.filter(pk__in=Device.objects.filter(user=user).order_by("-pk")[MOST_DEVICES:]).delete()
    except IntegrityError:
        return  # The same browser has just done this in another tab, or logged out.
    subscribe(Device.objects.filter(pk=device.pk))


def turn_off(*, session_key: str) -> None:
    with writing():
        Device.objects.filter(session=session_key).delete()


def subscribe(devices: QuerySet[Device]) -> None:
    """Have these devices follow each campaign of their users, from now on."""
    for device_id, member_id in not_subscribed(devices):
        with writing():
            # This update locks the campaign, so no action can come between reading its state and subscribing.
            Campaign.objects.filter(members=member_id).update(has_subscribers=True)
            member = Member.objects.select_related("campaign").filter(pk=member_id).first()
            if member and Device.objects.select_for_update().filter(pk=device_id).first():
                viewer = viewer_of(member)
                start = {"last_entry": latest_entry(viewer), "known": [each.seen_key for each in pending_for(viewer)]}
                Subscription.objects.get_or_create(device_id=device_id, member=member, defaults=start)
