"""A campaign's settings, members and pulse."""

from typing import Any

from django.db.models import F
from django.http import Http404

from campaigns.models import Member
from campaigns.queries.viewer import View, Viewer, pick

SETTINGS = (
    "name",
    "time_unit",
    "study_cost",
    "beginner_die",
    "downtime_cap",
    "starting_downtime",
    "sheet_control",
    "rolls_open",
    "physical_dice",
)


def campaign_view(viewer: Viewer) -> View:
    return {
        **pick(viewer.campaign, ("id", *SETTINGS, "today", "next_tick", "version")),
        "role": "gm" if viewer.is_gm else "player",
        "may_enter_dice": viewer.may_enter_dice,
        "is_owner": bool(viewer.member and viewer.member.is_owner),
    }


def version_for(user: Any, campaign_id: int) -> int | None:
    """The number that every action raises, or None for someone who is not a member."""
    versions = Member.objects.filter(user_id=user.pk, campaign_id=campaign_id).values_list("campaign__version")
    return next((version for (version,) in versions), None)


def member_views(viewer: Viewer) -> list[View]:
    members = Member.objects.filter(campaign=viewer.campaign).order_by("pk")
    return [dict(member) for member in members.values("id", "role", "is_owner", username=F("user__username"))]


def find_member(viewer: Viewer, member_id: int) -> Member:
    member = viewer.rows.get(Member, member_id)
    if member is None:
        raise Http404("No such member.")
    return member


def member_view(viewer: Viewer, member: Member) -> View:
    return {**pick(member, ("id", "role", "is_owner")), "username": member.user.get_username()}
