"""Joining a campaign with no account: one step makes the account, the member and their character."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from campaigns.actions.characters import create_character
from campaigns.actions.input import Values
from campaigns.actions.invites import locked_invite, require_room_for_account, spend_invite
from campaigns.actions.joining import NEEDS_PASSWORD, unused_name
from campaigns.actions.space import require_space_in
from campaigns.actions.transactions import writing
from campaigns.actions.writer import open_writer
from campaigns.rules.refusals import Refused
from yaosc_web.accounts.arrivals import arrived_already
from yaosc_web.accounts.models import User
from yaosc_web.accounts.usernames import free_username


def _new_account(name: str, mark: str) -> User:
    while True:
        user = User(username=free_username(name), first_name=name, arrival=mark, last_login=timezone.now())
        user.set_unusable_password()
        try:
            with transaction.atomic():
                user.save()
            return user
        except IntegrityError:
            # On PostgreSQL, someone at another table can take the username at the same moment.
            if free_username(name) == user.username:
                raise


def join_as_newcomer(*, code: str, name: str, character: Values | None, mark: str = "") -> User:
    """Make an account with no password, join the invite's campaign, and return the user.

    `character` is as for `create_character`. `mark` is the browser's, from `arrival_mark`: a browser that has already
    joined with this invite is refused.
    """
    with writing():
        invite = locked_invite(code)
        if (earlier := arrived_already(mark)) and earlier.memberships.exists():
            raise Refused("already_done", "You have joined with this link already.")
        if invite.role != "player":
            raise Refused(NEEDS_PASSWORD, "A GM needs an account with a password.")
        require_room_for_account(invite)
        require_space_in(invite.campaign_id, small_change=False)
        user = _new_account(unused_name(invite.campaign, name), mark)
        spend_invite(invite, user)
        if character:
            with open_writer(user, invite.campaign_id) as writer:
                create_character(writer, values=character)
    return user
