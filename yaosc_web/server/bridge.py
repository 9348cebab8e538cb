"""The adapter between aiohttp and WSGI."""

import io
import sys
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import web

CHUNK_SIZE = 64 * 1024


def environ_of(request: web.BaseRequest) -> WSGIEnvironment:
    """Builds the request's WSGI environ, with an empty body. `Bodies.received` adds the real one."""
    url = request.rel_url
    path, query = (part.encode(errors="surrogateescape") for part in (url.raw_path, url.raw_query_string))
    host, port, *_ = request.get_extra_info("sockname", ("", 0))
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": request.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query.decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": "HTTP/{}.{}".format(*request.version),
        "REMOTE_ADDR": request.remote,
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
    }
    for name, value in request.raw_headers:
        if b"_" in name:
            continue  # A visitor's X_Forwarded_For would pass for the proxy's X-Forwarded-For.
        key = "HTTP_" + name.decode("latin-1").upper().replace("-", "_")
        text = value.decode("latin-1").strip(" \t")
        separator = "; " if key == "HTTP_COOKIE" else ", "
        environ[key] = environ[key] + separator + text if key in environ else text
    environ["CONTENT_TYPE"] = environ.pop("HTTP_CONTENT_TYPE", "")
    environ.pop("HTTP_CONTENT_LENGTH", None)
    return environ


class WSGIResponse:
    """The application's response to one request. A long body is read a chunk at a time, as the client takes it.

    Every method runs Django's code, so call them on a thread, and one at a time.
    """

    status: int
    headers: list[tuple[str, str]]

    def __init__(self) -> None:
        # Whether there is more to read, or else to close.
        self.is_open = False
        self._result: Iterable[bytes] = ()
        self._parts: Iterator[bytes] = iter(())

    def start(self, application: WSGIApplication, environ: WSGIEnvironment) -> bytes:
        """Calls the application, and returns the first chunk of the body, which is usually all of it."""
        self._result = application(environ, self._start_response)
        self._parts = iter(() if environ["REQUEST_METHOD"] == "HEAD" else self._result)
        self.is_open = True
        return self.read()

    def _start_response(self, status: str, headers: list[tuple[str, str]], exc_info: Any = None, /) -> Any:
        self.status = int(status[:3])
        # Django begins each cookie with a space. Without a Server header, aiohttp would give its name and version.
        self.headers = [*((name, value.strip()) for name, value in headers), ("Server", "yaosc")]

    def read(self) -> bytes:
        """Returns the next chunk, and closes the response after the last."""
        chunk = bytearray()
        for part in self._parts:
            chunk += part
            if len(chunk) >= CHUNK_SIZE:
                return bytes(chunk)
        self.close()
        return bytes(chunk)

    def close(self) -> None:
        self.is_open = False
        if hasattr(self._result, "close"):
            self._result.close()
        # Frees Django's request and response, which an event stream would otherwise keep for hours.
        self._result = self._parts = iter(())
