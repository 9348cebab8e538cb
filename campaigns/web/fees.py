"""The field for a fee, which says how it reads what has been typed."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from campaigns.queries.tabs import fees_expected
from campaigns.rules.amounts import read_fee
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web.pages import logged_in


def reading(fee: str) -> str:
    if not fee.strip():
        return "Such as “25 gp”. Each roll puts it on the character's tab."
    amount, two = read_fee(fee), fees_expected([(fee, 2)])
    if amount.counted:
        return f"Not an amount and a unit, so it is counted: two rolls put “{two}” on the tab."
    if amount.dice.dice:
        return f"Read as dice, in “{amount.unit}”: two rolls put {two} on the tab, on average."
    return f"Read as an amount of “{amount.unit}”: two rolls put {two} on the tab."


class FeeInput(forms.TextInput):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        asks = {"hx-get": reverse("fee"), "hx-trigger": "input delay:200ms", "hx-sync": "this:replace"}
        said = {"hx-target": "#fee-reading", "aria-describedby": "fee-reading", "autocomplete": "off"}
        field = super().render(name, value, asks | said | (attrs or {}), renderer)
        return format_html('{}<p class="help" id="fee-reading" aria-live="polite">{}</p>', field, reading(value or ""))


def fee_field() -> forms.CharField:
    return forms.CharField(label="Fee", max_length=LONGEST_TITLE, required=False, widget=FeeInput)


@logged_in
def fee_reading(request: HttpRequest) -> HttpResponse:
    return HttpResponse(escape(reading(request.GET.get("fee", "")[:LONGEST_TITLE])))
