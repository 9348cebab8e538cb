from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from yaosc_web.accounts.models import User
from yaosc_web.accounts.tokens import token_holder


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        user = token_holder(secret.strip())
        if user is None:
            raise AuthenticationFailed("That token is unknown or has been revoked.")
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
