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
# That one link opens, unless its GM has said for how many people it is.
MOST_NEW_ACCOUNTS = 100


def _save(writer: Writer, invite: Invite, values: Values) -> Invite:
    values = dict(values)
    if "days" in values:
        require_within("days", values["days"], 1, MOST_DAYS)
        values["expires"] = timezone.now() + timedelta(days=values.pop("days"))
    writer.save(invite, assign(invite, values, ("role", "expires", "max_uses", "revoked")))
    return invite


def create_invite(writer: Writer, *, values: Values) -> Invite:
    """`values` may hold `role`, `max_uses`, and `days` until it expires."""
    writer.viewer.require_gm()
    require_room("role", sum(invite.usable for invite in writer.rows.all(Invite)), MOST_INVITES, "open invitations")
    return _save(writer, Invite(campaign=writer.campaign), {"days": DEFAULT_DAYS, **values})


def update_invite(writer: Writer, *, invite_id: int, values: Values) -> Invite:
    return _save(writer, find_invite(writer.viewer, invite_id), values)


def locked_invite(code: str, user: Any = None) -> Invite:
    """A usable invite, as it is once its campaign has been locked. Call it in a transaction."""
    lock(usable_invite(code, user).campaign_id)
    return usable_invite(code, user)


def require_room_for_account(invite: Invite) -> None:
    """A link that has got out must not fill the disk with accounts. Those who have left again count too."""
    if invite.max_uses is None and invite.uses >= MOST_NEW_ACCOUNTS:
        raise ValidationError(f"{MOST_NEW_ACCOUNTS} people have joined with this link. Ask your GM for a new one.")


def _count_use(invite: Invite) -> None:
    invite.uses += 1
    invite.save(update_fields=["uses"])


def spend_invite(invite: Invite, user: Any) -> None:
    """Makes the user a member, with no check of their account. The invite comes from `locked_invite`."""
    require_room("code", invite.campaign.members.count(), MOST_MEMBERS, "members")
    add_member(invite.campaign, user, role=invite.role)
    _count_use(invite)


def accept_invite(*, user: Any, code: str, is_new: bool = False) -> Campaign:
    """A member who follows a link again uses nothing up. A player who follows a GM's link becomes a GM.

    `is_new` says that the account is being made on the strength of this invite.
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
