"""Campaigns, their members and their invitations."""

from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions import campaign, invites, members
from campaigns.actions.table import Table
from campaigns.models import Campaign, Invite, Member
from campaigns.queries.campaign import (
    SETTINGS,
    CampaignView,
    MemberView,
    campaign_view,
    find_member,
    member_view,
    member_views,
)
from campaigns.queries.invites import InviteView, find_invite, invite_view, invite_views
from campaigns.queries.viewer import Viewer, viewer_for, viewers_for
from campaigns.web.endpoints import Creates, Data, Deletes, Endpoint, Lists, Shows, Updates, View
from campaigns.web.fields import Settings, between
from campaigns.web.links import invite_url


class CampaignSerializer(Settings):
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


class InviteLinkView(InviteView):
    url: str


class Campaigns(Endpoint):
    """The caller's campaigns. Whoever starts one is its GM and owner."""

    sends, replies = CampaignSerializer, CampaignView

    def list_all(self) -> list[CampaignView]:
        return [campaign_view(viewer) for viewer in viewers_for(self.request.user)]

    def get(self, request: Request) -> Response:
        return self.listed(self.list_all())

    def post(self, request: Request) -> Response:
        def start() -> CampaignView:
            made = campaign.create_campaign(user=request.user, values=self.sent())
            return campaign_view(viewer_for(request.user, made.pk))

        return self.created(start)


class OneCampaign(Shows, Updates, Deletes):
    """A campaign's settings. Only its owner may delete it, and that cannot be undone."""

    sends, replies = CampaignSerializer, CampaignView
    show = staticmethod(campaign_view)
    gms_write = True

    def perform(self, table: Table, data: Data) -> CampaignView:
        campaign.update_campaign(table, values=data)
        return campaign_view(table.viewer)

    def destroy(self, table: Table) -> None:
        campaign.delete_campaign(table, name=table.campaign.name)


class Members(Lists):
    """The people at the table."""

    replies = MemberView
    list_all = staticmethod(member_views)


class OneMember(Shows, Updates, Deletes):
    """GMs rename, promote and remove members, and anyone may leave. `is_owner` passes the campaign on."""

    sends, replies = MemberSerializer, MemberView
    find = find_member
    destroy = staticmethod(members.remove_member)

    def show(self, viewer: Viewer, member_id: int) -> MemberView:
        return member_view(viewer, find_member(viewer, member_id))

    def perform(self, table: Table, data: Data, member_id: int) -> MemberView:
        return member_view(table.viewer, members.update_member(table, member_id=member_id, values=data))


class InviteEndpoint(Endpoint):
    sends, replies = InviteSerializer, InviteLinkView
    view_of = invite_view
    gms_write = True

    def shape(self, view: View) -> Data:
        return super().shape({**view, "url": invite_url(self.request, str(view["code"]))})


class Invites(InviteEndpoint, Lists, Creates):
    """Invite links, for GMs only."""

    list_all = staticmethod(invite_views)
    does = invites.create_invite


class OneInvite(InviteEndpoint, Shows, Updates, Deletes):
    """One invite link. DELETE revokes it."""

    find, does = find_invite, invites.update_invite

    def destroy(self, table: Table, invite_id: int) -> None:
        invites.update_invite(table, invite_id=invite_id, values={"revoked": True})


class AcceptInvite(Endpoint):
    """Join the campaign that a code invites the caller to."""

    replies = CampaignView

    def post(self, request: Request, code: str) -> Response:
        user = request.user
        return self.created(lambda: campaign_view(viewer_for(user, invites.accept_invite(user=user, code=code).pk)))
