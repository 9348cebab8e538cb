"""Tokens and the caller's own account."""

from typing import Any, cast

from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.exceptions import Throttled
from rest_framework.parsers import FormParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from yaosc_web.accounts import actions
from yaosc_web.accounts.authentication import BearerAuthentication
from yaosc_web.accounts.forms import WRONG_LOGIN, WRONG_PASSWORD
from yaosc_web.accounts.models import Token, User
from yaosc_web.accounts.passwords import MAX_PASSWORD_LENGTH, check_password, set_password
from yaosc_web.accounts.tokens import issue_token
from yaosc_web.hosting.allowances import Exhausted
from yaosc_web.hosting.parsers import JSONParser


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = Token
        fields = ("id", "name", "created")


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown only now.")

    class Meta(TokenSerializer.Meta):
        fields = (*TokenSerializer.Meta.fields, "token")  # type: ignore[assignment]


class AccountSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ("id", "username", "email")
        read_only_fields = fields


class PasswordSerializer(serializers.Serializer):
    password = serializers.CharField(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False)


class LoginSerializer(PasswordSerializer):
    username = serializers.CharField(max_length=150)
    name = serializers.CharField(max_length=80, default="Made through the API")


class EmailChangeSerializer(PasswordSerializer):
    email = serializers.EmailField(max_length=254, allow_blank=True)


class PasswordChangeSerializer(PasswordSerializer):
    new_password = serializers.CharField(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False)

    def validate_new_password(self, password: str) -> str:
        validate_password(password, self.context["user"])
        return password


def _confirmed(request: Request, serializer_class: type[PasswordSerializer]) -> tuple[User, dict[str, Any]]:
    """The user whose password came with the request, and the rest of what was sent."""
    serializer = serializer_class(data=request.data, context={"user": request.user})
    serializer.is_valid(raise_exception=True)
    sent = serializer.validated_data
    username = sent.get("username") or request.user.get_username()
    try:
        user = check_password(request, username=username, password=sent["password"])
    except Exhausted as exhausted:
        raise Throttled(exhausted.seconds, "Too many wrong passwords.") from exhausted
    if user is None:
        raise serializers.ValidationError({"password": [WRONG_LOGIN if "username" in sent else WRONG_PASSWORD]})
    return user, sent


class OwnTokens(generics.GenericAPIView):
    serializer_class = TokenSerializer
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return cast(User, self.request.user).tokens.order_by("id")


class Tokens(OwnTokens, generics.ListAPIView):
    parser_classes = (JSONParser, FormParser)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # A script that asks for a new token may still be sending its dead one.
        if request.method == "POST":
            request.authenticators, self.permission_classes = (), ()
        super().initial(request, *args, **kwargs)

    @extend_schema(request=LoginSerializer, responses={201: NewTokenSerializer}, auth=[])
    def post(self, request: Request) -> Response:
        """Exchange a username and password for a token, which lasts until it is revoked."""
        user, sent = _confirmed(request, LoginSerializer)
        token, secret = issue_token(user=user, name=sent["name"], key=request.headers.get("Idempotency-Key", ""))
        reply = {**TokenSerializer(token).data, "token": secret}
        return Response(reply, status=201, headers={"Cache-Control": "no-store"})


class OneToken(OwnTokens, generics.RetrieveDestroyAPIView):
    pass


class Account(APIView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        return Response(AccountSerializer(request.user).data)


class EmailChange(APIView):
    @extend_schema(request=EmailChangeSerializer, responses={201: AccountSerializer})
    def post(self, request: Request) -> Response:
        user, sent = _confirmed(request, EmailChangeSerializer)
        actions.set_email(user=user, email=sent["email"])
        return Response(AccountSerializer(user).data, status=201)


class PasswordChange(APIView):
    @extend_schema(request=PasswordChangeSerializer, responses={201: AccountSerializer})
    def post(self, request: Request) -> Response:
        """Change the password. This revokes every token, the caller's too."""
        user, sent = _confirmed(request, PasswordChangeSerializer)
        set_password(user=user, password=sent["new_password"])
        return Response(AccountSerializer(user).data, status=201)


class AccountDeletion(APIView):
    @extend_schema(request=PasswordSerializer, responses={201: AccountSerializer})
    def post(self, request: Request) -> Response:
        """Delete the account, and the campaigns in which it is alone. Refused while it owns one with other members."""
        user, _ = _confirmed(request, PasswordSerializer)
        reply = AccountSerializer(user).data
        actions.delete_account(user=user)
        return Response(reply, status=201)
