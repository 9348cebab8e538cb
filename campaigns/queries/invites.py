"""Invite links. A code is a credential, so only GMs see one."""

from datetime import datetime
from typing import Any, TypedDict

from django.http import Http404

from campaigns.models import Invite
from campaigns.queries.characters import without_player
from campaigns.queries.rows import Rows
from campaigns.queries.skills import numbers_in_use, skills_in_use
from campaigns.queries.viewer import Viewer, pick

MOST_SKILLS_ASKED = 40


class InviteInfo(TypedDict):
    id: int
    code: str
    role: str
    expires: datetime
    max_uses: int | None
    uses: int
    revoked: bool
    usable: bool


class WelcomeInfo(TypedDict):
    """What anyone who holds an invite is shown. It is no more than every player knows, and names no person."""

    name: str
    as_gm: bool
    needs_approval: bool
    has_characters_to_claim: bool
    # What to ask of a new character: skills, and whichever of "ranks" and "intelligence" count here.
    skills: list[str]
    numbers: set[str]


def welcome_info(invite: Invite) -> WelcomeInfo:
    everyone = Viewer(invite.campaign, None, False, Rows(invite.campaign_id))
    return {
        "name": invite.campaign.name,
        "as_gm": invite.role == "gm",
        "needs_approval": invite.campaign.sheet_control == "gm",
        "has_characters_to_claim": bool(without_player(everyone)),
        "skills": skills_in_use(everyone)[:MOST_SKILLS_ASKED],
        "numbers": numbers_in_use(everyone),
    }


def usable_invite(code: str, user: Any = None) -> Invite:
    """Find an invite that can still be used, or raise 404.

    A used-up invite is still returned to a `user` who is already a member in its role, since their own first tap may
    have used it up.
    """
    invite = Invite.objects.select_related("campaign").filter(code=code).first() if code.isprintable() else None
    if invite and user and user.is_authenticated and invite.uses == invite.max_uses:
        member = invite.campaign.members.filter(user=user).first()
        if member and member.role in (invite.role, "gm"):
            return invite
    if invite is None or not invite.usable:
        raise Http404("This invitation has expired, been used up or been withdrawn. Ask your GM for a new link.")
    return invite


def campaign_joined(code: str, user: Any) -> int | None:
    """The link's campaign, whether or not the link still works, if the user is a member of it."""
    return Invite.objects.filter(code=code, campaign__members__user=user).values_list("campaign", flat=True).first()


def find_invite(viewer: Viewer, invite_id: int) -> Invite:
    viewer.require_gm()
    invite = viewer.rows.get(Invite, invite_id)
    if invite is None:
        raise Http404("No such invitation.")
    return invite


def invite_info(viewer: Viewer, invite: Invite) -> InviteInfo:
    viewer.require_gm()
    return pick(invite, InviteInfo)


def invite_infos(viewer: Viewer) -> list[InviteInfo]:
    viewer.require_gm()
    return [invite_info(viewer, invite) for invite in viewer.rows.all(Invite)]
