"""One transaction for each request that writes, and once only for each idempotency key."""

import json
import logging
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from time import thread_time
from typing import Any

from django.core.exceptions import BadRequest
from django.core.serializers.json import DjangoJSONEncoder
from django.db import OperationalError, connection, transaction
from django.db.models import F

from campaigns.actions.rehearsals import Rehearsal
from campaigns.actions.space import Meter
from campaigns.actions.statements import insert
from campaigns.actions.turns import sqlite_transaction
from campaigns.models import Campaign, Receipt
from campaigns.queries.belongings import measure
from campaigns.queries.prepared import rows_where
from campaigns.rules.dice import Luck
from campaigns.rules.refusals import Refused

log = logging.getLogger(__name__)

LONGEST_REPLY = 256 * 1024
NOT_KEPT = json.dumps({"reply": None})
# An action that has computed for so long, with the lock held, is started again as a rehearsal.
QUICK_SECONDS = 0.25
# After so many have been spoilt by other changes to the campaign, the action takes the lock for as long as it needs.
MOST_REHEARSALS = 3

_thread = threading.local()
# By campaign, what is set when its rehearsal is over. Its other writers wait for that, as for any lock of its own.
_rehearsing: dict[int, threading.Event] = {}
# Each request that waits takes up a thread, and the other campaigns need some.
_MAY_WAIT = threading.Semaphore(2)


@dataclass
class _Work:
    meter: Meter = field(default_factory=Meter)
    afterwards: list[Callable[[], None]] = field(default_factory=list)
    repeatable: bool = False
    may_rehearse: bool = False
    quick_until: float = math.inf

    def __call__(self, *query: Any) -> Any:
        if thread_time() > self.quick_until:
            takes_long()
        return self.meter(*query)


@contextmanager
def _doing(work: _Work) -> Iterator[None]:
    _thread.work = work
    try:
        with connection.execute_wrapper(work):
            yield
    finally:
        _thread.work = None


@contextmanager
def writing(campaign_id: int | None = None, *, hurried: bool = False) -> Iterator[None]:
    """A transaction. Inside another, it is simply part of that one.

    What it stores counts against the campaign's owner. A `hurried` one fails rather than wait for another process.
    """
    rehearsal = _rehearsing.get(campaign_id or 0)
    if work := getattr(_thread, "work", None):
        if rehearsal and work.repeatable:
            start_again_after(partial(_wait_for, rehearsal))
        if campaign_id and not work.meter.campaign_id:
            work.quick_until = thread_time() + QUICK_SECONDS
        work.meter.campaign_id = campaign_id or work.meter.campaign_id
        yield
        return
    if rehearsal:
        rehearsal.wait()
    work = _Work(Meter(campaign_id))
    with sqlite_transaction(hurried=hurried) if connection.vendor == "sqlite" else transaction.atomic():
        with _doing(work):
            yield
        if work.meter.charge():
            work.afterwards.append(partial(measure_afresh, work.meter.campaign_id or 0))
    for job in work.afterwards:
        try:
            job()
        except (OperationalError, Refused) as error:
            # The request itself has been saved, and must say so. What it leaves is found by the background thread.
            log.warning("What follows a request must wait: %s", error)


def _wait_for(rehearsal: threading.Event) -> None:
    if not _MAY_WAIT.acquire(blocking=False):
        raise Refused("busy", "A large change is being saved, so nothing was done. Try again in a few seconds.")
    rehearsal.wait()
    _MAY_WAIT.release()


def after_writing(job: Callable[[], None]) -> None:
    """Once this transaction has been committed, and its locks let go."""
    _thread.work.afterwards.append(job)


def meter() -> Meter:
    return _thread.work.meter


def measure_afresh(campaign_id: int) -> None:
    campaign = Campaign.objects.filter(pk=campaign_id)
    with snapshot():
        error = sum(campaign.values_list("size", flat=True)) - measure(campaign_id)
    with writing():
        campaign.update(size=F("size") - error)


@dataclass
class _TooSoon(Exception):
    job: Callable[[], object]


def start_again_after(job: Callable[[], object]) -> None:
    """Roll the request back, do the job outside its locks, and run the request again.

    It returns, having done nothing, outside `run_once` or if the request has itself left a job for afterwards.
    """
    if _thread.work.repeatable and not _thread.work.afterwards:
        raise _TooSoon(job)


@dataclass
class _TakesLong(Exception):
    campaign_id: int


def takes_long() -> None:
    """Start the request again as a rehearsal, which sees only the campaign that is open and the one in its URL."""
    if _thread.work.may_rehearse and (campaign_id := meter().campaign_id):
        raise _TakesLong(campaign_id)


