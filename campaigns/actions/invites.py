"""Inviting people, and joining."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from campaigns.actions.campaign import require_room_for_campaign
from campaigns.actions.input import Values, assign, require_room, require_within
from campaigns.actions.table import Table, lock
from campaigns.actions.transactions import writing
from campaigns.models import Campaign, Entry, Invite, Member
from campaigns.queries.invites import find_invite, usable_invite

DEFAULT_DAYS = 14
MOST_DAYS = 365
MOST_INVITES = 200
MOST_MEMBERS = 500


def _save(table: Table, invite: Invite, values: Values) -> Invite:
    values = dict(values)
    if "days" in values:
        require_within("days", values["days"], 1, MOST_DAYS)
        values["expires"] = timezone.now() + timedelta(days=values.pop("days"))
    table.save(invite, assign(invite, values, ("role", "expires", "max_uses", "revoked")))
    return invite


def create_invite(table: Table, *, values: Values) -> Invite:
    """`values` may hold `role`, `max_uses`, and `days` until it expires."""
    table.viewer.require_gm()
    require_room("role", sum(invite.usable for invite in table.rows.all(Invite)), MOST_INVITES, "open invitations")
    return _save(table, Invite(campaign=table.campaign), {"days": DEFAULT_DAYS, **values})


def update_invite(table: Table, *, invite_id: int, values: Values) -> Invite:
    return _save(table, find_invite(table.viewer, invite_id), values)


def accept_invite(*, user: Any, code: str) -> Campaign:
    """A member who follows a link again uses nothing up. A player who follows a GM's link becomes a GM."""
    with writing():
        lock(usable_invite(code, user).campaign_id)
        invite = usable_invite(code, user)
        member = Member.objects.filter(campaign=invite.campaign, user=user).first()
        if member is None:
            require_room("code", invite.campaign.members.count(), MOST_MEMBERS, "members")
            require_room_for_campaign(user, "code")
            newest = Entry.objects.filter(campaign=invite.campaign).order_by("pk").values_list("pk", flat=True).last()
            Member.objects.create(campaign=invite.campaign, user=user, role=invite.role, seen=newest or 0)
        elif invite.role == "gm" and member.role != "gm":
            member.role = "gm"
            member.save(update_fields=["role"])
        else:
            return invite.campaign
        invite.uses += 1
        invite.save(update_fields=["uses"])
        return invite.campaign
