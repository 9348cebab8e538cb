"""How errors from actions and queries become replies."""

from typing import Any

from django.core import exceptions
from rest_framework import serializers
from rest_framework.response import Response

from campaigns.rules.refusals import Refused


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    # The framework's views module loads the schema class, which loads this one.
    from rest_framework.views import exception_handler

    if isinstance(error, Refused):
        return Response({"code": error.code, "detail": error.detail, **error.extra}, status=409)
    if isinstance(error, exceptions.ValidationError):
        error = serializers.ValidationError(serializers.as_serializer_error(error))
    return exception_handler(error, context)


class ProblemSerializer(serializers.Serializer):
    detail = serializers.CharField()


class ConflictSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField(help_text="What a player can do about it.")
    later = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="With `not_latest`: what a cascade would void."
    )
    in_the_way = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="Where an undo would take a number out of its range: the entries to void first, newest first.",
    )
