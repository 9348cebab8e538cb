"""Invite links. A code is a credential, so only GMs see one."""

from datetime import datetime
from typing import TypedDict

from django.http import Http404

from campaigns.models import Invite
from campaigns.queries.viewer import Viewer, pick


class InviteView(TypedDict):
    id: int
    code: str
    role: str
    expires: datetime
    max_uses: int | None
    uses: int
    revoked: bool
    usable: bool


def usable_invite(code: str) -> Invite:
    invite = Invite.objects.select_related("campaign").filter(code=code).first() if code.isprintable() else None
    if invite is None or not invite.usable:
        raise Http404("This invitation has expired, been used up or been withdrawn. Ask your GM for a new link.")
    return invite


def find_invite(viewer: Viewer, invite_id: int) -> Invite:
    viewer.require_gm()
    invite = viewer.rows.get(Invite, invite_id)
    if invite is None:
        raise Http404("No such invitation.")
    return invite


def invite_view(viewer: Viewer, invite: Invite) -> InviteView:
    viewer.require_gm()
    return pick(invite, InviteView)


def invite_views(viewer: Viewer) -> list[InviteView]:
    viewer.require_gm()
    return [invite_view(viewer, invite) for invite in viewer.rows.all(Invite)]
