"""Pages that lead someone who has no password to set one, and then back."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaigns.web.pages import PageView


def lacks_password(request: HttpRequest) -> bool:
    return request.user.is_authenticated and not request.user.has_usable_password()


def password_first(purpose: str, *, then: str = "") -> Callable[[PageView], PageView]:
    """Decorate a view that needs a password, sending anyone without one to set it first.

    `purpose` ends the sentence "You need a password to…". `then` names the page to go on to, if not this one.
    """

    def decorate(view: PageView) -> PageView:
        @wraps(view)
        def guarded(request: HttpRequest, **ids: Any) -> HttpResponse:
            if not lacks_password(request):
                return view(request, **ids)
            messages.info(request, f"You need a password to {purpose}. Set one, and you can carry on.")
            onward = reverse(then) if then else request.get_full_path()
            return redirect(f"{reverse('password_change')}?{urlencode({'next': onward})}")

        return guarded

    return decorate
