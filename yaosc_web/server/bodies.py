"""Receiving a request's body before Django runs, within limits on its size and on all that one sender is uploading."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import WSGIEnvironment

from aiohttp import HttpVersion11, web
from django.conf import settings

from yaosc_web.hosting import gate
from yaosc_web.server.connections import Connection
from yaosc_web.server.visitors import Visitor

# A body up to this size is taken from anyone, and kept in memory. A larger one goes to a temporary file.
SMALL_BODY = 16 * 1024
# How many bytes of such files are held at once.
MAX_HELD_FOR_A_USER = 256 * gate.MEGABYTE
MAX_HELD_FOR_ALL_STRANGERS = 8 * gate.MEGABYTE
RETRY_SECONDS = 30


def peek(environ: WSGIEnvironment, size: int) -> bytes:
    """Returns the start of a received body, and leaves all of it for Django to read."""
    start = environ["wsgi.input"].read(size)
    environ["wsgi.input"].seek(0)
    return start


def _send_continue(request: web.BaseRequest) -> None:
    """Send 100 Continue to a client that waits for it before it sends a large body, as curl does."""
    expects = request.headers.get("Expect", "").lower() == "100-continue"
    if expects and request.version >= HttpVersion11 and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")


def _size_allowed(size: int, request: web.BaseRequest, environ: WSGIEnvironment, visitor: Visitor) -> bool:
    _, limit = gate.size_limit(request.content_type, environ["PATH_INFO"])
    if size > limit:
        environ["CONTENT_LENGTH"] = str(size)  # For the gate to refuse.
        return False
    # Only a file can be larger than this, and every view that takes one will ask a stranger to log in.
    return bool(visitor.user) or size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE


class Bodies:
    def __init__(self) -> None:
        # Each body that is over `SMALL_BODY`: its user, or "" for a stranger, and its size so far.
        self._large: dict[IO[bytes], tuple[str, int]] = {}

    @asynccontextmanager
    async def received(
        self, request: web.BaseRequest, connection: Connection, environ: WSGIEnvironment, visitor: Visitor
    ) -> AsyncIterator[None]:
        """Puts the body into the environ for the length of the block.

        A body that is refused is left out, and the environ says why. `hosting.gate` then words the reply.
        """
        file = SpooledTemporaryFile(SMALL_BODY)  # noqa: SIM115
        try:
            if request.body_exists and _size_allowed(request.content_length or 0, request, environ, visitor):
                _send_continue(request)
                await self._receive(file, request, connection, environ, visitor)
            connection.mark_busy()
            yield
        finally:
            self._large.pop(file, None)
            # On a full disk, closing fails as the last write did.
            with suppress(OSError):
                file.close()

    async def _receive(
        self,
        file: IO[bytes],
        request: web.BaseRequest,
        connection: Connection,
        environ: WSGIEnvironment,
        visitor: Visitor,
    ) -> None:
        size = 0
        connection.mark_idle()
        async for chunk in request.content.iter_any():
            connection.mark_idle()  # Restarts its timeout.
            size += len(chunk)
            if not _size_allowed(size, request, environ, visitor):
                return
            if size > SMALL_BODY and not self._reserve(file, visitor.user, size):
                environ[gate.RETRY_AFTER] = RETRY_SECONDS
                return
            try:
                file.write(chunk)
                file.flush()
            except OSError as error:
                environ[gate.NOT_KEPT] = error
                return
        file.seek(0)
        environ.update({"CONTENT_LENGTH": str(size), "wsgi.input": file})

    def _reserve(self, file: IO[bytes], user: str, size: int) -> bool:
        """Counts the body against its sender, if there is room for it beside their others."""
        self._large.pop(file, None)
        others = sum(held for sender, held in self._large.values() if sender == user)
        if others + size > (MAX_HELD_FOR_A_USER if user else MAX_HELD_FOR_ALL_STRANGERS):
            return False
        self._large[file] = (user, size)
        return True
