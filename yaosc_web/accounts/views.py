"""Getting in: signing up, logging in, and a forgotten password."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordResetForm
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.generic import FormView

from campaigns.web.pages import logged_in
from yaosc_web.accounts.actions import sign_up
from yaosc_web.accounts.admission import admitting_invite, may_sign_up
from yaosc_web.accounts.forms import LoginForm, NewPasswordForm, SignupForm
from yaosc_web.accounts.password_first import lacks_password
from yaosc_web.accounts.passwords import set_password
from yaosc_web.accounts.repeats import just_came_in, logs_in_again
from yaosc_web.accounts.usernames import stored_username
from yaosc_web.hosting import allowances
from yaosc_web.hosting.errors import stale_form
from yaosc_web.hosting.throttles import throttle_address

SIGNUPS_A_MINUTE = 30
RESET_REQUESTS_A_MINUTE = 10
RESET_MESSAGES_AN_HOUR = 3
FORMS_THAT_LOG_IN = ("login", "signup", "password_reset_confirm")


def stale_or_repeated_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The view for a failed CSRF check. It lets through the second request of a double tap that has logged in.

    Logging in renews the CSRF token, so that request may bring the new cookies with the old page's token.
    """
    match, user = request.resolver_match, request.user
    if match and match.url_name in FORMS_THAT_LOG_IN and user.is_authenticated:
        typed = request.POST.get("username", "").strip()
        if stored_username(typed) == user.get_username() and just_came_in(user.get_username()):
            return redirect(Login(request=request).get_success_url())
    if match and match.url_name in ("join", "code") and user.is_authenticated and just_came_in(user.get_username()):
        # An invite's own page sends a member on to their campaign.
        return redirect(request.path if match.url_name == "join" else Login(request=request).get_success_url())
    return stale_form(request)


class Login(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(may_sign_up=may_sign_up(self.get_redirect_url()), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        try:
            return self.form_valid(form) if form.is_valid() else self.form_invalid(form)
        except allowances.Exhausted as exhausted:
            form.add_error(None, exhausted.detail)
            response = self.render_to_response(self.get_context_data(form=form), status=429)
            response["Retry-After"] = str(exhausted.seconds)
            return response


class Logout(auth_views.LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if lacks_password(request) and "anyway" not in request.POST:
            return redirect("logout_warning")
        return super().post(request, *args, **kwargs)


@logged_in
def logout_warning(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/logout.html") if lacks_password(request) else redirect("account")


class Signup(auth_views.RedirectURLMixin, FormView):
    template_name = "accounts/signup.html"
    form_class = SignupForm
    next_page = settings.LOGIN_REDIRECT_URL

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return redirect(self.get_success_url())
        if request.method == "POST":
            throttle_address(request, "sign-up", per_minute=SIGNUPS_A_MINUTE)
        try:
            code = request.POST.get("code") or request.GET.get("code", "")
            admitting_invite(next_url=self.get_redirect_url(), code=code)
            return super().dispatch(request, *args, **kwargs)
        except PermissionDenied:
            if logs_in_again(request, "password1"):
                return redirect(self.get_success_url())
            return render(request, "accounts/invite_only.html", {"next": self.get_redirect_url()}, status=403)

    def get_form_kwargs(self) -> dict[str, Any]:
        initial = {"code": self.request.GET.get("code", "")}
        return {**super().get_form_kwargs(), "request": self.request, "initial": initial}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **kwargs)

    def form_invalid(self, form: SignupForm) -> HttpResponse:
        if form.has_error("username") and logs_in_again(self.request, "password1"):
            return redirect(self.get_success_url())
        return super().form_invalid(form)

    def form_valid(self, form: SignupForm) -> HttpResponse:
        # Hashing is slow, so it comes before the transaction.
        user = form.save(commit=False)
        try:
            joined = sign_up(user=user, next_url=self.get_redirect_url(), code=form.cleaned_data["code"])
        except ValidationError as error:
            form.add_error(None, " ".join(error.messages))
            return self.form_invalid(form)
        except IntegrityError:
            form.add_error("username", "That name was taken a moment ago. Choose another.")
            return self.form_invalid(form)
        login(self.request, user)
        if joined:
            messages.success(self.request, f"You have joined {joined.name}.")
            return redirect("campaign", joined.pk)
        return redirect(self.get_success_url())


class ForgottenPassword(FormView):
    template_name = "accounts/forgotten.html"
    form_class = PasswordResetForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(sends_mail=settings.SENDS_MAIL, command=settings.COMMAND, **kwargs)

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        if not settings.SENDS_MAIL:
            return self.form_invalid(form)
        throttle_address(self.request, "password reset", per_minute=RESET_REQUESTS_A_MINUTE)
        mailbox = f"reset messages {form.cleaned_data['email'].casefold()}"
        key = self.request.POST.get("key")
        first_tap = not key or allowances.take(f"{mailbox} {key}", limit=1, period=allowances.MINUTE)[0]
        if first_tap and allowances.take(mailbox, limit=RESET_MESSAGES_AN_HOUR, period=60 * allowances.MINUTE)[0]:
            form.save(
                domain_override=urlsplit(settings.PUBLIC_URL).netloc,
                subject_template_name="accounts/reset_subject.txt",
                email_template_name="accounts/reset_message.txt",
                extra_email_context={"site": settings.PUBLIC_URL},
            )
        # The same words whatever happened, so that nobody learns whose address has an account.
        messages.success(self.request, "If an account has that address, a link is on its way. It works for a day.")
        return redirect("login")


class ResetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    success_url = reverse_lazy("home")

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink and logs_in_again(self.request, "new_password1"):
            return self.done()
        return super().render_to_response(context, **options)

    def get_form(self, form_class: Any = None) -> NewPasswordForm:
        return NewPasswordForm(**self.get_form_kwargs())

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        set_password(user=form.user, password=form.cleaned_data["new_password1"])
        login(self.request, form.user)
        return self.done()

    def done(self) -> HttpResponse:
        messages.success(self.request, "Your new password is set.")
        return redirect(self.get_success_url())
