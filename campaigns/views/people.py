"""Inviting people, and the members of a campaign."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaigns.actions import invites, members
from campaigns.actions.writer import Writer
from campaigns.models.campaign import Role
from campaigns.queries.campaign import find_member, member_info
from campaigns.queries.invites import find_invite, invite_info
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.names import LONGEST_PERSONS_NAME
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done
from campaigns.web.links import invite_url, is_local, qr_image
from campaigns.web.pages import campaign_page, show


@campaign_page
def invite_page(request: HttpRequest, viewer: Viewer, invite_id: int) -> HttpResponse:
    invite = invite_info(viewer, find_invite(viewer, invite_id))
    url = invite_url(request, invite["code"])
    context = {"invite": invite, "url": url, "qr": qr_image(url), "local": is_local(url)}
    return show(request, viewer, "campaigns/invite.html", nav="party", **context)


class InviteForm(ActionForm):
    title = "Invite people"
    intro = f"One link does for all your players, for {invites.DEFAULT_DAYS} days. They need no password."
    button = "Make the link"
    gm_only = True
    nav = "party"
    folds = {"For a co-GM, or with other limits": ("role", "days", "max_uses")}

    role = forms.ChoiceField(
        label="They join as",
        choices=[("player", "Players"), ("gm", "A co-GM, who sees all your secrets")],
        initial="player",
        widget=forms.RadioSelect,
    )
    days = inputs.number("Days until the link expires", initial=invites.DEFAULT_DAYS)
    max_uses = inputs.optional_number(
        "People who can use it", f"If left empty: {invites.MOST_NEW_ACCOUNTS} new players, or one co-GM."
    )

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        if data["role"] == "gm" and data["max_uses"] is None:
            data["max_uses"] = 1
        return Done(goto=campaign_url(self.viewer, "invite", invites.create_invite(writer, values=data).pk))


class RevokeInviteForm(ActionForm):
    title = "Revoke this link"
    intro = "Nobody else will be able to join with it. Those who already have will stay."
    button = "Revoke"
    dangerous = True
    find = find_invite

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        invites.update_invite(writer, values={"revoked": True}, **self.ids)
        return Done("The link no longer works.")


class MemberForm(ActionForm):
    nav = back_to = "party"

    def prepare(self, **ids: Any) -> None:
        self.member = member_info(self.viewer, find_member(self.viewer, **ids))


class RenameMemberForm(MemberForm):
    gm_only = True
    name = inputs.line("Name", LONGEST_PERSONS_NAME, "What this table calls them. The log keeps the old name.")

    def before_showing(self) -> None:
        self.title, self.initial["name"] = f"Rename {self.member['name']}", self.member["name"]

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        member = members.update_member(writer, values=data, **self.ids)
        return Done(f"They are now called {member.name}.")


class RoleForm(MemberForm):
    gm_only = True
    role = forms.ChoiceField(choices=Role.choices, widget=forms.RadioSelect, help_text="A GM sees every secret.")

    def before_showing(self) -> None:
        self.title, self.initial["role"] = f"{self.member['name']}'s role", self.member["role"]

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        members.update_member(writer, values=data, **self.ids)
        return Done(f"{self.member['name']} is now a {Role(data['role']).label.replace('P', 'p')}.")


class PassOnForm(MemberForm):
    intro = "They become a GM and the owner, who alone can delete the campaign. You stay on as a GM."
    button = "Pass it on"
    dangerous = True

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        self.viewer.require_owner()
        self.title = f"Pass the campaign on to {self.member['name']}"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        members.update_member(writer, values={"is_owner": True}, **self.ids)
        return Done(f"{self.member['name']} now owns the campaign.")


class RemoveMemberForm(MemberForm):
    dangerous = True

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        self.leaving = self.viewer.member is not None and self.viewer.member.pk == self.member["id"]
        if self.leaving:
            self.title, self.button = "Leave this campaign", "Leave"
            self.intro = (
                "Your characters stay, with no player, and any automatic rolls stop. "
                "To come back you need an invitation, and to ask for them."
            )
        else:
            self.gm_only = True
            self.title, self.button = f"Remove {self.member['name']}", "Remove"
            self.intro = (
                "Their characters stay, with no player, and gain time and pay any living costs until you retire them. "
                "Any automatic rolls stop. Revoke any open link too, or they can use it to return."
            )

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        members.remove_member(writer, **self.ids)
        if self.leaving:
            return Done("You have left the campaign.", goto=reverse("home"))
        return Done(f"{self.member['name']} has been removed.")
