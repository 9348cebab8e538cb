"""Making someone a member of a campaign, and what an account needs before it may be one.

A GM can let a player who has no password back in, and so can log in as them. Such an account must therefore open
nothing that this GM may not see: it plays in the one campaign that it was made for. A password is never taken off an
account again, so these checks need no lock.
"""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError

from campaigns.models import Campaign, Entry, Member
from campaigns.rules.names import LONGEST_PERSONS_NAME, free_name, name_key
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import tidy_name
from campaigns.rules.sizes import NOT_TEXT

NEEDS_PASSWORD = "needs_password"
# Called when someone joins as a player, or stops being a GM.
AFTER_BECOMING_A_PLAYER: list[Callable[[Member], None]] = []


def _is_in_without_password(user: Any) -> bool:
    """Whether the user has logged in and has no password.

    An account that the host has just made does not count: nobody can enter it without choosing a password.
    """
    return bool(user.last_login) and not user.has_usable_password()


def require_password(user: Any) -> None:
    if _is_in_without_password(user):
        raise Refused(NEEDS_PASSWORD, "Set a password first, under Account. Then try again.")


def require_password_of(member: Member) -> None:
    """Refuse to make a player a GM while they have no password."""
    if _is_in_without_password(member.user):
        way_on = "Ask them to set one under Account, or send them a co-GM's link, which asks for one."
        raise Refused(NEEDS_PASSWORD, f"{member.name} has no password yet, and a GM needs one. {way_on}")


def unused_name(campaign: Campaign, name: str, *, member: Member | None = None) -> str:
    """The name, tidied, if it can be shown and no other member of the campaign has it."""
    name = tidy_name(name)
    if not name_key(name) or len(name) > LONGEST_PERSONS_NAME or NOT_TEXT.search(name):
        raise ValidationError({"name": f"A name has 1 to {LONGEST_PERSONS_NAME} characters."})
    others = campaign.members.exclude(pk=member.pk if member else 0).values_list("name", flat=True)
    if name_key(name) in map(name_key, others):
        complaint = f"Someone at this table is already called {name}. Add an initial, to tell the two apart."
        raise ValidationError({"name": ValidationError(complaint, code="taken")})
    return name


def start_playing(member: Member) -> None:
    for hook in AFTER_BECOMING_A_PLAYER:
        hook(member)


def add_member(campaign: Campaign, user: Any, *, role: str, is_owner: bool = False) -> Member:
    """Add the user to the campaign, with the log so far marked as seen. A second Anna is named "Anna 2"."""
    own = user.get_short_name() or user.get_username()
    name = free_name(own, campaign.members.values_list("name", flat=True))
    newest = Entry.objects.filter(campaign=campaign).order_by("pk").values_list("pk", flat=True).last()
    member = Member.objects.create(
        campaign=campaign, user=user, name=name, role=role, is_owner=is_owner, seen=newest or 0
    )
    if role != "gm":
        start_playing(member)
    return member
