"""Hashing what must be recognised later, but not stored."""

import hashlib


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
