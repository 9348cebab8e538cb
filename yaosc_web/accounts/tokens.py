"""Making API tokens, and finding whose one is."""

import secrets

from django.utils.crypto import salted_hmac

from campaigns.actions.joining import require_password
from campaigns.actions.transactions import writing
from campaigns.rules.refusals import Refused
from yaosc_web.accounts.models import Token, User
from yaosc_web.hosting.digests import digest_of

# Lets secret scanners, and our own log, know a token when they see one.
PREFIX = "yaosc_"
MAX_TOKENS = 200


def _secret(token: Token, key: str) -> str:
    # The secret depends on when the token was made, so repeating its key does not bring back a revoked one.
    seed = f"{token.user_id} {token.created.timestamp()} {key}"
    return PREFIX + salted_hmac("API token", seed, algorithm="sha256").hexdigest()


def secret_issued_for(user: User, key: str) -> str:
    token = user.tokens.filter(request_digest=digest_of(key)).first() if key else None
    return _secret(token, key) if token else ""


@writing()
def issue_token(*, user: User, name: str, key: str = "") -> tuple[Token, str]:
    """Returns the token and its secret. The same `key` gives both again, which is why the secret is derived from it."""
    require_password(user)
    User.objects.select_for_update().get(pk=user.pk)
    key = key or secrets.token_hex(32)
    token = user.tokens.filter(request_digest=digest_of(key)).first()
    if token is None:
        if user.tokens.count() >= MAX_TOKENS:
            raise Refused("too_many_tokens", f"You have {MAX_TOKENS} tokens. Revoke one on your account page first.")
        token = Token(user=user, name=name, request_digest=digest_of(key))
    secret = _secret(token, key)
    token.digest = digest_of(secret)
    token.save()
    return token, secret


def token_holder(secret: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=digest_of(secret)).first()
