"""Inviting people, and joining."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone

from campaigns.actions.campaign import require_may_add_campaign
from campaigns.actions.input import Values, assign, require_room, require_within
from campaigns.actions.joining import add_member, require_password
from campaigns.actions.transactions import writing
from campaigns.actions.writer import Writer, lock
from campaigns.models import Campaign, Invite, Member
from campaigns.queries.invites import find_invite, usable_invite

DEFAULT_DAYS = 14
MOST_DAYS = 365
MOST_INVITES = 200
MOST_MEMBERS = 500
# The most accounts that one invite link can make, unless its GM has set `max_uses`.
MOST_NEW_ACCOUNTS = 100


def _save(writer: Writer, invite: Invite, values: Values) -> Invite:
    values = dict(values)
    if "days" in values:
        require_within("days", values["days"], 1, MOST_DAYS)
        values["expires"] = timezone.now() + timedelta(days=values.pop("days"))
    writer.save(invite, assign(invite, values, ("role", "expires", "max_uses", "revoked")))
    return invite


def create_invite(writer: Writer, *, values: Values) -> Invite:
    """Make an invite link. `values` may hold `role`, `max_uses`, and `days` until it expires."""
    writer.viewer.require_gm()
    require_room("role", sum(invite.usable for invite in writer.rows.all(Invite)), MOST_INVITES, "open invitations")
    return _save(writer, Invite(campaign=writer.campaign), {"days": DEFAULT_DAYS, **values})


def update_invite(writer: Writer, *, invite_id: int, values: Values) -> Invite:
    return _save(writer, find_invite(writer.viewer, invite_id), values)


def locked_invite(code: str, user: Any = None) -> Invite:
    """Lock the invite's campaign, then read the invite again and check that it is usable. Call it in a transaction."""
    lock(usable_invite(code, user).campaign_id)
    return usable_invite(code, user)


def require_room_for_account(invite: Invite) -> None:
    """Refuse once a link has been used too often, so that a leaked one cannot fill the disk with accounts.

    People who have since left count too.
    """
    if invite.max_uses is None and invite.uses >= MOST_NEW_ACCOUNTS:
        raise ValidationError(f"{MOST_NEW_ACCOUNTS} people have joined with this link. Ask your GM for a new one.")


def _count_use(invite: Invite) -> None:
    invite.uses += 1
    invite.save(update_fields=["uses"])


def spend_invite(invite: Invite, user: Any) -> None:
    """Make the user a member, without checking their account. The invite must come from `locked_invite`."""
    require_room("code", invite.campaign.members.count(), MOST_MEMBERS, "members")
    add_member(invite.campaign, user, role=invite.role)
    _count_use(invite)


def accept_invite(*, user: Any, code: str, is_new: bool = False) -> Campaign:
    """Join the invite's campaign. A player who follows a GM's link becomes a GM; any other member uses nothing up.

    `is_new` says that the account is being made because of this invite.
    """
    with writing():
        invite = locked_invite(code, user)
        member = Member.objects.filter(campaign=invite.campaign, user=user).first()
        if is_new:
            require_room_for_account(invite)
        if member is None:
            require_may_add_campaign(user, "code")
            spend_invite(invite, user)
        elif invite.role == "gm" and member.role != "gm":
            require_password(user)
            member.role = "gm"
            member.save(update_fields=["role"])
            _count_use(invite)
        return invite.campaign
