"""The field for a fee, which says how it reads what has been typed."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.utils.html import escape

from campaigns.queries.tabs import fees_expected
from campaigns.rules.amount_words import sizes_in_words
from campaigns.rules.amounts import fee_amounts, why_counted
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web.pages import logged_in
from campaigns.web.saying_back import SaysBack


def reading(fee: str) -> str:
    if not fee.strip():
        return "Such as “25 gp”. It goes on the character's tab each time."
    if why := why_counted(fee):
        counted = f"Not read as an amount, so it is counted: two rolls put “{fees_expected([(fee, 2)])}” on the tab."
        return f"{counted} {why}" if any(map(str.isnumeric, fee)) else counted
    return f"It costs {sizes_in_words(fee_amounts(fee))} each time."


def fee_field() -> forms.CharField:
    widget = SaysBack(reverse_lazy("fee"), reading)
    return forms.CharField(label="Fee", max_length=LONGEST_TITLE, required=False, widget=widget)


@logged_in
def fee_reading(request: HttpRequest) -> HttpResponse:
    """Say back the one field that was sent, whatever its name."""
    return HttpResponse(escape(reading(next(iter(request.GET.dict().values()), "")[:LONGEST_TITLE])))
