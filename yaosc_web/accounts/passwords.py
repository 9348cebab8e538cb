"""Checking passwords, with limits on guessing, and replacing them."""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from campaigns.actions.transactions import writing
from campaigns.rules.names import name_key
from campaigns.rules.refusals import Refused
from yaosc_web.accounts.models import User
from yaosc_web.accounts.usernames import stored_username
from yaosc_web.hosting import allowances
from yaosc_web.hosting.throttles import client_address

MAX_PASSWORD_LENGTH = 256
# Hooks by which higher packages revoke their own ways into an account when its password changes.
MORE_TO_REVOKE: list[Callable[[User], None]] = []
TRIES_FOR_A_NAME = 8
TRIES_FOR_AN_ADDRESS = 100
# This limit counts right passwords too, since each takes a third of a second to hash.
CHECKS_FOR_AN_ADDRESS = 200
PAUSE = timedelta(minutes=10)


def _take_try(name: str, *, limit: int, renew: bool, what: str = "wrong passwords") -> None:
    granted, until = allowances.take(name, limit=limit, period=PAUSE, renew=renew)
    if not granted:
        raise allowances.Exhausted(until, what)


def check_password(request: HttpRequest, *, username: str, password: str) -> User | None:
    """The user, or None if the password is wrong. Raises `Exhausted` after too many checks, or wrong ones.

    Tries count against a name *and* an address, so a stranger locks out nobody else. Each is counted before the slow
    check and forgiven after it, so guesses sent all at once count too. Call it outside any transaction.
    """
    username = stored_username(username)
    address = f"passwords {client_address(request)}"
    # Guesses at an old password say nothing about a new one, so a new one starts the count again at every address.
    guessed_at = User.objects.filter(username=username).values_list("password", flat=True).first()
    name = f"{address} {name_key(username)} {guessed_at}"
    with writing():
        _take_try(name, limit=TRIES_FOR_A_NAME, renew=True)
        if settings.RATE_LIMIT:
            _take_try(address, limit=TRIES_FOR_AN_ADDRESS, renew=False)
            _take_try(f"all {address}", limit=CHECKS_FOR_AN_ADDRESS, renew=False, what="logins from your network")
    user = authenticate(request, username=username, password=password)
    if user is not None:
        with writing():
            allowances.reset(name)
            allowances.give_back(address)
    return user


def lock_account(user: User, *, or_password: str = "") -> None:
    """Locks the account's row until the commit. Refuses a request whose login has been ended since it set out."""
    as_it_was = User.objects.filter(pk=user.pk, password__in=(user.password, or_password or user.password))
    if not as_it_was.select_for_update(no_key=True):
        raise Refused("logged_out", "This device has just been logged out, so nothing was changed.")


def _replace_password(user: User, new_hash: str) -> None:
    """Store a new hash, and delete the account's tokens, codes and links.

    That also ends every login, stream and notification, since they are bound to the hash.
    """
    user.password, user.last_login, user.arrival = new_hash, timezone.now(), ""
    user.save(update_fields=["password", "last_login", "arrival"])
    user.tokens.all().delete()
    user.login_codes.all().delete()
    user.signup_links.all().delete()
    for revoke in MORE_TO_REVOKE:
        revoke(user)


def set_password(*, user: User, password: str) -> None:
    """Set a password, and close every other way into the account, which whoever could log in before may have opened."""
    # The two halves of a double tap must store the same hash, or the slower would end the other's login.
    salt = salted_hmac("password salt", user.password, algorithm="sha256").hexdigest()[:32]
    new_hash = make_password(password, salt)
    with writing():
        lock_account(user, or_password=new_hash)
        _replace_password(user, new_hash)


def end_other_logins(user: User) -> None:
    """Closes every way into an account that has no password, and leaves it with none. Lock the account first."""
    user.email = ""
    user.save(update_fields=["email"])
    _replace_password(user, make_password(None))


def reset_path(user: User) -> str:
    """The path at which a user chooses a new password. It stops working once the password changes or they log in."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_id, default_token_generator.make_token(user)])
