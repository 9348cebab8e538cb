"""The public calculator, with the fields, bounds and throttle of its page."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.fields import values_of
from campaigns.web.endpoints import Endpoint
from research.queries.outlooks import Comparison
from yaosc_web.calculator.forms import EXAMPLE, CalculatorForm
from yaosc_web.calculator.views import count_calculation


def _parameter(name: str, field: Any) -> serializers.Field:
    told = {"help_text": f"{field.label}. {field.help_text}".strip()}
    options: dict[str, Any] = told | ({"default": EXAMPLE[name]} if name in EXAMPLE else {"required": False})
    if isinstance(field, forms.IntegerField):
        return serializers.IntegerField(**options, **values_of(field, ("min_value", "max_value")))
    if isinstance(field, forms.ChoiceField):
        return serializers.ChoiceField(list(field.choices), **options)  # type: ignore[arg-type]
    if isinstance(field, forms.BooleanField):
        return serializers.BooleanField(**options)
    return serializers.CharField(max_length=field.max_length, **options)


class QuestionSerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        return {name: _parameter(name, field) for name, field in CalculatorForm.base_fields.items()}


class Calculator(Endpoint):
    """The exact odds of a project that belongs to no campaign. It needs no token."""

    asks, replies = QuestionSerializer, Comparison
    authentication_classes = permission_classes = ()

    @extend_schema(auth=[])
    def get(self, request: Request) -> Response:
        count_calculation(request)
        form = CalculatorForm(self.asked())
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        return Response(self.shape(form.odds()))
