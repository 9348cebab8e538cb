"""The calculator's page."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from research.rules.methods import WITH_INSIGHT
from research.views.charts import draw
from yaosc_web.calculator.forms import EXAMPLE, UNIT, CalculatorForm
from yaosc_web.hosting.throttles import throttle_address

CALCULATIONS_A_MINUTE = 60


def count_calculation(request: HttpRequest) -> None:
    """Count a calculation against the visitor's rate limit, which the page and the API share."""
    throttle_address(request, "calculator", per_minute=CALCULATIONS_A_MINUTE)


@require_safe
def calculator(request: HttpRequest) -> HttpResponse:
    count_calculation(request)
    form = CalculatorForm(EXAMPLE | request.GET.dict(), label_suffix="")
    context: dict[str, object] = {"form": form, "unit": UNIT, "methods": WITH_INSIGHT.values()}
    if form.is_valid():
        odds, asked = form.odds(), urlencode({name: form.data.get(name, "") for name in form.fields})
        context |= {"odds": odds, "drawing": draw(odds, odds["methods"]), "address": f"{request.path}?{asked}"}
    else:
        context["complaints"] = [f"{form[name].label}: {said[0]}" for name, said in form.errors.items()]
    return render(request, "research/odds/calculator.html", context, status=400 if form.errors else 200)
