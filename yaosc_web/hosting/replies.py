"""How the server turns a request away before, or without, any view."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from campaigns.web.acting import tray
from campaigns.web.pages import from_script

HEADINGS = {
    400: "That cannot be read",
    409: "That was not done",
    413: "That is too large",
    429: "Slow down a little",
    503: "Back in a moment",
}


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def refuse(
    request: HttpRequest, status: int, code: str, detail: str, *, retry_after: int = 0, **page_words: str
) -> HttpResponse:
    """`page_words` may hold the error page's `heading`, and the `site` to which its link leads."""
    response: HttpResponse
    if is_api(request):
        response = JsonResponse({"code": code, "detail": detail}, status=status)
    elif from_script(request):
        response = tray(request, status=status, complaints=[detail])
    else:
        # Rendered without the request, so that it needs neither a session nor the database.
        page = render_to_string("error.html", {"heading": HEADINGS.get(status), "detail": detail, **page_words})
        response = HttpResponse(page, status=status)
    # This header lets the service worker tell the site's own 503, which says what is wrong, from a proxy's.
    response["Refusal-Code"] = code
    if retry_after:
        response["Retry-After"] = str(retry_after)
    return response
