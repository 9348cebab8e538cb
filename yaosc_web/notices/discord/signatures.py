"""Checking that a request came from Discord."""

from collections.abc import Mapping
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.conf import settings


def is_signed_by_discord(environ: Mapping[str, Any], body: bytes) -> bool:
    """Takes a WSGI environ, or `request.META`, since the server also asks this before Django runs."""
    try:
        signed = environ["HTTP_X_SIGNATURE_TIMESTAMP"].encode() + body
        key = Ed25519PublicKey.from_public_bytes(settings.DISCORD_PUBLIC_KEY)
        key.verify(bytes.fromhex(environ["HTTP_X_SIGNATURE_ED25519"]), signed)
    except (KeyError, ValueError, InvalidSignature):
        return False
    return True
