"""Addresses that are handed to other people."""

from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def absolute_url(request: HttpRequest, path: str) -> str:
    """The full URL of a path, for giving to someone else.

    If the request came to localhost, which no phone can reach, it uses the server's address on the network.
    """
    here = request.build_absolute_uri(path)
    origin = settings.PUBLIC_URL or (settings.LAN_URL if urlsplit(here).hostname in LOOPBACK else "")
    return origin + path if origin else here


def invite_url(request: HttpRequest, code: str) -> str:
    return absolute_url(request, reverse("join", args=[code]))


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in LOOPBACK


def qr_image(url: str) -> str:
    """A QR code, as an image's `src`."""
    return segno.make_qr(url).svg_data_uri(scale=6, light="white", border=3)
