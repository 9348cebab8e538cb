"""The account page, and what a user changes from it."""

import secrets
from collections.abc import Callable
from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.rules.refusals import Refused
from yaosc_web.accounts import actions
from yaosc_web.accounts.forms import (
    ChangePasswordForm,
    ConfirmedForm,
    DeletionForm,
    EmailForm,
    NewPasswordForm,
    TokenForm,
)
from yaosc_web.accounts.models import Token, User
from yaosc_web.accounts.password_first import lacks_password, password_first
from yaosc_web.accounts.passwords import set_password
from yaosc_web.accounts.repeats import logs_in_again
from yaosc_web.accounts.tokens import issue_token, secret_issued_for

# Hooks by which higher packages add to the account page: a template, and a function that gives its `section`.
MORE_ACCOUNT: dict[str, Callable[[HttpRequest], object]] = {}


def _posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@login_required
def _ask(request: HttpRequest, template: str, form: Form) -> HttpResponse:
    return render(request, template, {"form": form})


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = TokenForm(_posted(request), initial={"key": secrets.token_urlsafe()})
    if form.is_valid():
        key = form.cleaned_data["key"] or secrets.token_urlsafe()
        try:
            issue_token(user=user, name=form.cleaned_data["name"], key=key)
        except Refused as refusal:
            form.add_error(None, refusal.detail)
        else:
            # Redirect, so that reloading the page which shows the secret does not post the form again.
            request.session["new_token_key"] = key
            return redirect("account")
    secret = secret_issued_for(user, request.session.pop("new_token_key", ""))
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-id"), "sends_mail": settings.SENDS_MAIL}
    sections = [(template, view(request)) for template, view in MORE_ACCOUNT.items()]
    return render(request, "accounts/account.html", {**context, "sections": sections})


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = Token.objects.filter(pk=token_id).first()
    if token and token.user_id != request.user.pk:
        raise Http404
    if token:
        token.delete()
    messages.success(request, f"The token “{token.name}” no longer works." if token else "That token no longer works.")
    return redirect("account")


def change_password(request: HttpRequest) -> HttpResponse:
    """Set a first password, or change one.

    There is no `login_required`, here or on `delete_account`. The first tap of a double tap ends the login that the
    second arrives with, so a login is asked for only once the request is known not to be such a repeat.
    """
    user = cast(User, request.user)
    if lacks_password(request):
        form = NewPasswordForm(_posted(request), user=user)
    else:
        form = ChangePasswordForm(_posted(request), request=request, user=user)
    if user.is_authenticated and form.is_valid():
        set_password(user=user, password=form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
    elif (user.is_authenticated and not form.has_error("password")) or not logs_in_again(request, "new_password1"):
        return _ask(request, "accounts/password.html", form)
    first = f"Your password is set. From now on, log in as {request.user.get_username()}."
    messages.success(request, "Your password is changed." if "password" in request.POST else first)
    return redirect(LoginView(request=request, next_page="account").get_success_url())


@login_required
@password_first("add an address, which is only for a forgotten one")
def change_email(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = EmailForm(_posted(request), request=request, initial={"email": user.email})
    if form.is_valid():
        actions.set_email(user=user, email=form.cleaned_data["email"])
        messages.success(request, "Your e-mail address is saved." if user.email else "Your e-mail address is removed.")
        return redirect("account")
    return render(request, "accounts/email.html", {"form": form})


def delete_account(request: HttpRequest) -> HttpResponse:
    posted = _posted(request)
    form = DeletionForm(posted) if lacks_password(request) else ConfirmedForm(posted, request=request)
    username = request.POST.get("username") or request.user.get_username()
    if request.user.is_authenticated and form.is_valid():
        username = request.user.get_username()
        try:
            actions.delete_account(user=request.user)
        except Refused as refusal:
            form.add_error(None, refusal.detail)
    if not username or User.objects.filter(username=username, deletion_started=None).exists():
        return _ask(request, "accounts/delete.html", form)
    if request.user.get_username() == username:
        logout(request)
    messages.success(request, "Your account is deleted.")
    return redirect("home")
