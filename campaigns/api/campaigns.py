"""Campaigns, their members and their invitations."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions import campaign, invites, members
from campaigns.actions.writer import Writer
from campaigns.models import Campaign, Invite, Member
from campaigns.queries.campaign import (
    SETTINGS,
    CampaignInfo,
    MemberInfo,
    campaign_info,
    find_member,
    member_info,
    member_infos,
)
from campaigns.queries.invites import InviteInfo, find_invite, invite_info, invite_infos
from campaigns.queries.viewer import Viewer, viewer_for, viewers_for
from campaigns.rules.calendar import LONGEST_MONTH, LONGEST_WORDS, MOST_DAYS_IN_A_UNIT, MOST_MONTHS
from campaigns.web.endpoints import Creates, Data, Deletes, Endpoint, Info, Lists, Shows, Updates
from campaigns.web.fields import Settings, between
from campaigns.web.links import invite_url


class NewMonthSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_WORDS)
    days = between(1, LONGEST_MONTH, help_text="A month of one day is a festival.")


class NewCalendarSerializer(serializers.Serializer):
    """It replaces the whole calendar."""

    date = serializers.CharField(max_length=30, help_text="Today, as year-month-day.")
    months = serializers.ListField(
        child=NewMonthSerializer(),
        min_length=1,
        max_length=MOST_MONTHS,
        required=False,
        allow_null=True,
        help_text="Null for our own calendar.",
    )
    era = serializers.CharField(max_length=LONGEST_WORDS, required=False, allow_blank=True, allow_null=True)
    days = between(1, MOST_DAYS_IN_A_UNIT, required=False, allow_null=True, help_text="In one unit of downtime.")


class CampaignSerializer(Settings):
    calendar = NewCalendarSerializer(required=False, allow_null=True)
    unsettable = ("time_unit", "study_cost", "beginner_die", "starting_downtime")

    class Meta:
        model = Campaign
        fields = SETTINGS


class MemberSerializer(Settings):
    class Meta:
        model = Member
        fields = ("name", "role", "is_owner")


class InviteSerializer(Settings):
    days = between(1, invites.MOST_DAYS, required=False, help_text="Until it expires (14).")

    class Meta:
        model = Invite
        fields = ("role", "days", "max_uses", "revoked")


class InviteLinkInfo(InviteInfo):
    url: str


class Campaigns(Endpoint):
    """The caller's campaigns. Whoever starts one is its GM and owner."""

    sends, replies = CampaignSerializer, CampaignInfo

    def list_all(self) -> list[CampaignInfo]:
        return [campaign_info(viewer) for viewer in viewers_for(self.request.user)]

    def get(self, request: Request) -> Response:
        return self.listed(self.list_all())

    def post(self, request: Request) -> Response:
        def start() -> CampaignInfo:
            made = campaign.create_campaign(user=request.user, values=self.sent())
            return campaign_info(viewer_for(request.user, made.pk))

        return self.created(start)


class OneCampaign(Shows, Updates, Deletes):
    """A campaign's settings. Only its owner may delete it, and that cannot be undone."""

    sends, replies = CampaignSerializer, CampaignInfo
    show = staticmethod(campaign_info)
    gms_write = True

    def perform(self, writer: Writer, data: Data) -> CampaignInfo:
        campaign.update_campaign(writer, values=data)
        return campaign_info(writer.viewer)

    def destroy(self, writer: Writer) -> None:
        campaign.delete_campaign(writer, name=writer.campaign.name)


class Members(Lists):
    """The people at the table."""

    replies = MemberInfo
    list_all = staticmethod(member_infos)


class OneMember(Shows, Updates, Deletes):
    """GMs rename, promote and remove members, and anyone may leave. `is_owner` passes the campaign on."""

    sends, replies = MemberSerializer, MemberInfo
    find = find_member
    destroy = staticmethod(members.remove_member)

    def show(self, viewer: Viewer, member_id: int) -> MemberInfo:
        return member_info(viewer, find_member(viewer, member_id))

    def perform(self, writer: Writer, data: Data, member_id: int) -> MemberInfo:
        return member_info(writer.viewer, members.update_member(writer, member_id=member_id, values=data))


class InviteEndpoint(Endpoint):
    sends, replies = InviteSerializer, InviteLinkInfo
    info_of = invite_info
    gms_write = True

    def shape(self, info: Info) -> Data:
        return super().shape({**info, "url": invite_url(self.request, str(info["code"]))})


class Invites(InviteEndpoint, Lists, Creates):
    """Invite links, for GMs only."""

    list_all = staticmethod(invite_infos)
    does = invites.create_invite


class OneInvite(InviteEndpoint, Shows, Updates, Deletes):
    """One invite link. DELETE revokes it."""

    find, does = find_invite, invites.update_invite

    def destroy(self, writer: Writer, invite_id: int) -> None:
        invites.update_invite(writer, invite_id=invite_id, values={"revoked": True})


class AcceptInvite(Endpoint):
    """Join the campaign that a code invites the caller to."""

    replies = CampaignInfo

    def post(self, request: Request, code: str) -> Response:
        user = request.user
        return self.created(lambda: campaign_info(viewer_for(user, invites.accept_invite(user=user, code=code).pk)))
