"""Login codes: one that a person makes for another device of theirs, and one by which a GM lets a player back in."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import get_random_string

from campaigns.actions.transactions import writing
from campaigns.actions.writer import Writer, open_writer
from campaigns.entries.logins import CodeMade, CodeUsed
from campaigns.models import Member
from campaigns.queries.campaign import find_member
from campaigns.rules.refusals import Refused
from yaosc_web.accounts.models import LoginCode, User
from yaosc_web.accounts.passwords import end_other_logins, lock_account
from yaosc_web.hosting import allowances
from yaosc_web.hosting.throttles import client_address

# These leave out the characters that look alike. Ten of them make 800 million million codes.
LETTERS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 10
MINUTES = 15
WRONG_TRIES, PAUSE = 10, timedelta(minutes=10)
WRONG_CODE = "That code is wrong, used or out of date. Check it, or get a new one."


def plain_code(typed: str) -> str:
    return "".join(each for each in typed.upper() if each.isalnum())


def live_code(user_id: int, *, gm_id: int | None = None) -> LoginCode | None:
    """The code that this person has made for themselves or, with `gm_id`, the one that this GM has made for them."""
    return LoginCode.objects.filter(user=user_id, gm=gm_id, expires__gt=timezone.now()).first()


def _make(user: User, gm_id: int | None = None) -> tuple[LoginCode, bool]:
    """Make a code, or renew the live one so that a double tap shows no dead code. Returns it, and whether it is new."""
    user.login_codes.filter(expires__lte=timezone.now()).delete()
    expires = {"expires": timezone.now() + timedelta(minutes=MINUTES)}
    new = {**expires, "code": get_random_string(CODE_LENGTH, LETTERS)}
    return LoginCode.objects.update_or_create(user=user, gm_id=gm_id, defaults=expires, create_defaults=new)


@writing()
def make_device_code(*, user: User) -> LoginCode:
    lock_account(user)
    return _make(user)[0]


def may_be_let_back_in(member: Member) -> bool:
    """Whether a GM may make a login code for this member: only if their account opens nothing that GMs cannot see."""
    user = member.user
    if user.has_usable_password() or user.is_host or member.role != "player":
        return False
    return user.memberships.count() == 1 and not user.tokens.exists()


def require_may_be_let_back_in(member: Member) -> None:
    if not may_be_let_back_in(member):
        way_on = "If they have forgotten it, the site's host can give them a link."
        raise Refused("has_password", f"{member.name} logs in with a password, so a GM cannot let them in. {way_on}")


def make_gms_code(writer: Writer, *, member_id: int) -> LoginCode:
    """A code that logs a player in on a new device, and out of all others."""
    member = find_member(writer.viewer, member_id)
    writer.viewer.require_gm()
    require_may_be_let_back_in(member)
    code, is_new = _make(member.user, writer.viewer.user_id)
    if is_new:
        writer.log(CodeMade(player=member.user.username, called=member.name))
    return code


def require_not_maker(typed: str, user_id: int) -> None:
    """Refuse a code that this user made as a GM.

    A GM who taps the link that they have just sent would use it up, and log out both the player and themselves.
    """
    if LoginCode.objects.filter(code=plain_code(typed), gm=user_id).exists():
        raise ValidationError("You made this code for a player, to use on their device. To lend them yours, log out.")


def _spend(code: LoginCode) -> User:
    """Lock the account, delete the code, and return the user. Of two requests with one code, the second is refused."""
    user = User.objects.select_for_update(no_key=True).filter(pk=code.user_id, is_active=True).first()
    if user is None or not LoginCode.objects.filter(pk=code.pk).delete()[0]:
        raise ValidationError(WRONG_CODE)
    return user


def _come_back(code: LoginCode) -> User:
    """Use a GM's code. With the campaign and the account locked, it checks again that the GM may let this player in."""
    member = Member.objects.filter(user=code.user_id).first()
    if member is None:
        raise ValidationError(WRONG_CODE)
    with open_writer(code.user, member.campaign_id) as writer:
        member.user = user = _spend(code)
        if not (may_be_let_back_in(member) and writer.campaign.members.filter(user=code.gm_id, role="gm").exists()):
            raise ValidationError(WRONG_CODE)
        end_other_logins(user)
        writer.log(CodeUsed())
    return user


@writing()
def use_code(typed: str, *, mark: str = "") -> User:
    """Spends a code, and returns whom it logs in. `mark` is the browser's, from `arrival_mark`."""
    code = LoginCode.objects.filter(code=plain_code(typed), expires__gt=timezone.now()).first()
    if code is None:
        raise ValidationError(WRONG_CODE)
    user = _come_back(code) if code.gm_id else _spend(code)
    user.arrival, user.last_login = mark, timezone.now()
    user.save(update_fields=["arrival", "last_login"])
    return user


def count_try(request: HttpRequest) -> None:
    """Count a try at a code against the address, until `forgive_try`. Raises `Exhausted` after too many wrong ones."""
    granted, until = allowances.take(f"login codes {client_address(request)}", limit=WRONG_TRIES, period=PAUSE)
    if not granted:
        raise allowances.Exhausted(until, "wrong codes")


@writing()
def forgive_try(request: HttpRequest) -> None:
    allowances.give_back(f"login codes {client_address(request)}")
