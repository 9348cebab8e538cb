"""What every request must pass before a view sees it: a known host, a bounded size, text that a database can hold."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.deprecation import MiddlewareMixin

from campaigns.rules import pictures
from yaosc_web.hosting.names import check_name
from yaosc_web.hosting.outages import outage
from yaosc_web.hosting.replies import is_api, refuse

MEGABYTE = 1024 * 1024
# The form around an uploaded file does not count against the file.
UPLOAD_WRAPPING = 16 * 1024
CAMPAIGN_IMPORT_PATHS = ("/campaigns/import/", "/api/v1/campaigns/import/")
DESIGN_IMPORT_PATH = re.compile(r"(/api/v1)?/campaigns/\d+/projects/import/")
PICTURE_PATH = re.compile(r"(/api/v1)?/campaigns/\d+/(texts|projects|projects/\d+/discoveries)/\d+/picture/(edit/)?")
# Keys in the WSGI environ by which the server asks Django to refuse a request. With this one, it is too busy, and the
# value is the seconds to wait.
RETRY_AFTER = "yaosc.retry_after"
# With this one, it could not write the body to disk, and the value is the error.
NOT_KEPT = "yaosc.not_kept"


def always_utf8(application: WSGIApplication) -> WSGIApplication:
    """Drops the charset that a request claims. Before any middleware, Django would try it, even `hex`, and fail."""

    def wrapped(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        kind, *parameters = environ.get("CONTENT_TYPE", "").split(";")
        if parameters:
            boundary = [each for each in parameters if each.strip().lower().startswith("boundary=")]
            environ["CONTENT_TYPE"] = ";".join([kind, *boundary])
        return application(environ, start_response)

    return wrapped


def size_limit(content_type: str | None, path: str) -> tuple[str, int]:
    """The limit in words, and the most bytes that such a request's body may have."""
    if content_type != "multipart/form-data":
        what, limit, slack = "A request", settings.DATA_UPLOAD_MAX_MEMORY_SIZE, 0
    elif path in CAMPAIGN_IMPORT_PATHS:
        what, limit, slack = "A campaign file", settings.MAX_CAMPAIGN_UPLOAD_BYTES, UPLOAD_WRAPPING
    elif DESIGN_IMPORT_PATH.fullmatch(path):
        what, limit, slack = "A design", settings.MAX_DESIGN_UPLOAD_BYTES, UPLOAD_WRAPPING
    elif PICTURE_PATH.fullmatch(path):
        what, limit, slack = "A picture", pictures.MOST_BYTES, UPLOAD_WRAPPING
    else:
        what, limit, slack = "A file", settings.MAX_UPLOAD_BYTES, UPLOAD_WRAPPING
    return f"{what} may be at most {limit / MEGABYTE:g} MB.", limit + slack


def _check_size(request: HttpRequest) -> HttpResponse | None:
    if NOT_KEPT in request.META:
        return outage(request, request.META[NOT_KEPT])
    if seconds := request.META.get(RETRY_AFTER):
        detail = f"Too much is being sent at once, so nothing was done. Try again in {seconds} seconds."
        return refuse(request, 429, "throttled", detail, retry_after=seconds)
    words, most = size_limit(request.content_type, request.path_info)
    return refuse(request, 413, "too_large", words) if int(request.META.get("CONTENT_LENGTH") or 0) > most else None


def _check_text(request: HttpRequest, fields: QueryDict) -> HttpResponse | None:
    for name, values in fields.lists():
        if "\0" in name or any("\0" in value for value in values):
            return refuse(request, 400, "invalid", f"The field {name[:100]!r} may not hold a NUL character.")
    return None


def _check_address(request: HttpRequest) -> HttpResponse | None:
    if "\0" in request.path_info:
        return refuse(request, 400, "invalid", "An address may not hold a NUL character.")
    return _check_text(request, request.GET) if request.META.get("QUERY_STRING") else None


class GateMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        return check_name(request) or _check_size(request) or _check_address(request)

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        # The API's parser checks its own bodies.
        try:
            return _check_text(request, request.POST) if request.method == "POST" and not is_api(request) else None
        except OSError as error:
            # A large upload is set aside on disk.
            return outage(request, error)
