"""The field for a fee, which says how it reads what has been typed."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.utils.html import escape

from campaigns.queries.tabs import fees_expected
from campaigns.rules.amounts import read_fee
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web.pages import logged_in
from campaigns.web.saying_back import SaysBack


def reading(fee: str) -> str:
    if not fee.strip():
        return "Such as “25 gp”. Each roll puts it on the character's tab."
    amount, two = read_fee(fee), fees_expected([(fee, 2)])
    if amount.counted:
        return f"Not an amount and a unit, so it is counted: two rolls put “{two}” on the tab."
    if amount.dice.dice:
        return f"Read as dice, in “{amount.unit}”: two rolls put {two} on the tab, on average."
    return f"Read as an amount of “{amount.unit}”: two rolls put {two} on the tab."


def fee_field() -> forms.CharField:
    widget = SaysBack(reverse_lazy("fee"), reading)
    return forms.CharField(label="Fee", max_length=LONGEST_TITLE, required=False, widget=widget)


@logged_in
def fee_reading(request: HttpRequest) -> HttpResponse:
    return HttpResponse(escape(reading(request.GET.get("fee", "")[:LONGEST_TITLE])))
