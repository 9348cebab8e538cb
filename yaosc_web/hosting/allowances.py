"""Rate limits that hold across every copy of the server, counted in the database."""

import math
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import OperationalError
from django.db.models import F
from django.utils import timezone

from campaigns.actions.transactions import writing
from campaigns.rules.words import count
from yaosc_web.hosting.digests import digest_of
from yaosc_web.hosting.models import Allowance

MINUTE = timedelta(minutes=1)
BLOCKS_IN_A_LIMIT = 20


class Exhausted(Exception):
    """A limit is used up for `seconds` more."""

    def __init__(self, until: datetime, what: str = "requests") -> None:
        self.seconds = max(1, math.ceil((until - timezone.now()).total_seconds()))
        amount, unit = (self.seconds, "second") if self.seconds <= 60 else (math.ceil(self.seconds / 60), "minute")
        self.reason = f"Too many {what}."
        self.detail = f"{self.reason} Try again in {count(amount, unit)}."
        super().__init__(self.detail)


@writing()
def take(name: str, *, limit: int, period: timedelta, amount: int = 1, renew: bool = False) -> tuple[int, datetime]:
    """Takes up to `amount`, and returns how much was granted and when the count starts again.

    The period runs from the first grant, or with `renew` from the latest.
    """
    now = timezone.now()
    # Names are hashed, since one may hold an address, or a password typed into the wrong box.
    row, _ = Allowance.objects.select_for_update().get_or_create(key=digest_of(name), defaults={"expires": now})
    if row.expires <= now:
        row.used = 0
    granted = max(0, min(amount, limit - row.used))
    if granted:
        if renew or row.expires <= now:
            row.expires = now + period
        row.used += granted
        row.save(update_fields=["used", "expires"])
    return granted, row.expires


def is_used(name: str) -> bool:
    return Allowance.objects.filter(key=digest_of(name), used__gt=0, expires__gt=timezone.now()).exists()


def give_back(name: str) -> None:
    Allowance.objects.filter(key=digest_of(name), used__gt=0).update(used=F("used") - 1)


def reset(name: str) -> None:
    Allowance.objects.filter(key=digest_of(name)).update(used=0)


@dataclass
class _Lease:
    expires: datetime
    left: int = 0
    taken: int = 0
    last: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)

    def renew(self, name: str, limit: int, now: datetime) -> None:
        if self.expires <= now:
            self.taken, self.expires = 0, now + MINUTE
        block = max(1, limit // BLOCKS_IN_A_LIMIT)
        self.left = min(block, limit - self.taken)
        # While the database takes no writes, reading goes on, and this process counts alone.
        with suppress(OperationalError), writing(hurried=True):
            self.left, self.expires = take(name, limit=limit, period=MINUTE, amount=self.left)
        self.taken += self.left
        self.last = self.left < block


class Leases:
    """One process's share of the per-minute limits.

    A write for each request would cost more than a poll does, so a process takes a twentieth of a limit at a time and
    spends it from memory. All copies together never pass a limit, but each other copy may sit on one unspent block.
    """

    def __init__(self) -> None:
        self._leases: dict[str, _Lease] = {}
        self._lock = threading.Lock()
        self._next_sweep = timezone.now() + MINUTE

    def spend(self, name: str, *, limit: int) -> None:
        now = timezone.now()
        if now >= self._next_sweep:
            self._sweep(now)
        with self._lock:
            lease = self._leases.get(name) or self._leases.setdefault(name, _Lease(expires=now))
        with lease.lock:
            if lease.expires <= now or not (lease.left or lease.last):
                lease.renew(name, limit, now)
            if not lease.left:
                raise Exhausted(lease.expires)
            lease.left -= 1

    def _sweep(self, now: datetime) -> None:
        long_ago = now - MINUTE
        with self._lock:
            self._next_sweep = now + MINUTE
            self._leases = {name: lease for name, lease in self._leases.items() if lease.expires > long_ago}
        with suppress(OperationalError), writing(hurried=True):
            Allowance.objects.filter(expires__lt=long_ago).delete()
