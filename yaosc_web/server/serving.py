"""A request's way from its connection to Django and back."""

import asyncio
import socket
from contextlib import aclosing
from functools import partial
from typing import cast
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import web

from yaosc_web.server.bodies import Bodies
from yaosc_web.server.bridge import PIECE, DjangoReply, environ_of
from yaosc_web.server.connections import LONGEST_HEAD, Connection, Connections, most_connections
from yaosc_web.server.pulse import FOLLOW, StreamLogin
from yaosc_web.server.streams import Streams
from yaosc_web.server.threads import Lane, Threads

SECONDS_TO_FINISH = 3


class Server:
    def __init__(self, application: WSGIApplication) -> None:
        self.application = application
        self.most = most_connections()
        self.threads = Threads()
        self.bodies = Bodies(self.threads)
        # Past that, a page gets one event at a time and keeps asking.
        self.streams = Streams(self.most * 3 // 4)

    async def run(self, listener: socket.socket, stopping: asyncio.Event) -> None:
        server = web.Server(self.answer, handler_cancellation=True)
        connections = Connections(server, self.most)
        async with asyncio.TaskGroup() as group:
            jobs = (connections.accept(listener), connections.drop_stalled(), self.streams.watch())
            tasks = [group.create_task(job) for job in jobs]
            await stopping.wait()
            for task in tasks:
                task.cancel()
        listener.close()
        self.streams.end_all()
        server.pre_shutdown()
        await server.shutdown(SECONDS_TO_FINISH)
        self.threads.close()

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        connection = cast(Connection, request.protocol)
        if (
            len(request.raw_path) + sum(len(name) + len(value) + 4 for name, value in request.raw_headers)
            > LONGEST_HEAD
        ):
            return web.Response(status=431)
        environ = environ_of(request)
        try:
            async with self.bodies.received(request, connection, environ):
                connection.await_server()
                login = environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_COOKIE", "")
                reply = await self._lane(request).run(partial(self._reply, connection, environ), login)
            if FOLLOW in environ and reply.status == 200 and self.streams.has_room():
                follower = environ[FOLLOW]
                environ.clear()
                return await self._stream(request, reply, follower)
            if not request.content.is_eof():
                reply.headers.append(("Connection", "close"))
            if reply.finished:
                return web.Response(status=reply.status, headers=reply.headers, body=reply.first or None)
            return await self._download(request, connection, reply)
        except web.RequestPayloadError:
            return web.Response(status=400, text="The request's body is damaged.")
        finally:
            connection.await_visitor()

    def _reply(self, connection: Connection, environ: WSGIEnvironment) -> DjangoReply:
        reply = DjangoReply(self.application, environ)
        # Left to the garbage collector, the body and a download that nobody waits for would keep their files for long.
        environ["wsgi.input"].close()
        if not reply.finished and connection.transport is None:
            reply.close()
        return reply

    def _lane(self, request: web.BaseRequest) -> Lane:
        if request.method not in ("GET", "HEAD"):
            return self.threads.writes
        return self.threads.refreshes if "Live-Refresh" in request.headers else self.threads.reads

    async def _stream(self, request: web.BaseRequest, reply: DjangoReply, login: StreamLogin) -> web.StreamResponse:
        headers = [(name, value) for name, value in reply.headers if name not in ("Content-Length", "Content-Encoding")]
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        async with aclosing(self.streams.follow(login)) as events:
            async for event in events:
                await response.write(event)
        return response

    async def _download(
        self, request: web.BaseRequest, connection: Connection, reply: DjangoReply
    ) -> web.StreamResponse:
        response = web.StreamResponse(status=reply.status, headers=reply.headers)
        try:
            await response.prepare(request)
            data = reply.first
            while data:
                for start in range(0, len(data), PIECE):
                    connection.await_visitor()
                    await response.write(data[start : start + PIECE])
                if reply.finished:
                    break
                connection.await_server()
                data = await asyncio.wrap_future(self.threads.readers.submit(reply.read))
        finally:
            if not reply.finished:
                self.threads.readers.submit(reply.close)
        return response
