"""One call to a push service (RFC 8030), encrypted for the device (RFC 8291) and signed by this site (RFC 8292)."""

import logging
import re
import time
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import http_ece
import httpx
import jwt
import msgspec
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.utils.http import parse_http_date_safe, urlsafe_base64_decode, urlsafe_base64_encode

from yaosc_web.notices.push.models import Device
from yaosc_web.notices.push.rules import Notification, read_endpoint

log = logging.getLogger(__name__)

TIMEOUT = httpx.Timeout(10, connect=5)
# In seconds: how long the service keeps a message for a device that is off, and the longest pause that is honoured.
KEPT_FOR, LONGEST_WAIT = 3 * 24 * 3600, 24 * 3600
# Apple wants a new token at most hourly, and none may last over a day.
TOKEN_USED_FOR = 6 * 3600
# Microsoft says 406 where the others say 429.
TRY_LATER = (406, 408, 429)
LONGEST_REASON = 300
# An unbroken run this long may be a device's address or our token, quoted back.
TOKEN_LIKE = re.compile(r"[\w%+/=-]{32,}")


@dataclass(frozen=True)
class PushAnswer:
    outcome: Literal["done", "later", "gone"]
    # The seconds for which the service wants no more calls.
    wait: float = 0


def new_key() -> str:
    plain = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(*plain).decode()


def public_key(pem: str) -> str:
    key = serialization.load_pem_private_key(pem.encode(), None).public_key()
    point = key.public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def keys_are_usable(p256dh: str, auth: str) -> bool:
    try:
        point, secret = urlsafe_base64_decode(p256dh), urlsafe_base64_decode(auth)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        return False
    return (len(point), len(secret)) == (65, 16)


@lru_cache(maxsize=64)
def _authorization(pem: str, host: str, site: str, period: int) -> str:
    claims = {"aud": f"https://{host}", "sub": site, "exp": (period + 2) * TOKEN_USED_FOR}
    return f"vapid t={jwt.encode(claims, pem, 'ES256')}, k={public_key(pem)}"


@cache
def _client() -> httpx.Client:
    return httpx.Client(follow_redirects=False, timeout=TIMEOUT)


def push(device: Device, pem: str, notification: Notification) -> PushAnswer:
    address = read_endpoint(device.endpoint)
    if address is None:
        return PushAnswer("gone")
    body = http_ece.encrypt(
        msgspec.json.encode(notification),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=urlsafe_base64_decode(device.p256dh),
        auth_secret=urlsafe_base64_decode(device.auth),
    )
    headers = {
        "Authorization": _authorization(pem, address.host, settings.PUBLIC_URL, int(time.time()) // TOKEN_USED_FOR),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(KEPT_FOR),
        # Otherwise a sleeping Android phone gets it minutes late.
        "Urgency": "high",
    }
    url = settings.PUSH_ORIGIN.format(host=address.host) + address.path
    try:
        response = _client().post(url, content=body, headers=headers)
    except httpx.HTTPError as error:
        log.warning("%s could not be reached (%s).", address.host, type(error).__name__)
        return PushAnswer("later")
    if response.status_code in (404, 410):
        return PushAnswer("gone")
    if not response.is_success:
        log.warning("%s refused a notification (HTTP %s): %r", address.host, response.status_code, _reason(response))
    if response.status_code in TRY_LATER or response.is_server_error:
        return PushAnswer("later", _seconds(response.headers.get("Retry-After", "")))
    return PushAnswer("done")


def _reason(response: httpx.Response) -> str:
    """The service's own words, fit for the log. Microsoft puts them in a header, and the others in the body."""
    words = response.headers.get("X-WNS-Error-Description") or response.text
    return " ".join(TOKEN_LIKE.sub("[hidden]", words).split())[:LONGEST_REASON]


def _seconds(retry_after: str) -> float:
    date = parse_http_date_safe(retry_after)
    return min(float(retry_after) if retry_after.isdecimal() else date - time.time() if date else 0, LONGEST_WAIT)
