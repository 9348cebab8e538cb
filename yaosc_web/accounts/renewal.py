"""Renewing sessions, so that a login lasts for a year from the last visit."""

from typing import Any

from django.contrib.auth import SESSION_KEY, user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from campaigns.web.pages import from_script

RENEWED = "renewed"


def _today() -> str:
    return timezone.now().date().isoformat()


@receiver(user_logged_in)
def note_login(request: HttpRequest, **kwargs: Any) -> None:
    request.session[RENEWED] = _today()


class RenewalMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Touch the session on the day's first page, so that Django saves it and sends its cookie with a new expiry."""
        session = request.session
        is_page = request.method == "GET" and response.status_code == 200 and not from_script(request)
        if is_page and session.accessed and SESSION_KEY in session and session.get(RENEWED) != _today():
            session[RENEWED] = _today()
        return response
