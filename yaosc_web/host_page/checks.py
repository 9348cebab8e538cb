"""The check of the set-up, as far as the server can see it. `host.js` adds what only the browser can."""

import ipaddress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Max, Min
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from campaigns.models import Campaign, Schedule
from campaigns.web.links import LOOPBACK
from yaosc_web.accounts.models import User
from yaosc_web.hosting import backup_folder
from yaosc_web.hosting.backup_folder import BY_HAND, DAILY, WEEKLY
from yaosc_web.hosting.proxies import without_port

# Headers in which a platform or a service such as Cloudflare names the visitor.
VISITOR_HEADERS = ("CF-Connecting-IP", "Fly-Client-IP", "True-Client-IP")
TICK_IS_LATE = timedelta(minutes=10)
BACKUP_IS_LATE = timedelta(hours=25)
FIRST_BACKUP_IS_LATE = timedelta(minutes=2)
GO_ONLINE = "To put the site online, follow one of the three ways at the top of the manual's page on hosting."


@dataclass(frozen=True)
class Verdict:
    """What was found, followed by the moment `when` if there is one. A fault's `advice` says what to do."""

    state: Literal["fine", "note", "fault"]
    found: str
    advice: str = ""
    when: datetime | None = None


def _is_public(address: str) -> bool:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_global


def address(request: HttpRequest) -> Verdict:
    used = f"{request.scheme}://{request.get_host()}"
    links = settings.PUBLIC_URL or settings.LAN_URL
    if used == settings.PUBLIC_URL:
        return Verdict("fine", f"Invites and other links lead to {used}.")
    if urlsplit(used).hostname not in LOOPBACK:
        if not settings.PUBLIC_URL:
            return Verdict("fine", f"Invites and other links lead to {used}, on your own network.")
        advice = f"If players should come here too, set YAOSC_PUBLIC_URL to {used} and restart."
        return Verdict("fault", f"You came to {used}, but invites lead to {links}.", advice)
    if links:
        return Verdict("note", f"You are at the server's own computer. Invites lead to {links}.", "Try it on a phone.")
    advice = "Serve with --host 0.0.0.0 to let in the phones at your table. With Docker, set YAOSC_PUBLIC_URL."
    return Verdict("note", "Invites work only on this computer.", advice)


def https(request: HttpRequest) -> Verdict:
    if settings.BEHIND_TLS_PROXY:
        return Verdict("fine", "The site's address is https, and logins are sent over nothing else.")
    if _is_public(request.META["REMOTE_ADDR"]) or "X-Forwarded-For" in request.headers:
        return Verdict("fault", "You came from outside, and passwords travel unencrypted.", GO_ONLINE)
    return Verdict("note", "It is off. That will do at home, but phones get no notifications.", GO_ONLINE)


def visitor(request: HttpRequest) -> Verdict:
    """Check that the server sees the visitor's own address, and not the proxy's.

    If all visitors share one address, one stranger's wrong passwords pause everyone.
    """
    seen, header = request.META["REMOTE_ADDR"], settings.CLIENT_IP_HEADER
    if not settings.BEHIND_TLS_PROXY:
        return Verdict("fine", f"The server sees you as {seen}.")
    shared = f"The server sees you as {seen}, which is the proxy. So all visitors share one limit on wrong passwords."
    named = without_port(request.headers.get(header, "").rpartition(",")[2].strip())
    if named and named != seen:
        return Verdict("fault", shared, f"Add {seen} to YAOSC_TRUSTED_PROXY and restart.")
    for other in VISITOR_HEADERS:
        if request.headers.get(other, seen) != seen:
            advice = f"If all visitors come through the service that sends {other}, set YAOSC_CLIENT_IP_HEADER={other}."
            return Verdict("fault", shared, advice)
    if not named:
        advice = f"Have the proxy send {header}, or name the header that it does send in YAOSC_CLIENT_IP_HEADER."
        return Verdict("fault", shared, advice)
    if _is_public(seen):
        advice = "A search for “what is my IP” should agree. If not, set YAOSC_CLIENT_IP_HEADER as your platform says."
        return Verdict("fine", f"The server sees you as {seen}.", advice)
    advice = (
        "Look again from a phone with Wi-Fi and any VPN off. If it is still private, it is a proxy's: "
        "set YAOSC_CLIENT_IP_HEADER to the header in which that proxy names the visitor."
    )
    return Verdict("note", f"The server sees you as {seen}, which is a private address.", advice)


