"""One transaction for each request that writes, and once only for each idempotency key."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import BadRequest
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction

from campaigns.models import Receipt

# SQLite has one writer, and makes the others sleep and retry. Queueing them here is far quicker.
_SQLITE_WRITER = threading.Lock()
# Whoever waits for it holds this, so a thread that writes batch after batch cannot keep going first.
_NEXT_IN_LINE = threading.Lock()
_thread = threading.local()


@contextmanager
def _in_turn() -> Iterator[None]:
    with _NEXT_IN_LINE:
        _SQLITE_WRITER.acquire()
    try:
        yield
    finally:
        _SQLITE_WRITER.release()


@contextmanager
def writing() -> Iterator[None]:
    """A transaction. Inside another, it is simply part of that one."""
    if getattr(_thread, "writing", False):
        yield
        return
    with _in_turn() if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        _thread.writing, afterwards = True, list[Callable[[], None]]()
        _thread.afterwards, _thread.repeatable = afterwards, False
        try:
            yield
        finally:
            _thread.writing = False
    for job in afterwards:
        job()


def after_writing(job: Callable[[], None]) -> None:
    """Once this transaction has been committed, and its locks let go."""
    _thread.afterwards.append(job)


@dataclass
class _TooSoon(Exception):
    job: Callable[[], None]


def start_again_after(job: Callable[[], None]) -> None:
    """Roll the request back, do the job outside its locks, and run the request again.

    It returns, having done nothing, outside `run_once` or if the request has itself left a job for afterwards.
    """
    if _thread.repeatable and not _thread.afterwards:
        raise _TooSoon(job)


@dataclass(frozen=True)
class Key:
    """An idempotency key, and the path of the request that brought it."""

    text: str
    path: str


class KeyReused(BadRequest):
    """The key has been spent on another path, whose reply would claim something that was never done."""


def first_reply(user: Any, key: Key | None) -> Any:
    """The reply that this key has had already, or None."""
    receipt = key and Receipt.objects.filter(user_id=user.pk, key=key.text).first()
    if not key or not receipt:
        return None
    match json.loads(receipt.reply):
        case {"path": path, "reply": _} if path != key.path:
            raise KeyReused
        # A receipt stored by 1.0.0 has no path, and a page's is the bare reply.
        case {"reply": reply} | reply:
            return reply


def run_once(user: Any, key: Key | None, work: Callable[[], Any]) -> Any:
    """Do the work and return its reply, unless this user's key has a reply already; then return that.

    The receipt is written in the work's own transaction, and its unique key is the guard: a repeat, even a
    simultaneous one on another server, fails there or is refused sooner, and all that it did is rolled back.
    """
    while True:
        try:
            with writing():
                _thread.repeatable = True
                reply = work()
                if key:
                    kept = json.dumps({"path": key.path, "reply": reply}, cls=DjangoJSONEncoder)
                    Receipt.objects.create(user_id=user.pk, key=key.text, reply=kept)
                return reply
        except _TooSoon as early:
            early.job()
        except Exception:
            first = first_reply(user, key)
            if first is None:
                raise
            return first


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
