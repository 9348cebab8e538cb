"""Opening and closing accounts."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.http import Http404

from yaosc_web.accounts.models import User

INVITE_PATH = re.compile(r"/join/([\w-]+)/")


def may_sign_up(*, next_url: str) -> bool:
    """Under invite-only: someone on their way to a usable invite, or the very first account."""
    from campaigns.queries.invites import usable_invite

    if not settings.INVITE_ONLY or not User.objects.exists():
        return True
    invite = INVITE_PATH.fullmatch(urlsplit(next_url).path)
    if invite is None:
        return False
    try:
        usable_invite(invite[1])
    except Http404:
        return False
    return True


def set_email(*, user: User, email: str) -> None:
    user.email = email
    user.save(update_fields=["email"])


@transaction.atomic
def delete_account(*, user: User) -> None:
    from campaigns.actions.members import leave_everything

    leave_everything(user=user)
    user.delete()
