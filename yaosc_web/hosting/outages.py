"""When nothing can be written: reading goes on, and a write is told why."""

import errno
import logging
from contextlib import suppress

from django.contrib.sessions import middleware
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from campaigns.actions.transactions import writing
from campaigns.rules.refusals import Refused
from yaosc_web.hosting.replies import refuse

logger = logging.getLogger(__name__)

# SQLite's codes, PostgreSQL's and the system's. To SQLite, a quota or a limit on file size is only a failed write.
NO_ROOM = {
    "SQLITE_FULL",
    "SQLITE_IOERR_WRITE",
    "SQLITE_IOERR_SHMSIZE",
    "53100",
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EFBIG,
}


def _no_room(error: Exception) -> bool:
    return any(
        getattr(error.__cause__ or error, name, None) in NO_ROOM for name in ("sqlite_errorname", "sqlstate", "errno")
    )


def outage(request: HttpRequest, error: Exception) -> HttpResponse:
    if _no_room(error):
        code, detail = (
            "disk_full",
            "The server's disk is full, so nothing was saved. Tell its host, and try again later.",
        )
    elif "database is locked" in str(error):
        code, detail = (
            "database_locked",
            "Another program has locked the server's database, so nothing was saved. Try again shortly.",
        )
    else:
        code, detail = "unavailable", "The database is busy or away. Try again shortly."
    logger.error("%s (%s)", detail, error)
    return refuse(request, 503, code, detail, retry_after=5)


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            # Any write may find its account full, even one that the rules never refuse.
            return refuse(request, 409, error.code, error.detail)
        return (
            outage(request, error) if isinstance(error, OperationalError | InterfaceError) or _no_room(error) else None
        )


class SessionMiddleware(middleware.SessionMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Save a page's session only if the database is free at once.

        The change is usually that a message has been shown, which is no reason to hold up or fail the page.
        """
        if request.method == "GET" and response.status_code == 200 and request.session.modified:
            with suppress(OperationalError), writing(hurried=True):
                super().process_response(request, response)
            return response
        return super().process_response(request, response)
