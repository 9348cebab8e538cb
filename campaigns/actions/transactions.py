"""One transaction for each request that writes, and idempotency keys, which make a repeated request harmless."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import BadRequest
from django.core.serializers.json import DjangoJSONEncoder
from django.db import OperationalError, connection, transaction

from campaigns.actions.sqlite_lock import sqlite_transaction
from campaigns.models import Receipt
from campaigns.rules.refusals import Refused

log = logging.getLogger(__name__)

LONGEST_REPLY = 256 * 1024
NOT_KEPT = json.dumps({"reply": None})


@dataclass
class Transaction:
    # The campaign that it writes to. The request's receipt is stored with that campaign, and goes when it does.
    campaign_id: int | None = None
    # Jobs to run once it has been committed, and its locks let go.
    afterwards: list[Callable[[], None]] = field(default_factory=list)


_current = ContextVar[Transaction | None]("transaction", default=None)


@contextmanager
def writing(*, hurried: bool = False) -> Iterator[Transaction]:
    """Start a transaction, or join the one that is under way. A `hurried` one fails rather than wait long to start."""
    if current := _current.get():
        yield current
        return
    token = _current.set(current := Transaction())
    try:
        with sqlite_transaction(hurried=hurried) if connection.vendor == "sqlite" else transaction.atomic():
            yield current
    finally:
        _current.reset(token)
    for job in current.afterwards:
        try:
            job()
        except (OperationalError, Refused) as error:
            # The request itself has been saved, and must say so. The background thread picks up what is left.
            log.warning("What follows a request must wait: %s", error)


def after_writing(job: Callable[[], None]) -> None:
    """Run the job once the transaction that is under way has been committed."""
    with writing() as current:
        current.afterwards.append(job)


@dataclass(frozen=True)
class Key:
    """An idempotency key, and the path of the request that brought it."""

    text: str
    path: str
    # A digest of what was sent, if a repeat has to send the same. The API promises not to compare bodies.
    content: str = ""


class KeyReused(BadRequest):
    """The key was already used for another path. Returning that reply would claim something that was never done."""


class AlreadySent(Refused):
    """The key was already used with other content. Returning that reply would claim that this content was saved."""

    def __init__(self) -> None:
        detail = "This had already gone through, as it was first sent. Your change was not saved."
        super().__init__("already_done", detail, ("Send it again if you want that too.",) * 2)


def find_receipt(user: Any, key_text: str) -> Receipt | None:
    return Receipt.objects.filter(user=user, key=key_text).first()


def reply_in(receipt: Receipt) -> Any:
    """The reply that a receipt holds, or None if it was not kept."""
    match json.loads(receipt.reply):
        # A receipt stored by 1.0.0 has no path, and a page's is the bare reply.
        case {"reply": reply} | reply:
            return reply


def first_reply(user: Any, key: Key | None) -> Any:
    """The stored reply to this key, or None if it is unused. Raises if the key was used for a different request."""
    if not key or not (receipt := find_receipt(user, key.text)):
        return None
    match json.loads(receipt.reply):
        case {"path": path} if path != key.path:
            raise KeyReused
        case {"content": content} if content != key.content:
            raise AlreadySent
    if (reply := reply_in(receipt)) is None:
        raise Refused("already_done", "This was done the first time that it was sent, and was not done again.")
    return reply


def _save_receipt(user: Any, key: Key, reply: Any, campaign_id: int | None) -> None:
    """Store the reply under its key. One that is very long is left out, and a repeat is only told that it was done."""
    request = {"path": key.path, "content": key.content}
    stored = json.dumps({**request, "reply": reply}, cls=DjangoJSONEncoder)
    if len(stored) > LONGEST_REPLY:
        stored = json.dumps({**request, "reply": None})
    Receipt.objects.create(user_id=user.pk, key=key.text, reply=stored, campaign_id=campaign_id)


def run_once(user: Any, key: Key | None, work: Callable[[], Any]) -> Any:
    """Do the work and return its reply, which cannot be None. If this user's key has a reply already, return that.

    The receipt is written in the work's own transaction, and its unique key is the guard: a repeat, even a
    simultaneous one on another server, fails there or is refused sooner, and all that it did is rolled back.
    """
    try:
        with writing() as current:
            reply = work()
            if key:
                _save_receipt(user, key, reply, current.campaign_id)
        return reply
    except Exception:
        first = first_reply(user, key)
        if first is None:
            raise
        return first


@contextmanager
def snapshot() -> Iterator[None]:
    """A read-only transaction: every read inside sees the same state of the database, and no writer waits for it."""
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
