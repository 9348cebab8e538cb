"""Between aiohttp and WSGI. A long reply is fetched from Django a piece at a time, as the visitor reads it."""

import io
import sys
import threading
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import web

PIECE = 64 * 1024


def environ_of(request: web.BaseRequest) -> WSGIEnvironment:
    """With no body as yet."""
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
        # Otherwise a visitor's X_Forwarded_For would pass for the proxy's X-Forwarded-For.
        if b"_" not in name:
            key, text = "HTTP_" + name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1").strip(" \t")
            environ[key] = f"{environ[key]}{'; ' if key == 'HTTP_COOKIE' else ', '}{text}" if key in environ else text
    environ["CONTENT_TYPE"] = environ.pop("HTTP_CONTENT_TYPE", "")
    environ.pop("HTTP_CONTENT_LENGTH", None)
    return environ


class DjangoReply:
    """Making one runs the application. That, `read` and `close` belong on a thread."""

    def __init__(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        self.finished = False
        # When the visitor hangs up, one thread may come to close it while another is reading.
        self._lock = threading.RLock()
        self._result: Iterable[bytes] = application(environ, self._start)
        self._pieces = iter(() if environ["REQUEST_METHOD"] == "HEAD" else self._result)
        self.first = self.read()

    def _start(self, status: str, headers: list[tuple[str, str]], exc_info: Any = None, /) -> Any:
        self.status = int(status[:3])
        # Django begins each cookie with a space. aiohttp would name itself and its version.
        self.headers = [*((name, value.strip()) for name, value in headers), ("Server", "yaosc")]

    def read(self) -> bytes:
        pieces, size = [], 0
        with self._lock:
            for piece in self._pieces:
                pieces.append(piece)
                if (size := size + len(piece)) >= PIECE:
                    break
            else:
                self.close()
        return b"".join(pieces)

    def close(self) -> None:
        with self._lock:
            self.finished = True
            if hasattr(self._result, "close"):
                self._result.close()
            # A stream keeps this for hours, and those would keep all of Django's request and response.
            self._result = self._pieces = iter(())
