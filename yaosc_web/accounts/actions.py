"""Opening and closing accounts."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import Http404

from campaigns.actions.clearing import update_in_batches
from campaigns.actions.invites import accept_invite
from campaigns.actions.members import FORMER_MEMBER, leave_everything
from campaigns.actions.transactions import writing
from campaigns.models import Campaign, Character, Entry, Member
from campaigns.queries.invites import usable_invite
from research.models import Note
from yaosc_web.accounts.models import User

INVITE_PATH = re.compile(r"/join/([\w-]+)/")


def admitting_invite(*, next_url: str) -> str | None:
    """The code that lets this visitor sign up, or None if they need none, as the very first account never does."""
    if not settings.INVITE_ONLY or not User.objects.exists():
        return None
    link = INVITE_PATH.fullmatch(urlsplit(next_url).path)
    try:
        return usable_invite(link[1] if link else "").code
    except Http404 as error:
        raise PermissionDenied from error


def sign_up(*, user: User, next_url: str) -> Campaign | None:
    """An invite that admits someone is spent at once, or a link for one person could open any number of accounts."""
    with writing():
        code = admitting_invite(next_url=next_url)
        user.save()
        return accept_invite(user=user, code=code) if code else None


def set_email(*, user: User, email: str) -> User:
    user.email = email
    user.save(update_fields=["email"])
    return user


def delete_account(*, user: User) -> None:
    rows = (Member.objects.filter(user=user), Entry.objects.filter(actor=user), Character.objects.filter(owner=user))
    known_in = {pk for each in rows for pk in each.values_list("campaign", flat=True).distinct()}
    leave_everything(user=user)
    update_in_batches(Note.objects.filter(author=user), author=None, author_name=FORMER_MEMBER)
    with writing():
        if user.memberships.exists():
            # They have just joined or started a campaign, in another tab.
            return delete_account(user=user)
        # Their name leaves the pages that are open.
        Campaign.objects.filter(pk__in=known_in, version__gte=0).update(version=F("version") + 1)
        user.delete()