def never_rehearse() -> None:
    _thread.work.may_rehearse = False


@dataclass(frozen=True)
class Key:
    """An idempotency key, and the path of the request that brought it."""

    text: str
    path: str


class KeyReused(BadRequest):
    """The key has been spent on another path, whose reply would claim something that was never done."""


def first_reply(user: Any, key: Key | None) -> Any:
    """The reply that this key has had already, or None."""
    if not key or not (receipts := rows_where(Receipt, user_id=user.pk, key=key.text)):
        return None
    match json.loads(receipts[0].reply):
        case {"path": path} if path != key.path:
            raise KeyReused
        case {"reply": None}:
            raise Refused("already_done", "This was done the first time that it was sent, and was not done again.")
        # A receipt stored by 1.0.0 has no path, and a page's is the bare reply.
        case {"reply": reply} | reply:
            return reply


def _kept(key: Key | None, reply: Any) -> str:
    kept = key and json.dumps({"path": key.path, "reply": reply}, cls=DjangoJSONEncoder)
    return _kept(key, None) if kept and len(kept) > LONGEST_REPLY else kept or ""


def _keep(user: Any, key: Key | None, kept: str) -> None:
    if key:
        insert(Receipt(user_id=user.pk, key=key.text, reply=kept, campaign_id=meter().campaign_id))


def _rehearse(campaign_id: int, source_id: int, user: Any, key: Key | None, work: Callable[[], Any]) -> Any:
    """The reply, or None if it has to be tried again. PostgreSQL locks only this campaign, so needs no copy."""
    with ExitStack() as stack:
        if (ours := threading.Event()) is not (theirs := _rehearsing.setdefault(campaign_id, ours)):
            _wait_for(theirs)
            return None
        stack.callback(ours.set)
        stack.callback(_rehearsing.pop, campaign_id)
        if first := first_reply(user, key):
            return first
        if connection.vendor != "sqlite":
            with writing():
                after_writing(stack.close)
                _keep(user, key, _kept(key, reply := work()))
            return reply
        stack.enter_context(closing(connection))
        # The rehearsal checks them itself. SQLite would do it while saving, and take three times as long.
        stack.enter_context(connection.constraint_checks_disabled())
        with writing():
            rehearsal, rehearsed = Rehearsal(campaign_id, source_id), _Work()

        @stack.callback
        def give_back_ids() -> None:
            with suppress(OperationalError), writing():
                rehearsal.give_back_ids()

        with rehearsal.on_a_copy(), _doing(rehearsed):
            reply = work()
        kept = _kept(key, reply)
        with writing():
            if not rehearsal.is_current():
                return None
            rehearsal.save()
            vars(meter()).update(vars(rehearsed.meter))
            _keep(user, key, kept)
            for job in (stack.close, *rehearsed.afterwards):
                after_writing(job)
        return reply


def run_once(user: Any, key: Key | None, work: Callable[[], Any], campaign_id: int = 0) -> Any:
    """Do the work and return its reply, unless this user's key has a reply already; then return that.

    The receipt is written in the work's own transaction, and its unique key is the guard: a repeat, even a
    simultaneous one on another server, fails there or is refused sooner, and all that it did is rolled back.
    The reply cannot be None. Work that copies from the campaign in its URL into another needs that `campaign_id`.
    """
    rehearsals, work = 0 if connection.in_atomic_block else MOST_REHEARSALS, Luck(work).run
    while True:
        try:
            try:
                with writing():
                    _thread.work.repeatable, _thread.work.may_rehearse = True, rehearsals > 0
                    reply = work()
                    never_rehearse()
                    _keep(user, key, _kept(key, reply))
                    return reply
            except _TooSoon as early:
                early.job()
            except _TakesLong as long:
                rehearsals -= 1
                if (reply := _rehearse(long.campaign_id, campaign_id, user, key, work)) is not None:
                    return reply
        except Exception:
            first = first_reply(user, key)
            if first is None:
                raise
            return first


def run_as_server(campaign_id: int, work: Callable[[], Any]) -> Any:
    """The server's own work is never turned away as busy."""
    while True:
        if rehearsal := _rehearsing.get(campaign_id):
            rehearsal.wait()
        try:
            return run_once(None, None, work)
        except Refused as refusal:
            if refusal.code != "busy":
                raise


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database as it was at one moment, and no writer waits for it."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Django's own transactions begin IMMEDIATE here, which would stop play until the last row was read.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
