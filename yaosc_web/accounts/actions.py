"""Opening and closing accounts."""

from collections.abc import Callable
from contextlib import suppress

from django.db.models import F
from django.utils import timezone

from campaigns.actions.clearing import ABANDONED_AFTER, update_in_batches
from campaigns.actions.invites import accept_invite
from campaigns.actions.members import leave_everything, prepare_to_leave
from campaigns.actions.transactions import writing
from campaigns.models import Campaign, Character, Entry, Member
from campaigns.rules.refusals import Refused
from campaigns.rules.words import FORMER_MEMBER
from research.models import Note
from yaosc_web.accounts import admission
from yaosc_web.accounts.models import User

# Hooks that are called with an account that is being deleted, and the ids of its campaigns. They may be called twice.
BEFORE_ERASING: list[Callable[[User, set[int]], None]] = []


def add_account(*, user: User) -> None:
    """Saves a new account, with no check of who asks. The first is the host."""
    with writing():
        user.is_host = admission.is_first_account()
        user.save()


def sign_up(*, user: User, next_url: str, code: str = "") -> Campaign | None:
    """Makes the account if the visitor may have one, and returns the campaign that their invite has put them in.

    An invite that admits someone is spent at once, or a link for one person could open any number of accounts.
    """
    with writing():
        user.is_host = admission.is_first_account()
        invite = admission.admit(next_url=next_url, code=code)
        user.save()
        return accept_invite(user=user, code=invite, is_new=True) if invite else None


def set_email(*, user: User, email: str) -> User:
    user.email = email
    user.save(update_fields=["email"])
    return user


def delete_account(*, user: User) -> None:
    """Close the account at once, and then delete it. If that is cut off, `finish_deletions` takes it up again."""
    account = User.objects.filter(pk=user.pk)
    try:
        with writing():
            prepare_to_leave(user=user)
            account.update(is_active=False, deletion_started=timezone.now())
        _erase(user)
    except Refused:
        # They own a campaign with other members, perhaps passed to them just now. Reopen the account so they can hand
        # it on.
        account.update(is_active=True, deletion_started=None)
        raise


def finish_deletions() -> None:
    """Delete the accounts whose deletion was cut off, as by a crash."""
    for user in User.objects.filter(deletion_started__lt=timezone.now() - ABANDONED_AFTER):
        with suppress(Refused):
            delete_account(user=user)


def _erase(user: User) -> None:
    rows = (Member.objects.filter(user=user), Entry.objects.filter(actor=user), Character.objects.filter(owner=user))
    known_in = {pk for each in rows for pk in each.values_list("campaign", flat=True).distinct()}
    for forget in BEFORE_ERASING:
        forget(user, known_in)
    leave_everything(user=user)
    update_in_batches(Note.objects.filter(author=user), author=None, author_name=FORMER_MEMBER)
    with writing():
        if user.memberships.exists():
            # They have just joined or started a campaign, in another tab.
            return _erase(user)
        # Raise these campaigns' versions, so that open pages refresh and drop the name.
        Campaign.objects.filter(pk__in=known_in, version__gte=0).update(version=F("version") + 1)
        user.delete()
        admission.forget_setup_code()
