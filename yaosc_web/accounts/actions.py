"""Opening and closing accounts."""

from django.db.models import F

from campaigns.actions.clearing import update_in_batches
from campaigns.actions.invites import accept_invite
from campaigns.actions.members import FORMER_MEMBER, leave_everything
from campaigns.actions.transactions import writing
from campaigns.models import Campaign, Character, Entry, Member
from research.models import Note
from yaosc_web.accounts import admission
from yaosc_web.accounts.models import User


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
        admission.forget_setup_code()
