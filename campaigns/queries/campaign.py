"""A campaign's settings, members and version."""

from datetime import datetime
from typing import Annotated, Any, NotRequired, TypedDict

from django.http import Http404

from campaigns.models import Member
from campaigns.queries.dates import CalendarInfo, calendar_info, date_at
from campaigns.queries.viewer import PageOnly, Viewer, pick
from campaigns.rules.names import name_key


class HouseRules(TypedDict):
    name: str
    time_unit: str
    study_cost: int
    beginner_die: int
    downtime_cap: int | None
    starting_downtime: int
    sheet_control: str
    rolls_open: bool
    physical_dice: bool


class CampaignInfo(HouseRules):
    id: int
    today: int
    date: Annotated[str | None, "Today in words, with a calendar."]
    calendar: CalendarInfo | None
    version: Annotated[int, "Rises whenever anything in the campaign changes."]
    role: Annotated[str, "The caller's role."]
    is_owner: bool
    next_tick: PageOnly[datetime | None]
    may_enter_dice: PageOnly[bool]


class MemberInfo(TypedDict):
    id: int
    name: Annotated[str, "What this table calls them. No two of its members have the same."]
    username: Annotated[str, "Their account's, which never changes. It is made up for a player who joins without one."]
    role: str
    is_owner: bool
    has_password: NotRequired[Annotated[bool, "For GMs, who can let a player without one back in."]]


SETTINGS = (*HouseRules.__annotations__, "calendar")


def campaign_info(viewer: Viewer) -> CampaignInfo:
    campaign = viewer.campaign
    return {
        "id": campaign.pk,
        **pick(campaign, HouseRules),
        "today": campaign.today,
        "date": date_at(campaign, campaign.today),
        "calendar": calendar_info(campaign),
        "version": campaign.version,
        "role": "gm" if viewer.is_gm else "player",
        "is_owner": bool(viewer.member and viewer.member.is_owner),
        "next_tick": campaign.next_tick,
        "may_enter_dice": viewer.may_enter_dice,
    }


def version_for(user: Any, campaign_id: int) -> int | None:
    """The campaign's version, which every action raises, or None if the user is not a member."""
    versions = Member.objects.filter(user_id=user.pk, campaign_id=campaign_id).values_list("campaign__version")
    return next((version for (version,) in versions), None)


def campaigns_run_by(viewer: Viewer) -> list[tuple[int, str]]:
    """The id and name of each campaign in which the viewer is a GM, newest first."""
    as_gm = Member.objects.filter(user_id=viewer.user_id or 0, role="gm").order_by("-campaign_id")
    return list(as_gm.values_list("campaign", "campaign__name"))


def find_member(viewer: Viewer, member_id: int) -> Member:
    member = viewer.rows.get(Member, member_id)
    if member is None:
        raise Http404("No such member.")
    return member


def member_called(viewer: Viewer, username: str) -> Member | None:
    """Find a member by username, in any letter case. Case matters only between two old accounts that differ in it."""
    alike = viewer.campaign.members.filter(user__username_key=name_key(username)).select_related("user")
    return next((each for each in alike if len(alike) == 1 or each.user.username == username), None)


def member_info(viewer: Viewer, member: Member) -> MemberInfo:
    info = MemberInfo(
        id=member.pk, name=member.name, username=member.user.get_username(), role=member.role, is_owner=member.is_owner
    )
    if viewer.is_gm:
        info["has_password"] = member.user.has_usable_password()
    return info


def member_infos(viewer: Viewer) -> list[MemberInfo]:
    members = Member.objects.filter(campaign=viewer.campaign).select_related("user").order_by("pk")
    return [member_info(viewer, member) for member in members]
