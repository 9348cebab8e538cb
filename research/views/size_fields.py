"""The fields in which a GM says how a template's size sets its work and its price."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.utils.html import escape

from campaigns.models.fields import as_validation_error
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web.pages import logged_in
from campaigns.web.saying_back import SaysBack
from research.rules.sizing import size_of_steps, typed_sizing


def reading(typed: str) -> str:
    if not typed.strip():
        return "Such as 50 gp. Whoever starts it then gives a size, which sets their goal."
    try:
        sizing = typed_sizing(typed, None)
    except ValueError as error:
        return str(error)
    return f"Each {size_of_steps(sizing, 1)} is one step, so {size_of_steps(sizing, 6)} takes six."


@logged_in
def step_reading(request: HttpRequest) -> HttpResponse:
    return HttpResponse(escape(reading(request.GET.get("size_step", "")[:LONGEST_TITLE])))


class StepSizeField(forms.CharField):
    def __init__(self, label: str, help_text: str) -> None:
        widget = SaysBack(reverse_lazy("step-reading"), reading)
        super().__init__(label=label, help_text=help_text, max_length=LONGEST_TITLE, required=False, widget=widget)

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value:
            with as_validation_error():
                typed_sizing(value, None)


def share_field(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, required=False, min_value=0, max_value=100)
