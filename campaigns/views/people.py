"""Inviting, joining, and the members of a campaign."""

from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from campaigns.actions import invites, members
from campaigns.actions.table import Table
from campaigns.models.campaign import Role
from campaigns.queries.campaign import find_member, member_view, version_for
from campaigns.queries.characters import mine, without_player
from campaigns.queries.invites import campaign_joined, find_invite, invite_view, usable_invite
from campaigns.queries.viewer import Viewer, campaign_url, viewer_for
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done
from campaigns.web.links import invite_url, is_local
from campaigns.web.pages import campaign_page, show


@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    user = request.user
    try:
        invite = usable_invite(code, user)
        if request.method == "POST" and user.is_authenticated:
            viewer = viewer_for(user, invites.accept_invite(user=user, code=code).pk)
            has_someone = viewer.is_gm or mine(viewer) or without_player(viewer)
            return redirect(campaign_url(viewer, "campaign" if has_someone else "character-new"))
    except (Http404, ValidationError) as error:
        if user.is_authenticated and (campaign_id := campaign_joined(code, user)):
            messages.info(request, "That link no longer works, but you are already in this campaign.")
            return redirect("campaign", campaign_id)
        detail = error.messages[0] if isinstance(error, ValidationError) else str(error)
        return render(request, "error.html", {"heading": "This link no longer works", "detail": detail}, status=404)
    is_member = user.is_authenticated and version_for(user, invite.campaign_id) is not None
    if is_member and (invite.role == "player" or not invite.usable):
        return redirect("campaign", invite.campaign_id)
    return render(request, "campaigns/join.html", {"name": invite.campaign.name, "as_gm": invite.role == "gm"})


@campaign_page
def invite_page(request: HttpRequest, viewer: Viewer, invite_id: int) -> HttpResponse:
    invite = invite_view(viewer, find_invite(viewer, invite_id))
    url = invite_url(request, invite["code"])
    qr = segno.make(url).svg_data_uri(scale=6, light="white", border=3)
    context = {"invite": invite, "url": url, "qr": qr, "local": is_local(url)}
    return show(request, viewer, "campaigns/invite.html", tab="party", **context)


class InviteForm(ActionForm):
    title = "Invite people"
    button = "Make the link"
    gm_only = True
    tab = "party"
    folds = {"Expiry and uses": ("days", "max_uses")}

    role = forms.ChoiceField(
        label="They join as",
        choices=[("player", "Players"), ("gm", "A co-GM, who sees all your secrets")],
        initial="player",
        widget=forms.RadioSelect,
    )
    days = inputs.number("Days until the link expires", initial=invites.DEFAULT_DAYS)
    max_uses = inputs.optional_number("People who can use it", "If left empty: any number of players, or one co-GM.")

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        if data["role"] == "gm" and data["max_uses"] is None:
            data["max_uses"] = 1
        return Done(goto=campaign_url(self.viewer, "invite", invites.create_invite(table, values=data).pk))


class RevokeInviteForm(ActionForm):
    title = "Revoke this link"
    intro = "Nobody else will be able to join with it. Those who already have will stay."
    button = "Revoke"
    dangerous = True
    find = find_invite

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        invites.update_invite(table, values={"revoked": True}, **self.ids)
        return Done("The link no longer works.")


class MemberForm(ActionForm):
    tab = back_to = "party"

    def prepare(self, **ids: Any) -> None:
        self.member = member_view(find_member(self.viewer, **ids))


class RoleForm(MemberForm):
    gm_only = True
    role = forms.ChoiceField(choices=Role.choices, widget=forms.RadioSelect, help_text="A GM sees every secret.")

    def before_showing(self) -> None:
        self.title, self.initial["role"] = f"{self.member['username']}'s role", self.member["role"]

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        members.update_member(table, values=data, **self.ids)
        return Done(f"{self.member['username']} is now a {Role(data['role']).label.replace('P', 'p')}.")


class PassOnForm(MemberForm):
    intro = "They become a GM and the owner, who alone can delete the campaign. You stay on as a GM."
    button = "Pass it on"
    dangerous = True

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        self.viewer.require_owner()
        self.title = f"Pass the campaign on to {self.member['username']}"

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        members.update_member(table, values={"is_owner": True}, **self.ids)
        return Done(f"{self.member['username']} now owns the campaign.")


class RemoveMemberForm(MemberForm):
    dangerous = True

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        self.leaving = self.viewer.member is not None and self.viewer.member.pk == self.member["id"]
        if self.leaving:
            self.title, self.button = "Leave this campaign", "Leave"
            self.intro = "Your characters and their history stay. You will need a new invitation to come back."
        else:
            self.gm_only = True
            self.title, self.button = f"Remove {self.member['username']}", "Remove"
            self.intro = "Their characters and history stay. Revoke any open link too, or they can use it to return."

    def perform(self, table: Table, data: dict[str, Any]) -> Done:
        members.remove_member(table, **self.ids)
        if self.leaving:
            return Done("You have left the campaign.", goto=reverse("home"))
        return Done(f"{self.member['username']} has been removed.")
