"""The public calculator, behind the throttle that the research app cannot import."""

from django.http import HttpRequest, HttpResponse

from research.views.calculator import calculator
from yaosc_web.hosting.throttles import throttle_address

CALCULATIONS_A_MINUTE = 60


def count_calculation(request: HttpRequest) -> None:
    """The page and the API draw on one allowance."""
    throttle_address(request, "calculator", per_minute=CALCULATIONS_A_MINUTE)


def throttled_calculator(request: HttpRequest) -> HttpResponse:
    count_calculation(request)
    return calculator(request)
