"""One transaction for each request that writes, and once only for each idempotency key."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction

from campaigns.models import Receipt

# SQLite has one writer, and makes the others sleep and retry. Queueing them here is far quicker.
_SQLITE_WRITER = threading.Lock()
_thread = threading.local()


@contextmanager
def writing() -> Iterator[None]:
    """A transaction. Inside another, it is simply part of that one."""
    if getattr(_thread, "writing", False):
        yield
        return
    with _SQLITE_WRITER if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        _thread.writing = True
        try:
            yield
        finally:
            _thread.writing = False


def run_once(user: Any, key: str | None, work: Callable[[], Any]) -> Any:
    """Do the work and return its reply, unless this user's key has a reply already; then return that.

    The receipt is written in the work's own transaction, and its unique key is the guard: a repeat, even a
    simultaneous one on another server, fails there or is refused sooner, and all that it did is rolled back.
    """
    try:
        with writing():
            reply = work()
            if key:
                Receipt.objects.create(user_id=user.pk, key=key, reply=json.dumps(reply, cls=DjangoJSONEncoder))
            return reply
    except Exception:
        first = Receipt.objects.filter(user_id=user.pk, key=key).first() if key else None
        if first is None:
            raise
        return json.loads(first.reply)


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
