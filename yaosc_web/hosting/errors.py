"""Errors, in the form that each kind of caller can show."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from campaigns.actions.transactions import KeyReused
from campaigns.web.acting import tray
from campaigns.web.pages import from_script
from yaosc_web.hosting import names


def _reply(request: HttpRequest, status: int, heading: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    if from_script(request):
        return tray(request, status=status, complaints=[detail])
    return render(request, "error.html", {"heading": heading, "detail": detail}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, KeyReused):
        detail = "This form has been used for something else, so nothing was done. Reload the page and try again."
        return _reply(request, 400, "This page is out of date", detail)
    return _reply(request, 400, "That did not make sense", "The request was damaged or too large. Nothing was changed.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _reply(request, 403, "Not yours to do", str(exception) or "You may not do this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The 404 page, which is the same for what does not exist and for what is secret."""
    return _reply(request, 404, "Nothing here", "There is nothing at this address, or it is no longer open to you.")


def stale_form(request: HttpRequest) -> HttpResponse:
    if origin := names.other_origin(request):
        return _reply(request, 403, names.WRONG_ADDRESS, f"Nothing was saved. {names.advice(origin)}")
    detail = "Your login has changed or expired, so nothing was rolled or saved. Reload the page and try again."
    return _reply(request, 403, "This page is out of date", detail)


def server_error(request: HttpRequest) -> HttpResponse:
    """The 500 page. It is rendered without the request, since loading its user may be what failed."""
    detail = "The server made a mistake. It is safe to try again: nothing is ever half done, or done twice."
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=500)
    return render(None, "error.html", {"heading": "Something went wrong", "detail": detail}, status=500)
