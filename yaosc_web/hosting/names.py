"""Which names the server answers to, and what someone who arrives under another is told."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from yaosc_web.hosting.replies import refuse

HOME_DOMAINS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")
WRONG_ADDRESS = "Not at this address"


def is_home_name(host: str) -> bool:
    """Whether only a home network could have this name, so that no stranger's site can be pointed at the server."""
    domain, _ = split_domain_port(host)
    try:
        ipaddress.ip_address(domain.strip("[]"))
    except ValueError:
        return "." not in domain or domain.endswith(HOME_DOMAINS)
    return True


def _came_by_https(request: HttpRequest) -> bool:
    return request.headers.get("X-Forwarded-Proto", "").lower() == "https"


def _is_allowed(request: HttpRequest) -> bool:
    try:
        host = request.get_host()
    except DisallowedHost:
        return False
    # The visitor chooses the name, so through a tunnel a stranger could otherwise pass for the home network.
    if _came_by_https(request) and not settings.BEHIND_TLS_PROXY:
        return False
    return bool(settings.PUBLIC_URL) or is_home_name(host)


def advice(used: str) -> str:
    """What to do about having come to the address `used`."""
    if settings.PUBLIC_URL:
        return (
            f"This site is at {settings.PUBLIC_URL}, and you came to {used}. "
            "If it has moved, its host should change the setting YAOSC_PUBLIC_URL and restart it."
        )
    return (
        f"This server has not been told that it goes by {used}. "
        "Its host should set YAOSC_PUBLIC_URL to that address and restart it."
    )


def check_name(request: HttpRequest) -> HttpResponse | None:
    """Refuses a request that came under a name that is not allowed."""
    # A load balancer asks by whichever address it has for this copy, and the refusal itself needs its stylesheet.
    if request.path_info == "/healthz" or request.path_info.startswith(settings.STATIC_URL):
        request.META["HTTP_HOST"] = "localhost"
    elif not _is_allowed(request):
        scheme = "https" if _came_by_https(request) else "http"
        used = f"{scheme}://{request.headers.get('Host', '')[:260]}"
        return refuse(request, 400, "unknown_host", advice(used), heading=WRONG_ADDRESS, site=settings.PUBLIC_URL)
    if settings.BEHIND_TLS_PROXY:
        # Proxies often drop the port or send their own target, and the API's links are made from this header.
        request.META["HTTP_HOST"] = urlsplit(settings.PUBLIC_URL).netloc
    return None


def other_origin(request: HttpRequest) -> str | None:
    """The address of the page that sent a form, if that is not this site's."""
    origin = request.headers.get("Origin", "null")
    return None if origin in ("null", settings.PUBLIC_URL, f"{request.scheme}://{request.get_host()}") else origin[:260]
