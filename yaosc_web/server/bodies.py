"""Receiving a request's body. Its size and its sender are judged first, and again as it arrives."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from wsgiref.types import WSGIEnvironment

from aiohttp import HttpVersion11, web
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, close_old_connections
from django.http import parse_cookie

from yaosc_web.accounts.tokens import token_holder
from yaosc_web.hosting import gate
from yaosc_web.server.connections import Connection
from yaosc_web.server.threads import Threads

# A body up to this size is taken from anyone, and kept in memory.
SMALL = 16 * 1024
# How much of the larger ones is held at once: for one user, and for all who are not logged in together.
HELD_FOR_A_USER, HELD_FOR_VISITORS = 256 * gate.MEGABYTE, 8 * gate.MEGABYTE
VISITORS = ""


def _sender(environ: WSGIEnvironment) -> str:
    scheme, _, secret = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    close_old_connections()
    try:
        if scheme.lower() == "bearer" and (user := token_holder(secret.strip())):
            return str(user.pk)
        key = parse_cookie(environ.get("HTTP_COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
        return SessionStore(key).get(SESSION_KEY, VISITORS)
    except Error:
        return VISITORS


class Bodies:
    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._held = Counter[str]()

    @asynccontextmanager
    async def received(
        self, request: web.BaseRequest, connection: Connection, environ: WSGIEnvironment
    ) -> AsyncIterator[None]:
        """Puts the body into the environ. One that is turned away is left out, and Django then says why."""
        if not request.body_exists:
            yield
            return
        _, most = gate.size_limit(request.content_type, environ["PATH_INFO"])
        asks_leave = request.headers.get("Expect", "").lower() == "100-continue" and request.version >= HttpVersion11
        # Not closed here, since a thread may still be reading it when the visitor hangs up.
        file = SpooledTemporaryFile(SMALL)  # noqa: SIM115
        sender, held = None, 0
        try:
            while True:
                size = request.content_length or file.tell()
                if size > most:
                    environ["CONTENT_LENGTH"] = str(size)
                    break
                if size > SMALL:
                    if sender is None:
                        connection.await_server()
                        sender = await self._threads.reads.run(partial(_sender, environ))
                    if sender == VISITORS and size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                        # Only a file can be this large, and whatever takes one will ask for a login.
                        break
                    self._held[sender] += file.tell() - held
                    held = file.tell()
                    if self._held[sender] > (HELD_FOR_VISITORS if sender == VISITORS else HELD_FOR_A_USER):
                        environ[gate.CROWDED_OUT] = True
                        break
                if asks_leave and request.transport:
                    request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
                    asks_leave = False
                connection.await_visitor()
                if not (piece := await request.content.readany()):
                    environ.update({"CONTENT_LENGTH": str(file.tell()), "wsgi.input": file})
                    file.seek(0)
                    break
                try:
                    file.write(piece)
                    file.flush()
                except OSError as error:
                    environ[gate.NOT_KEPT] = error
                    break
            yield
        finally:
            if sender is not None:
                self._held -= Counter({sender: held})
