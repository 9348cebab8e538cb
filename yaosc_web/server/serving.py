"""The server itself: one request's way from its connection to Django and back."""

import asyncio
import socket
from contextlib import aclosing
from functools import partial
from typing import cast
from wsgiref.types import WSGIApplication

from aiohttp import web

from yaosc_web.hosting.proxies import TrustedProxy
from yaosc_web.server.bodies import Bodies
from yaosc_web.server.bridge import CHUNK_SIZE, WSGIResponse, environ_of
from yaosc_web.server.connections import Connection, Connections, head_is_too_long, max_connections
from yaosc_web.server.pulse import STREAM_LOGIN, StreamLogin
from yaosc_web.server.scheduling import Lane, Scheduler
from yaosc_web.server.streams import Streams
from yaosc_web.server.visitors import Visitors

SHUTDOWN_SECONDS = 3


class Server:
    def __init__(self, application: WSGIApplication, proxy: TrustedProxy | None = None) -> None:
        self.application = application
        self.proxy = proxy
        self.max_connections = max_connections()
        self.scheduler = Scheduler()
        self.visitors = Visitors(self.scheduler.quick)
        self.bodies = Bodies()
        # Past this limit a page gets one event for each request, and so polls.
        self.streams = Streams(limit=self.max_connections * 3 // 4)

    async def run(self, listener: socket.socket, stopping: asyncio.Event) -> None:
        """Serves until `stopping` is set, then gives the requests under way a few seconds to finish."""
        server = web.Server(self.handle, handler_cancellation=True)
        connections = Connections(server, self.max_connections)
        async with asyncio.TaskGroup() as group:
            jobs = (connections.accept_forever(listener), connections.close_idle_forever(), self.streams.poll_forever())
            tasks = [group.create_task(job) for job in jobs]
            await stopping.wait()
            for task in tasks:
                task.cancel()
        listener.close()
        self.streams.end_all()
        server.pre_shutdown()
        await server.shutdown(SHUTDOWN_SECONDS)
        await self.scheduler.close()

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        """Answers one request. aiohttp cancels this if the client hangs up."""
        connection = cast(Connection, request.protocol)
        connection.begin(request)
        try:
            if head_is_too_long(request):
                return web.Response(status=431)
            return await self._respond(request, connection)
        except web.RequestPayloadError:
            return web.Response(status=400, text="The request's body is damaged.")
        except ConnectionResetError:
            if request.transport and not request.transport.is_closing():
                raise
            return web.Response(status=499)  # The client hung up just before a write, so nobody reads this.
        finally:
            connection.mark_idle()

    async def _respond(self, request: web.BaseRequest, connection: Connection) -> web.StreamResponse:
        environ, reply = environ_of(request), WSGIResponse()
        if self.proxy:
            self.proxy.apply_headers(environ)
        visitor = await self.visitors.identify(environ)
        try:
            async with self.bodies.received(request, connection, environ, visitor):
                lane = self.scheduler.admit(environ, visitor)
                chunk = await lane.run(partial(reply.start, self.application, environ))
            if not request.content.is_eof():
                reply.headers.append(("Connection", "close"))  # The body was refused, and the rest is unread.
            if STREAM_LOGIN in environ and reply.status == 200 and self.streams.has_room():
                return await self._send_events(request, reply, environ[STREAM_LOGIN])
            if reply.is_open:
                return await self._send_chunks(request, connection, reply, chunk, lane)
            return web.Response(status=reply.status, headers=reply.headers, body=chunk or None)
        finally:
            if reply.is_open:
                await lane.run(reply.close)

    async def _send_events(
        self, request: web.BaseRequest, reply: WSGIResponse, login: StreamLogin
    ) -> web.StreamResponse:
        headers = [(name, value) for name, value in reply.headers if name not in ("Content-Length", "Content-Encoding")]
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        async with aclosing(self.streams.follow(login)) as events:
            async for event in events:
                await response.write(event)
        return response

    async def _send_chunks(
        self, request: web.BaseRequest, connection: Connection, reply: WSGIResponse, chunk: bytes, lane: Lane
    ) -> web.StreamResponse:
        """Sends a long body. Django is asked for more only once the client has taken what came before."""
        response = web.StreamResponse(status=reply.status, headers=reply.headers)
        await response.prepare(request)
        while True:
            # One of Django's parts may be megabytes long, and a slow client is not idle while it reads that.
            for start in range(0, len(chunk), CHUNK_SIZE):
                connection.mark_idle()
                await response.write(chunk[start : start + CHUNK_SIZE])
            if not reply.is_open:
                return response
            connection.mark_busy()
            chunk = await lane.run(reply.read)