def stream() -> Verdict:
    return Verdict("note", "Only a browser with JavaScript can try them.")


def clock() -> Verdict:
    return Verdict("note", "The server's clock reads", "It should agree with yours.", timezone.now())


def mail() -> Verdict:
    if settings.SENDS_MAIL:
        return Verdict("note", f"It goes through {settings.EMAIL_HOST}, from {settings.DEFAULT_FROM_EMAIL}.")
    advice = "With YAOSC_EMAIL_URL, people can ask for their own."
    return Verdict("note", "None is sent, so links for forgotten passwords come from you.", advice)


def disk() -> Verdict:
    free, needed = backup_folder.free_space(), backup_folder.room_needed()
    found = f"{filesizeformat(free)} is free. The database takes {filesizeformat(backup_folder.database_size())}."
    if free >= needed:
        return Verdict("fine", found)
    advice = f"A new backup needs {filesizeformat(needed)} free. Delete old ones, or give the disk more room."
    return Verdict("fault", found, advice)


def last_tick() -> Verdict:
    due = Campaign.objects.aggregate(first=Min("next_tick"))["first"]
    if due and due < timezone.now() - TICK_IS_LATE:
        advice = f"Ticks need `{settings.COMMAND} serve` to be running. If it is, its log says why this one waits."
        return Verdict("fault", "A campaign's clock has been due to tick since", advice, due)
    if last := Schedule.objects.aggregate(last=Max("last_tick"))["last"]:
        return Verdict("fine", "No campaign's clock is late. The last tick was that of", when=last)
    return Verdict("fine", "No clock has had to tick yet." if due else "No campaign runs on a real-time clock.")


def last_backup() -> Verdict:
    last = next((each.made for each in backup_folder.listed(DAILY, WEEKLY, BY_HAND)), None)
    found = "The last was made on" if last else "None has been made."
    if last and last > timezone.now() - BACKUP_IS_LATE:
        return Verdict("fine", found, when=last)
    if not settings.DAILY_BACKUPS:
        return Verdict("fault", found, "Set YAOSC_BACKUPS=daily, unless the database is backed up elsewhere.", last)
    if not last and not User.objects.filter(date_joined__lt=timezone.now() - FIRST_BACKUP_IS_LATE).exists():
        return Verdict("note", "The site is new. Its first is made within a minute.")
    advice = "One is due within a minute of the server's start. Choose Back up now: if that fails, it says why."
    return Verdict("fault", found, advice, last)


def sign_up() -> Verdict:
    if settings.INVITE_ONLY:
        return Verdict("fine", "It takes an invite, or a link from you.")
    if settings.BEHIND_TLS_PROXY:
        return Verdict("note", "Anyone on the internet can make an account.", "To stop that, set YAOSC_SIGNUP=invite.")
    return Verdict("fine", "Anyone who can reach the site can make an account.")


def findings(request: HttpRequest) -> list[tuple[str, str, Verdict]]:
    """Run every check. Each result comes with its id on the page and its title."""
    debugging = Verdict("fault", "It is on, and shows secrets to any visitor.", "Remove YAOSC_DEBUG and restart.")
    return [
        *([("debug", "Debug mode", debugging)] if settings.DEBUG else []),
        ("address", "Address", address(request)),
        ("https", "https", https(request)),
        ("visitor", "Visitor's address", visitor(request)),
        ("sign-up", "Sign-up", sign_up()),
        ("stream", "Live updates", stream()),
        ("clock", "Clock", clock()),
        ("mail", "Mail", mail()),
        ("disk", "Disk", disk()),
        ("tick", "Last tick", last_tick()),
        ("backup", "Last backup", last_backup()),
    ]
