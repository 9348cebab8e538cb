"""The public calculator, behind the throttle that the research app cannot import."""

from django.http import HttpRequest, HttpResponse

from research.views.calculator import calculator
from yaosc_web.hosting.throttles import throttle_address

CALCULATIONS_A_MINUTE = 60


def throttled_calculator(request: HttpRequest) -> HttpResponse:
    throttle_address(request, "calculator", per_minute=CALCULATIONS_A_MINUTE)
    return calculator(request)
