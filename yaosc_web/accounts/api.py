"""Tokens and the caller's own account."""

from typing import Any, cast

from django.contrib.auth.password_validation import validate_password
from django.core import exceptions
from django.shortcuts import get_object_or_404
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.parsers import FormParser
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.web.endpoints import Data, Endpoint
from yaosc_web.accounts import actions
from yaosc_web.accounts.authentication import BearerAuthentication
from yaosc_web.accounts.forms import WRONG_LOGIN, WRONG_PASSWORD
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import MAX_PASSWORD_LENGTH, check_password, set_password
from yaosc_web.accounts.tokens import issue_token
from yaosc_web.hosting.allowances import Exhausted
from yaosc_web.hosting.parsers import JSONParser


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class TokenSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created = serializers.DateTimeField()
    token = serializers.CharField(required=False, help_text="Only in the reply that makes it.")


class AccountSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    username = serializers.CharField()
    email = serializers.CharField(allow_blank=True)


class PasswordSerializer(serializers.Serializer):
    password = serializers.CharField(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False)


class LoginSerializer(PasswordSerializer):
    username = serializers.CharField(max_length=150)
    name = serializers.CharField(max_length=80, default="Made through the API")


class EmailChangeSerializer(PasswordSerializer):
    email = serializers.EmailField(max_length=254, allow_blank=True)


class PasswordChangeSerializer(PasswordSerializer):
    new_password = serializers.CharField(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False)


class AccountEndpoint(Endpoint):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def confirmed(self) -> tuple[User, Data]:
        """The user whose password came with the request, and all that was sent."""
        sent = self.sent()
        username = sent.get("username") or self.user.username
        try:
            user = check_password(self.request, username=username, password=sent["password"])
        except Exhausted as exhausted:
            raise Throttled(exhausted.seconds, exhausted.reason) from exhausted
        if user is None:
            raise serializers.ValidationError({"password": [WRONG_LOGIN if "username" in sent else WRONG_PASSWORD]})
        return user, sent


class Tokens(AccountEndpoint):
    """The caller's tokens. POST makes one from a username and a password, and shows it once."""

    sends, replies = LoginSerializer, TokenSerializer
    parser_classes = (JSONParser, FormParser)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # A script that asks for a new token may still be sending its dead one.
        if request.method == "POST":
            request.authenticators, self.permission_classes = (), ()
        super().initial(request, *args, **kwargs)

    def list_all(self) -> list[Data]:
        return [vars(token) for token in self.user.tokens.order_by("id")]

    def get(self, request: Request) -> Response:
        return self.listed(self.list_all())

    @extend_schema(auth=[])
    def post(self, request: Request) -> Response:
        """Exchange a username and password for a token, which lasts until it is revoked."""
        user, sent = self.confirmed()
        # Not through `created`, whose receipt would keep the secret.
        token, secret = issue_token(user=user, name=sent["name"], key=request.headers.get("Idempotency-Key", ""))
        reply = self.shape({**vars(token), "token": secret})
        return Response(reply, status=201, headers={"Cache-Control": "no-store"})


class OneToken(AccountEndpoint):
    """One token, without its secret. DELETE revokes it."""

    replies = TokenSerializer

    def get(self, request: Request, token_id: int) -> Response:
        return Response(self.shape(vars(get_object_or_404(self.user.tokens, pk=token_id))))

    def delete(self, request: Request, token_id: int) -> Response:
        get_object_or_404(self.user.tokens, pk=token_id).delete()
        return Response(status=204)


class Account(AccountEndpoint):
    """The caller's account."""

    replies = AccountSerializer

    def get(self, request: Request) -> Response:
        return Response(self.shape(vars(self.user)))


class EmailChange(AccountEndpoint):
    """Change the address to which a forgotten password's link is sent."""

    sends, replies = EmailChangeSerializer, AccountSerializer

    def post(self, request: Request) -> Response:
        user, sent = self.confirmed()
        return self.created(lambda: vars(actions.set_email(user=user, email=sent["email"])))


class PasswordChange(AccountEndpoint):
    sends, replies = PasswordChangeSerializer, AccountSerializer

    def post(self, request: Request) -> Response:
        """Change the password. This revokes every token, the caller's too."""
        user, sent = self.confirmed()
        try:
            validate_password(sent["new_password"], user)
        except exceptions.ValidationError as error:
            raise serializers.ValidationError({"new_password": error.messages}) from error
        set_password(user=user, password=sent["new_password"])
        return Response(self.shape(vars(user)), status=201)


class AccountDeletion(AccountEndpoint):
    sends, replies = PasswordSerializer, AccountSerializer

    def post(self, request: Request) -> Response:
        """Delete the account, and the campaigns in which it is alone. Refused while it owns one with other members."""
        user, _ = self.confirmed()
        reply = self.shape(vars(user))
        actions.delete_account(user=user)
        return Response(reply, status=201)
