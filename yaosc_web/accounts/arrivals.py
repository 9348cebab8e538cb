"""Logging a browser in again when the reply that first logged it in was lost.

By then its invite or code is used up, and the account has no password. So the account stores a mark of the browser that
used it. The mark is a hash of the browser's CSRF cookie, which is replaced once a login does arrive.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from yaosc_web.accounts.models import User

REPEATS_FOR = timedelta(hours=1)


def arrival_mark(request: HttpRequest, code: str) -> str:
    """A hash that identifies this browser using this code, or "" for a browser without cookies."""
    browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    return salted_hmac("arrival", f"{browser} {code}", algorithm="sha256").hexdigest() if browser else ""


def arrived_already(mark: str) -> User | None:
    lately = User.objects.filter(is_active=True, last_login__gt=timezone.now() - REPEATS_FOR)
    return lately.filter(arrival=mark).first() if mark else None
