"""What the host can do. Those that hand out a way into other people's data are behind a password prompt."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import get_connection, send_mail
from django.core.management import CommandError
from django.http import Http404

from campaigns.actions.transactions import writing
from campaigns.rules.names import name_key
from campaigns.rules.refusals import Refused
from campaigns.rules.words import and_list
from yaosc_web.accounts.admission import new_signup_link
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import reset_path
from yaosc_web.accounts.usernames import namesakes, stored_username
from yaosc_web.hosting import allowances, backup_folder
from yaosc_web.hosting.backup_folder import BY_HAND, Backup

MOST_SUGGESTIONS = 8
MAIL_TESTS_A_MINUTE = 3
SECONDS_FOR_ANOTHER_BACKUP = 60


class SharedName(Exception):
    """Several accounts go by the name that was given."""

    def __init__(self, accounts: list[User]) -> None:
        self.accounts = accounts


def require_host(user: User) -> None:
    if not user.is_host:
        raise Http404


def find_account(username: str) -> User:
    """Raises `ValidationError`, which names any accounts that are called something like it."""
    accounts = User.objects.filter(is_active=True)
    if user := accounts.filter(username=stored_username(username)).first():
        return user
    alike = accounts.filter(username_key__contains=name_key(username)[:3]).order_by("username_key")
    names = list(alike.values_list("username", flat=True)[:MOST_SUGGESTIONS])
    hint = f" These are like it: {and_list(names)}." if names else ""
    raise ValidationError(f"There is no account called “{username}”.{hint}")


def set_host(*, user: User, is_host: bool) -> None:
    """Make a user a host, or not. It checks no rights, since only the command line calls it."""
    if is_host and not user.has_usable_password():
        raise ValidationError(f"A host needs a password, and {user.username} has none. They set one under Account.")
    user.is_host = is_host
    with writing():
        user.save(update_fields=["is_host"])
        if not is_host:
            user.signup_links.all().delete()


def password_link(*, host: User, username: str, chosen: str = "") -> tuple[User, str]:
    """The account, and the path at which its owner chooses a new password.

    Anna2 calls herself Anna, and must not be sent Anna's link. So a name that several go by raises `SharedName`, unless
    `chosen` is the username of one of them.
    """
    require_host(host)
    user = find_account(username)
    if others := namesakes(user):
        accounts = {each.username: each for each in (user, *others)}
        if chosen not in accounts:
            raise SharedName(list(accounts.values()))
        user = accounts[chosen]
    return user, reset_path(user)


def gm_link(*, host: User) -> str:
    require_host(host)
    return new_signup_link(host=host)


def try_mail(*, host: User) -> None:
    """Writes to the host, or only logs in to the mail server if they have given no address."""
    require_host(host)
    if not settings.SENDS_MAIL:
        raise Refused("mail_failed", "No mail server is set. Name one in YAOSC_EMAIL_URL.")
    granted, until = allowances.take("mail tests", limit=MAIL_TESTS_A_MINUTE, period=allowances.MINUTE)
    if not granted:
        raise allowances.Exhausted(until, "tests of the mail")
    try:
        with get_connection() as server:
            if host.email:
                message = f"Mail from {settings.PUBLIC_URL} reaches you."
                send_mail("A test of YAOSC Downtime's mail", message, None, [host.email], connection=server)
    except (OSError, ValueError) as error:
        advice = "Check YAOSC_EMAIL_URL and YAOSC_EMAIL_FROM, and that the server may call out on that port."
        raise Refused("mail_failed", f"The mail did not go: {error}. {advice}") from error


def back_up_now(*, host: User, key: str) -> None:
    """Makes one backup for each idempotency key. It is kept until the host deletes it."""
    require_host(host)
    receipt = f"backup {key}"
    try:
        with backup_folder.locked(wait=SECONDS_FOR_ANOTHER_BACKUP):
            if not (key and allowances.is_used(receipt)):
                backup_folder.add(BY_HAND)
                allowances.take(receipt, limit=1, period=timedelta(days=1))
    except CommandError as error:
        raise Refused("backup_failed", str(error)) from error


def find_backup(*, host: User, name: str) -> Backup:
    require_host(host)
    for each in backup_folder.listed():
        if each.file.stem == name:
            return each
    raise Http404


def backup_file(*, host: User, name: str) -> Path:
    file = find_backup(host=host, name=name).file
    if Path(f"{file}-wal").exists():
        detail = f"Part of this backup is in a second file, {file.name}-wal. Restore it on the server, where both are."
        raise Refused("backup_in_parts", detail)
    return file


def delete_backup(*, host: User, name: str) -> None:
    file = find_backup(host=host, name=name).file
    for side in ("", "-wal", "-shm"):
        Path(f"{file}{side}").unlink(missing_ok=True)
