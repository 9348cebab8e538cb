"""Changing and removing members. Their characters and history stay when they go."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count, QuerySet
from django.http import Http404

from campaigns.actions.campaign import delete_campaign
from campaigns.actions.characters import take_characters_from
from campaigns.actions.clearing import in_batches, update_in_batches
from campaigns.actions.input import Values, assign
from campaigns.actions.joining import require_password_of, start_playing, unused_name
from campaigns.actions.space import require_space
from campaigns.actions.transactions import writing
from campaigns.actions.writer import Writer, open_writer
from campaigns.models import Entry, Invite, Member, Receipt, Request
from campaigns.queries.campaign import find_member
from campaigns.rules.refusals import Refused
from campaigns.rules.words import FORMER_MEMBER


def _stop_being_gm(writer: Writer, member: Member) -> None:
    # Revoke the links that make GMs: this member has seen them, and could use one to become a GM again.
    Invite.objects.filter(campaign=writer.campaign, role="gm").update(revoked=True)
    # A GM owns the NPCs that they make. As a player they would roll those for free.
    take_characters_from(writer, member.user_id, only_npcs=True)
    start_playing(member)


def update_member(writer: Writer, *, member_id: int, values: Values) -> Member:
    """Change a member's `name` or `role`, or with `is_owner` pass the campaign on to them."""
    member = find_member(writer.viewer, member_id)
    writer.viewer.require_gm()
    if values.get("name", member.name) != member.name:
        member.name = unused_name(writer.campaign, values["name"], member=member)
        writer.save(member, ["name"])
    if member.role != "gm" and (values.get("is_owner") or values.get("role") == "gm"):
        require_password_of(member)
    if values.get("is_owner") and not member.is_owner:
        writer.viewer.require_owner()
        require_space(member.user_id, writer.campaign.size)
        Member.objects.filter(campaign=writer.campaign, is_owner=True).update(is_owner=False)
        writer.save(member, assign(member, {"role": "gm", "is_owner": True}, ("role", "is_owner")))
    elif member.is_owner and values.get("is_owner") is False:
        raise ValidationError({"is_owner": "A campaign needs an owner. Pass it on to another member instead."})
    elif values.get("role", member.role) != member.role:
        if member.is_owner:
            raise PermissionDenied("The owner is always a GM.")
        writer.save(member, assign(member, {"role": values["role"]}, ("role",)))
        if member.role != "gm":
            _stop_being_gm(writer, member)
    return member


def remove_member(writer: Writer, *, member_id: int) -> None:
    """A GM removes someone, or anyone removes themselves. Others may then ask for their characters."""
    member = find_member(writer.viewer, member_id)
    if member.user_id != writer.viewer.user_id:
        writer.viewer.require_gm()
    if member.is_owner:
        raise PermissionDenied("The owner stays until they pass the campaign on to someone else.")
    if member.role == "gm":
        _stop_being_gm(writer, member)
    take_characters_from(writer, member.user_id)
    writer.delete(member)


def _require_no_shared_campaign(places: QuerySet[Member]) -> None:
    if shared := places.alias(people=Count("campaign__members")).filter(is_owner=True, people__gt=1).first():
        detail = f"You own “{shared.campaign.name}”. Pass it on to another member, or delete it, first."
        raise Refused("owns_campaign", detail)


def _forget_player(entries: Iterable[Entry]) -> None:
    for entry in entries:
        entry.data |= dict.fromkeys(("player", "called"), FORMER_MEMBER)
        entry.save(update_fields=["data"])


def prepare_to_leave(*, user: Any) -> None:
    """Refuse if the user owns a campaign that has other members.

    Otherwise revoke the invites to those that they own.
    """
    places = Member.objects.filter(user=user).order_by("campaign_id")
    with writing():
        Invite.objects.filter(campaign__in=places.filter(is_owner=True).values("campaign")).update(revoked=True)
        _require_no_shared_campaign(places)


def leave_everything(*, user: Any) -> None:
    """Take a user out of every campaign and its log, a little at a time. Those in which they are alone are deleted."""
    places = Member.objects.filter(user=user).order_by("campaign_id")
    for campaign_id in places.values_list("campaign", flat=True):
        # The same request, sent twice, may have got there first.
        with suppress(Http404), open_writer(user, campaign_id) as writer:
            _require_no_shared_campaign(place := places.filter(campaign=campaign_id))
            if (me := place.get()).is_owner:
                delete_campaign(writer, name=writer.campaign.name)
            else:
                remove_member(writer, member_id=me.pk)
    update_in_batches(Entry.objects.filter(actor=user), actor=None, actor_name=FORMER_MEMBER)
    update_in_batches(Request.objects.filter(author=user), author=None, author_name=FORMER_MEMBER)
    in_batches(Entry.objects.filter(player=user), _forget_player)
    in_batches(Receipt.objects.filter(user=user), QuerySet.delete)
