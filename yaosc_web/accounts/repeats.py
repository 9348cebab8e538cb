"""Handling the second request of a double tap on a form that logs someone in.

The browser drops the first reply, perhaps with the new cookies in it, and shows the second. By then the name is taken,
the link is used up or the old password is wrong. So if a failed form holds the name and password of an account that has
only just got them, it is treated as a login.
"""

import unicodedata
from datetime import timedelta

from django.contrib.auth import login
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import check_password
from yaosc_web.hosting.allowances import Exhausted

JUST_NOW = timedelta(minutes=1)


def just_came_in(username: str) -> bool:
    lately = timezone.now() - JUST_NOW
    return User.objects.filter(Q(date_joined__gt=lately) | Q(last_login__gt=lately), username=username).exists()


def logs_in_again(request: HttpRequest, password_field: str) -> bool:
    username = unicodedata.normalize("NFKC", request.POST.get("username", "").strip())
    if not just_came_in(username):
        return False
    try:
        user = check_password(request, username=username, password=request.POST.get(password_field, ""))
    except Exhausted:
        return False
    if user:
        login(request, user)
    return user is not None
