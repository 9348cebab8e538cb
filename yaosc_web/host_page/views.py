"""The host's page, and the forms that it leads to."""

import secrets
from datetime import timedelta
from functools import wraps
from pathlib import Path
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from campaigns.rules.refusals import Refused
from campaigns.web.links import absolute_url
from campaigns.web.pages import PageView, logged_in
from yaosc_web.accounts.admission import LINK_LASTS
from yaosc_web.accounts.forms import ConfirmedForm
from yaosc_web.accounts.models import User
from yaosc_web.host_page import actions, checks
from yaosc_web.hosting import backup_folder

MOST_BACKUPS_LISTED = 100
# The key in the session for the backup that may be downloaded, and for how long it may.
UNLOCKED, UNLOCKED_FOR = "unlocked_backup", timedelta(minutes=5)


class PasswordLinkForm(ConfirmedForm):
    username = forms.CharField(
        label="Their username",
        max_length=150,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )
    field_order = ["username"]

    def ask_which(self, accounts: list[User]) -> None:
        self.fields["chosen"] = forms.ChoiceField(
            label="Which of them?",
            choices=[
                (each.username, each.username + ("" if each.has_usable_password() else ", who has no password"))
                for each in accounts
            ],
            widget=forms.RadioSelect,
            help_text="If they have a password, their GM sees the username under Party, unless it is just their name.",
        )
        self.order_fields(["username", "chosen"])
        self.add_error("username", "Several people go by that name. Choose one, and give your password again.")


def for_the_host(view: Any) -> PageView:
    """Decorate a view of the host's page: it passes the host, and gives anyone else 404."""

    @logged_in
    @wraps(view)
    def guarded(request: HttpRequest, **names: str) -> HttpResponse:
        host = cast(User, request.user)
        actions.require_host(host)
        return view(request, host, **names)

    return guarded


def _prompt(request: HttpRequest) -> ConfirmedForm:
    return ConfirmedForm(request.POST if request.method == "POST" else None, request=request)


@for_the_host
@require_safe
def host_page(request: HttpRequest, host: User) -> HttpResponse:
    backups = backup_folder.listed()
    context = {
        "findings": checks.findings(request),
        "backups": backups[:MOST_BACKUPS_LISTED],
        "older_backups": len(backups[MOST_BACKUPS_LISTED:]),
        "once": secrets.token_urlsafe(),
        "daily": settings.DAILY_BACKUPS,
        "sends_mail": settings.SENDS_MAIL,
        "public_url": settings.PUBLIC_URL if settings.BEHIND_TLS_PROXY else "",
    }
    return render(request, "host_page/host.html", context)


@for_the_host
def password_link(request: HttpRequest, host: User) -> HttpResponse:
    form, made = PasswordLinkForm(request.POST if request.method == "POST" else None, request=request), {}
    if form.is_valid():
        try:
            username, chosen = form.cleaned_data["username"], request.POST.get("chosen", "")
            user, path = actions.password_link(host=host, username=username, chosen=chosen)
            made = {"name": user.username, "url": absolute_url(request, path)}
        except ValidationError as error:
            form.add_error("username", error)
        except actions.SharedName as shared:
            form.ask_which(shared.accounts)
    return render(request, "host_page/password_link.html", {"form": form, **made})


@for_the_host
def gm_link(request: HttpRequest, host: User) -> HttpResponse:
    form = _prompt(request)
    url = absolute_url(request, actions.gm_link(host=host)) if form.is_valid() else ""
    return render(request, "host_page/gm_link.html", {"form": form, "url": url, "days": LINK_LASTS.days})


@for_the_host
@require_POST
def try_mail(request: HttpRequest, host: User) -> HttpResponse:
    try:
        actions.try_mail(host=host)
    except Refused as refusal:
        messages.error(request, refusal.detail)
    else:
        answered = "The mail server lets the site in. For a test message, add your address under Account."
        messages.success(request, f"A test message is on its way to {host.email}." if host.email else answered)
    return redirect("host")


@for_the_host
@require_POST
def back_up_now(request: HttpRequest, host: User) -> HttpResponse:
    try:
        actions.back_up_now(host=host, key=request.POST.get("once", ""))
    except Refused as refusal:
        messages.error(request, refusal.detail)
    else:
        messages.success(request, "The backup is made. You can download it below.")
    return redirect("host")


def _quoted(path: Path) -> str:
    """Quote a path for a command line.

    Every system's shell takes double quotes, and macOS's data folder has a space.
    """
    return f'"{path}"' if " " in str(path) else str(path)


def _is_unlocked(request: HttpRequest, name: str) -> bool:
    """Whether this login has given the password for this backup in the last few minutes."""
    unlocked, until = request.session.get(UNLOCKED, ("", 0))
    return unlocked == name and timezone.now().timestamp() < until


@for_the_host
def download_backup(request: HttpRequest, host: User, name: str) -> HttpResponse:
    """Asks for the password, and then links to the file. A phone's download manager can only follow a link."""
    backup, form = actions.find_backup(host=host, name=name), _prompt(request)
    if form.is_valid():
        request.session[UNLOCKED] = (name, (timezone.now() + UNLOCKED_FOR).timestamp())
        return redirect("host-download", name)
    context = {"form": form, "backup": backup, "unlocked": _is_unlocked(request, name), "command": settings.COMMAND}
    return render(request, "host_page/download.html", {**context, "path": _quoted(backup.file)})


@for_the_host
@require_safe
def backup_file(request: HttpRequest, host: User, name: str) -> HttpResponseBase:
    if not _is_unlocked(request, name):
        return redirect("host-download", name)
    file = actions.backup_file(host=host, name=name).open("rb")
    # The header stops nginx from keeping a copy of what has yet to be read.
    return FileResponse(file, as_attachment=True, headers={"X-Accel-Buffering": "no"})


@for_the_host
def delete_backup(request: HttpRequest, host: User, name: str) -> HttpResponse:
    form = _prompt(request)
    try:
        if not form.is_valid():
            backup = actions.find_backup(host=host, name=name)
            return render(request, "host_page/delete.html", {"form": form, "backup": backup})
        actions.delete_backup(host=host, name=name)
    except Http404:
        # A second tap finds it gone.
        messages.success(request, "That backup is no longer there.")
    else:
        messages.success(request, "The backup is deleted.")
    return redirect("host")
