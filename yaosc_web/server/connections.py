"""Accepting connections, up to the limit on open files, and closing those that stay idle."""

import asyncio
import logging
import socket
import sys
from time import monotonic
from typing import Any

from aiohttp import EMPTY_PAYLOAD, StreamReader, web
from aiohttp.http import HttpProcessingError

log = logging.getLogger(__name__)

MAX_FILES = 10_240  # As many as macOS gives a process.
FILES_FOR_OTHER_USES = 96
IDLE_SECONDS = 120
# A request's line and headers together.
MAX_HEAD = 32 * 1024
# What may arrive before a handler has taken its request: the head, and one or two reads' worth of the body.
MAX_UNHANDLED = 512 * 1024
HEAD_TOO_LONG = b"HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


def max_connections() -> int:
    """Raises the limit on open files, and returns how many connections fit in it, each with a file for its body."""
    files = MAX_FILES
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        files = files if hard == resource.RLIM_INFINITY else min(files, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(8, (files - FILES_FOR_OTHER_USES) // 2)


def head_is_too_long(request: web.BaseRequest) -> bool:
    headers = sum(len(name) + len(value) + len(": \r\n") for name, value in request.raw_headers)
    return len(request.raw_path) + headers > MAX_HEAD


class Connection(web.RequestHandler):
    """aiohttp's protocol for one connection. It adds tracking of idleness, and a limit on a head that never ends.

    aiohttp limits each header but not their sum, which would let every connection hold megabytes.
    """

    def __init__(self, connections: "Connections") -> None:
        super().__init__(
            connections.server,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]  # Its documented way to have none.
            auto_decompress=False,
            read_bufsize=16 * 1024,
            # So high that our own limit, with its 431, is met first.
            max_line_size=MAX_UNHANDLED,
            max_field_size=MAX_UNHANDLED,
        )
        self.connections = connections
        self.current_body: StreamReader = EMPTY_PAYLOAD
        self.unhandled = bytearray()

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.connections.open[self] = transport
        self.mark_idle()

    def connection_lost(self, exc: BaseException | None) -> None:
        self.connections.open.pop(self, None)
        self.connections.idle_since.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self.current_body.is_eof():
            self.unhandled += data
        if len(self.unhandled) > MAX_HEAD and self.transport:
            head_has_ended = b"\r\n\r\n" in self.unhandled.lstrip()
            if not head_has_ended or len(self.unhandled) > MAX_UNHANDLED:
                self.transport.write(HEAD_TOO_LONG)
                self.force_close()
        super().data_received(data)

    def begin(self, request: web.BaseRequest) -> None:
        """Notes that a handler has taken this request. Whatever follows its body is the next one's head."""
        self.current_body = request.content
        self.unhandled.clear()
        self.mark_busy()

    def log_exception(self, *args: Any, **kw: Any) -> None:
        # A garbled request is not the server's error, and its message would quote the request's cookies.
        if not isinstance(kw.get("exc_info"), HttpProcessingError | web.RequestPayloadError):
            super().log_exception(*args, **kw)

    def mark_idle(self) -> None:
        """Notes that the server is now waiting for the client to send or to read, and so may time it out."""
        self.connections.idle_since.pop(self, None)
        if self in self.connections.open:
            self.connections.idle_since[self] = monotonic()

    def mark_busy(self) -> None:
        """Notes that the client is now waiting for the server, and so must not be timed out."""
        self.connections.idle_since.pop(self, None)


class Connections:
    def __init__(self, server: web.Server, limit: int) -> None:
        self.server = server
        self.limit = limit
        self.open: dict[Connection, asyncio.Transport] = {}
        # In order, with the one that has been idle longest first.
        self.idle_since: dict[Connection, float] = {}

    async def accept_forever(self, listener: socket.socket) -> None:
        """Accepts connections. At the limit it closes the longest idle one, so idle ones cannot keep anyone out."""
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        listener.listen(socket.SOMAXCONN)
        while True:
            try:
                accepted, _ = await loop.sock_accept(listener)
            except ConnectionError:
                continue
            except OSError as error:
                log.warning("No connection can be accepted just now: %s", error)
                await asyncio.sleep(2)
                continue
            while len(self.open) >= self.limit and not self._close_longest_idle(at_least=1):
                await asyncio.sleep(0.05)
            try:
                await loop.connect_accepted_socket(lambda: Connection(self), accepted)
            except OSError:
                accepted.close()

    async def close_idle_forever(self) -> None:
        while True:
            if not self._close_longest_idle(at_least=IDLE_SECONDS):
                await asyncio.sleep(5)

    def _close_longest_idle(self, *, at_least: float) -> bool:
        """Closes one connection that has been idle for so many seconds. Returns whether there was one."""
        connection = next(iter(self.idle_since), None)
        if connection is None or monotonic() - self.idle_since[connection] < at_least:
            return False
        del self.idle_since[connection]
        self.open.pop(connection).abort()
        return True
