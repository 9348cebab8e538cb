"""Accepting connections, no more than there are files for, and dropping those that have gone quiet."""

import asyncio
import logging
import socket
import sys
from time import monotonic
from typing import Any

from aiohttp import EMPTY_PAYLOAD, StreamReader, web
from aiohttp.http import HttpProcessingError

log = logging.getLogger(__name__)

MOST_FILES = 10_240  # As many as macOS gives a process.
FILES_FOR_OTHER_USES = 96
LONGEST_HEAD = 32 * 1024
HEAD_TOO_LONG = b"HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
PATIENCE_SECONDS = 120


def most_connections() -> int:
    """Raises the open-file limit as far as it may. A connection can take two files: itself, and what it carries."""
    files = MOST_FILES
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        files = files if hard == resource.RLIM_INFINITY else min(files, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(8, (files - FILES_FOR_OTHER_USES) // 2)


class Connection(web.RequestHandler):
    def __init__(self, connections: "Connections") -> None:
        # aiohttp bounds each line of a request's head, and `data_received` bounds the whole.
        line = 16 * LONGEST_HEAD
        options: dict[str, Any] = {"access_log": None, "auto_decompress": False, "read_bufsize": 16 * 1024}
        super().__init__(
            connections.server, loop=asyncio.get_running_loop(), max_line_size=line, max_field_size=line, **options
        )
        self.connections = connections
        self.body: StreamReader = EMPTY_PAYLOAD
        self.head_so_far = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.connections.open[self] = transport
        self.await_visitor()

    def connection_lost(self, exc: BaseException | None) -> None:
        self.connections.open.pop(self, None)
        self.connections.waiting.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        in_body, heads = not self.body.is_eof(), self._request_count
        super().data_received(data)
        if self._request_count > heads:
            self.body, self.head_so_far = self._messages[-1][1], 0
        elif not in_body:
            self.head_so_far += len(data)
            if self.head_so_far > LONGEST_HEAD and self.transport:
                self.transport.write(HEAD_TOO_LONG)
                self.force_close()

    def log_exception(self, *args: Any, **kw: Any) -> None:
        # A garbled request is the visitor's business, and the error would quote it, cookies and all.
        if not isinstance(kw.get("exc_info"), HttpProcessingError | web.RequestPayloadError):
            super().log_exception(*args, **kw)

    def await_visitor(self) -> None:
        """From now, it is the visitor's turn to send or to read."""
        self.await_server()
        if self in self.connections.open:
            self.connections.waiting[self] = monotonic()

    def await_server(self) -> None:
        self.connections.waiting.pop(self, None)


class Connections:
    def __init__(self, server: web.Server, most: int) -> None:
        self.server, self.most = server, most
        self.open: dict[Connection, asyncio.Transport] = {}
        # Since when each has waited for its visitor, the longest first.
        self.waiting: dict[Connection, float] = {}

    async def accept(self, listener: socket.socket) -> None:
        """When there is no room, the quietest makes way. So idle connections cannot keep anyone out."""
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
            while len(self.open) >= self.most and not self._drop_quietest(seconds=1):
                await asyncio.sleep(0.05)
            try:
                await loop.connect_accepted_socket(lambda: Connection(self), accepted)
            except OSError:
                accepted.close()

    async def drop_stalled(self) -> None:
        while True:
            if not self._drop_quietest(PATIENCE_SECONDS):
                await asyncio.sleep(5)

    def _drop_quietest(self, seconds: float) -> bool:
        """Unless it has waited for less than that."""
        quietest = next(iter(self.waiting), None)
        if quietest is None or monotonic() - self.waiting[quietest] < seconds:
            return False
        del self.waiting[quietest]
        self.open.pop(quietest).abort()
        return True
