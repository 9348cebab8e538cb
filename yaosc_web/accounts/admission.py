"""Who may make an account: the first with the set-up code, and later ones with an invite or the host's link."""

import re
import secrets
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string

from campaigns.actions.transactions import writing
from campaigns.queries.invites import usable_invite
from yaosc_web.accounts.models import SignupLink, User
from yaosc_web.hosting import allowances
from yaosc_web.hosting.digests import digest_of
from yaosc_web.hosting.models import SetupCode
from yaosc_web.hosting.throttles import client_address

INVITE_PATH = re.compile(r"/join/([\w-]+)/")
# These leave out the characters that look alike.
CODE_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"
TRIES_AT_THE_CODE = 8
PAUSE = timedelta(minutes=10)
LINK_LASTS = timedelta(days=7)
WRONG_CODE = "That is not the set-up code."


def signup_path(code: str = "") -> str:
    return reverse("signup") + (f"?{urlencode({'code': code})}" if code else "")


def needs_setup_code() -> bool:
    return bool(settings.BEHIND_TLS_PROXY or settings.SETUP_CODE) and not User.objects.exists()


def _new_code() -> str:
    return "-".join(get_random_string(4, CODE_CHARACTERS) for _ in range(5))


@writing()
def stored_setup_code() -> str:
    """The code that all copies of the server share, made on first use. Its row stays locked until the commit."""
    return SetupCode.objects.select_for_update().get_or_create(pk=1, defaults={"code": _new_code})[0].code


def forget_setup_code() -> None:
    """Delete the set-up code. It may live on in logs, and must not work again if every account is later deleted."""
    SetupCode.objects.all().delete()


def _plain(code: str) -> str:
    # A phone capitalises unasked, and a + that is pasted into an address arrives as a space.
    return re.sub(r"[\s+-]", "", code).casefold()


def _require_setup_code(typed: str) -> None:
    if not constant_time_compare(_plain(typed), _plain(settings.SETUP_CODE or stored_setup_code())):
        raise ValidationError(WRONG_CODE)


def try_setup_code(request: HttpRequest, typed: str) -> None:
    """Raises `ValidationError` for a wrong code, and `Exhausted` after too many from one address."""
    name = f"set-up codes {client_address(request)}"
    granted, until = allowances.take(name, limit=TRIES_AT_THE_CODE, period=PAUSE, renew=True)
    if not granted:
        raise allowances.Exhausted(until, "wrong codes")
    _require_setup_code(typed)
    with writing():
        allowances.reset(name)


def is_first_account() -> bool:
    """Whether no account exists yet. Call it in the transaction that makes one.

    It locks the set-up code's row, so that of two simultaneous sign-ups only one counts as the first.
    """
    if User.objects.exists():
        return False
    stored_setup_code()
    return not User.objects.exists()


@writing()
def new_signup_link(*, host: User) -> str:
    """Make a one-use link at which someone can sign up without an invite, and return its path."""
    code = secrets.token_urlsafe(18)
    SignupLink.objects.filter(expires__lte=timezone.now()).delete()
    SignupLink.objects.create(host=host, digest=digest_of(code), expires=timezone.now() + LINK_LASTS)
    return signup_path(code)


def _usable_link(code: str) -> QuerySet[SignupLink]:
    return SignupLink.objects.filter(digest=digest_of(code), expires__gt=timezone.now(), host__is_host=True)


def admitting_invite(*, next_url: str, code: str) -> str | None:
    """The invite that this visitor's sign-up would spend, or None if they need none. Raises `PermissionDenied`."""
    if not settings.INVITE_ONLY or not User.objects.exists() or _usable_link(code).exists():
        return None
    link = INVITE_PATH.fullmatch(urlsplit(next_url).path)
    try:
        return usable_invite(link[1] if link else "").code
    except Http404 as error:
        raise PermissionDenied from error


def may_sign_up(next_url: str = "") -> bool:
    """Whether a link to the sign-up page would lead to its form."""
    try:
        admitting_invite(next_url=next_url, code="")
    except PermissionDenied:
        return False
    return True


def admit(*, next_url: str, code: str) -> str | None:
    """Checks the set-up code or spends the host's link, inside a sign-up's transaction. Returns any invite to spend."""
    if needs_setup_code():
        _require_setup_code(code)
    if link := _usable_link(code).select_for_update(of=["self"]).first():
        link.delete()
        return None
    return admitting_invite(next_url=next_url, code="")
