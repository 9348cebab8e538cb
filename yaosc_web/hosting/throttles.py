"""Requests a minute: for each user over pages and API together, and for each address where nobody is logged in."""

import ipaddress
from typing import TYPE_CHECKING

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from rest_framework.exceptions import Throttled
from rest_framework.throttling import BaseThrottle

from yaosc_web.hosting.allowances import Exhausted, Leases
from yaosc_web.hosting.outages import outage
from yaosc_web.hosting.replies import is_api, refuse

if TYPE_CHECKING:
    from rest_framework.request import Request
    from rest_framework.views import APIView

leases = Leases()


def address_key(text: str) -> str:
    """Returns what limits count an IP address as. One IPv6 customer has a whole /64 to choose from, so that is one."""
    try:
        address = ipaddress.IPv6Address(text)
    except ValueError:
        return text
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def client_address(request: HttpRequest) -> str:
    """Returns the visitor's address. It reads no header: `serve` has already applied those of a trusted proxy."""
    return address_key(request.META.get("REMOTE_ADDR", ""))


def throttle_address(request: HttpRequest, scope: str, *, per_minute: int) -> None:
    """Counts a request against its address. Past the limit, raises `Exhausted`, which is answered with a 429."""
    if settings.RATE_LIMIT:
        leases.spend(f"{scope} {client_address(request)}", limit=per_minute)


def throttle_user(user_id: object) -> None:
    if settings.RATE_LIMIT and user_id:
        leases.spend(f"user {user_id}", limit=settings.RATE_LIMIT)


class UserThrottle(BaseThrottle):
    def allow_request(self, request: "Request", view: "APIView") -> bool:
        try:
            throttle_user(request.user.pk)
        except Exhausted as exhausted:
            raise Throttled(exhausted.seconds) from exhausted
        return True


class ThrottleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if not is_api(request):
            try:
                throttle_user(request.session.get(SESSION_KEY))
            except Exhausted as exhausted:
                return self.process_exception(request, exhausted)
            except OperationalError as error:
                # This is a page's first query, and Django hands `process_exception` only what a view raises.
                return outage(request, error)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Exhausted):
            return refuse(request, 429, "throttled", exception.detail, retry_after=exception.seconds)
        return None
