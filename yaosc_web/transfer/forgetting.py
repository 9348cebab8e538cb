"""Taking a deleted account's names out of imported campaigns.

An imported row has only a name, and no link to an account. Anyone may take a name, so it counts as this account's only:
- in a campaign that the account has been in; or
- in what may be a copy of one, and then only on rows that are no older than the account.
Where someone else in those campaigns goes by the same name, it counts only on a copy of a row that the account wrote.
"""

from django.db.models import F, Q

from campaigns.actions.clearing import update_in_batches
from campaigns.actions.transactions import writing
from campaigns.models import Campaign, Entry, Member, Request
from campaigns.rules.words import FORMER_MEMBER
from research.models import Note
from yaosc_web.accounts.actions import BEFORE_ERASING
from yaosc_web.accounts.models import User
from yaosc_web.transfer.models import FormerPlayer

# Each model that holds a person's name: its link to the account, and its path to the campaign.
SIGNED = (
    (Entry, "actor", "campaign"),
    (Note, "author", "project__campaign"),
    (Request, "author", "character__campaign"),
)


def _names_of(user: User) -> set[str]:
    in_logs = Entry.objects.filter(actor=user).values_list("actor_name", flat=True).distinct()
    at_tables = user.memberships.values_list("name", flat=True)
    return {user.username, user.get_short_name(), *at_tables, *in_logs} - {"", FORMER_MEMBER}


def _possible_copies(user: User, known_in: set[int]) -> set[int]:
    """The campaigns that one of the user's GMs runs, and those that name the user as a former player."""
    gms = Member.objects.filter(campaign__in=known_in, role="gm").values("user")
    run_by_them = Member.objects.filter(user__in=gms, role="gm").values_list("campaign", flat=True)
    naming = FormerPlayer.objects.filter(username=user.username).values_list("character__campaign", flat=True)
    return {*run_by_them, *naming} - known_in


def forget_imported_names(user: User, known_in: set[int]) -> None:
    names, copies = _names_of(user), _possible_copies(user, known_in)
    theirs = set(known_in)
    others = Member.objects.filter(campaign__in=known_in | copies).exclude(user=user)
    only_theirs = names - set(others.filter(name__in=names).values_list("name", flat=True))
    for model, person, campaign in SIGNED:
        where = Q(**{f"{campaign}__in": known_in}) | Q(**{f"{campaign}__in": copies}, created__gte=user.date_joined)
        written = model._default_manager.filter(**{person: user}).values("created")
        certain = Q(**{f"{person}_name__in": only_theirs}) | Q(created__in=written)
        rows = model._default_manager.filter(where, certain, **{person: None, f"{person}_name__in": names})
        theirs.update(rows.values_list(campaign, flat=True).distinct())
        update_in_batches(rows, **{f"{person}_name": FORMER_MEMBER})
    # A character may have been handed to someone who never did a thing, and is named in the log only as its player.
    theirs.update(Entry.objects.filter(player=user, campaign__in=copies).values_list("campaign", flat=True))
    with writing():
        FormerPlayer.objects.filter(character__campaign__in=theirs, username__in=only_theirs).delete()
        Campaign.objects.filter(pk__in=theirs, version__gte=0).update(version=F("version") + 1)


BEFORE_ERASING.append(forget_imported_names)
