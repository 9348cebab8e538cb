"""Describes an endpoint in OpenAPI from what it `sends` and `replies`."""

from functools import cache
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, inline_serializer
from rest_framework import serializers

from campaigns.web.errors import ConflictSerializer, ProblemSerializer
from campaigns.web.replies import reply_of

SUCCESS = {"GET": 200, "PATCH": 200, "POST": 201, "DELETE": 204}
INVALID = OpenApiResponse({"type": "object"}, "Invalid input. Each key names a field.")
MEANINGS = {
    401: "No valid token.",
    403: "A member who may not do this.",
    404: "Nothing that the caller may know of.",
    413: "The request is over the size limit.",
    415: "The body is not of a type that this endpoint reads.",
    429: "Too many requests.",
}
PROBLEMS = {400: INVALID} | {status: OpenApiResponse(ProblemSerializer, words) for status, words in MEANINGS.items()}
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "maxLength": 255},
    OpenApiParameter.HEADER,
    description="With a key, the request happens once; a repeat gets the first reply.",
)


@cache
def page_of(item: type[serializers.Serializer]) -> Any:
    fields = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    return inline_serializer(f"{item.__name__.removesuffix('Serializer')}List", fields)


class Schema(AutoSchema):
    def _is_ours(self) -> bool:
        return hasattr(self.view, "replies")

    def _lists(self) -> bool:
        return self.method == "GET" and hasattr(self.view, "list_all")

    def get_operation_id(self) -> str:
        name = super().get_operation_id()
        return f"{name.rpartition('_')[0]}_list" if self._lists() else name

    def get_tags(self) -> list[str]:
        return (
            [type(self.view).__module__.removesuffix(".api").rpartition(".")[2]]
            if self._is_ours()
            else super().get_tags()
        )

    def get_override_parameters(self) -> list[Any]:
        if not self._is_ours():
            return super().get_override_parameters()
        asks = getattr(self.view, "asks", None)
        return [IDEMPOTENCY_KEY] if self.method == "POST" else [asks] if asks and self.method == "GET" else []

    def get_request_serializer(self) -> Any:
        return getattr(self.view, "sends", None) if self._is_ours() else super().get_request_serializer()

    def get_response_serializers(self) -> Any:
        if not self._is_ours():
            return super().get_response_serializers()
        replies = reply_of(getattr(self.view, "replies", None))
        if self._lists():
            # A list that says more than `results` and `next` gives its own type.
            replies = reply_of(self.view.page) if hasattr(self.view, "page") else page_of(replies)
        return {
            SUCCESS[self.method]: None if self.method == "DELETE" else replies,
            **PROBLEMS,
            **({} if self.method == "GET" else {409: OpenApiResponse(ConflictSerializer, "The rules refuse.")}),
        }
