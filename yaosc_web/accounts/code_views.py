"""Making a login code, showing it, and logging in with one."""

from datetime import datetime
from typing import Annotated, Any, TypedDict, cast

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions.writer import Writer
from campaigns.queries.campaign import find_member
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.web import inputs
from campaigns.web.endpoints import CampaignEndpoint, Data
from campaigns.web.forms import ActionForm, Done
from campaigns.web.links import absolute_url, is_local, qr_image
from campaigns.web.pages import campaign_page, logged_in, show
from yaosc_web.accounts import codes
from yaosc_web.accounts.arrivals import arrival_mark, arrived_already
from yaosc_web.accounts.models import LoginCode, User
from yaosc_web.hosting.allowances import Exhausted


class LoginCodeInfo(TypedDict):
    code: Annotated[str, "To type at `/code/`. It works once."]
    url: Annotated[str, "A link with the code in it. Only opening it spends nothing."]
    expires: datetime


def code_info(request: HttpRequest, code: LoginCode) -> LoginCodeInfo:
    half = codes.CODE_LENGTH // 2
    shown = f"{code.code[:half]}-{code.code[half:]}"
    return {"code": shown, "url": absolute_url(request, reverse("code", args=[shown])), "expires": code.expires}


def _shown(request: HttpRequest, code: LoginCode | None) -> dict[str, Any]:
    """What `accounts/parts/code.html` needs."""
    if code is None:
        return {"minutes": codes.MINUTES}
    view, where = code_info(request, code), absolute_url(request, reverse("code"))
    return {"code": view, "qr": qr_image(view["url"]), "where": where, "local": is_local(where)}


@logged_in
def add_device(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if request.method == "POST":
        codes.make_device_code(user=user)
        return redirect("device")
    return render(request, "accounts/device.html", _shown(request, codes.live_code(user.pk)))


class LetBackInForm(ActionForm):
    button = "Make the code"
    gm_only = True
    nav = back_to = "party"

    def prepare(self, **ids: Any) -> None:
        name = find_member(self.viewer, **ids).name
        self.title = f"Let {name} back in"
        self.intro = (
            f"For a lost phone. You get a code that logs {name} in on a new device, and out of every other. "
            f"It works once, for {codes.MINUTES} minutes, and the log tells the table."
        )

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        codes.make_gms_code(writer, **self.ids)
        return Done(goto=campaign_url(self.viewer, "member-code", self.ids["member_id"]))


@campaign_page
def gms_code_page(request: HttpRequest, viewer: Viewer, member_id: int) -> HttpResponse:
    member = find_member(viewer, member_id)
    viewer.require_gm()
    shown = _shown(request, codes.live_code(member.user_id, gm_id=request.user.pk))
    return show(request, viewer, "accounts/gms_code.html", nav="party", name=member.name, member_id=member_id, **shown)


class GmsCode(CampaignEndpoint):
    """Make a code that lets a player who has no password back in. Asking again while it lasts gives the same one."""

    replies = LoginCodeInfo
    find = find_member
    gms_write = True

    def perform(self, writer: Writer, data: Data, member_id: int) -> LoginCodeInfo:
        return code_info(self.request, codes.make_gms_code(writer, member_id=member_id))

    def post(self, request: Request, campaign_id: int, **ids: int) -> Response:
        # Not through `created`, whose receipt would keep the code.
        return Response(self.shape(self.write(campaign_id, ids)), status=201, headers={"Cache-Control": "no-store"})


class CodeForm(forms.Form):
    code = inputs.line("Your code", 40, autocapitalize="characters", spellcheck="false", placeholder="XXXXX-XXXXX")


def _whose(request: HttpRequest, typed: str) -> User:
    if request.user.pk:
        codes.require_not_maker(typed, request.user.pk)
    mark = arrival_mark(request, codes.plain_code(typed))
    codes.count_try(request)
    try:
        user: User | None = codes.use_code(typed, mark=mark)
    except (ValidationError, Http404):
        user = arrived_already(mark)
    if user is None:
        raise ValidationError(codes.WRONG_CODE)
    codes.forgive_try(request)
    return user


@never_cache
def log_in_with_code(request: HttpRequest, code: str = "") -> HttpResponse:
    """Log in with a code. A GET only fills in the form and does not check the code, since chat apps preview links."""
    form, status = CodeForm(request.POST if request.method == "POST" else None, initial={"code": code}), 400
    if form.is_valid():
        try:
            user = _whose(request, form.cleaned_data["code"])
        except ValidationError as error:
            form.add_error("code", error)
        except Exhausted as exhausted:
            form.add_error("code", exhausted.detail)
            status = 429
        else:
            login(request, user)
            messages.success(request, f"You are logged in on this device, {user.get_short_name() or user.username}.")
            return redirect(auth_views.LoginView(request=request).get_success_url())
    context = {"form": form, "from_link": bool(code)}
    return render(request, "accounts/code.html", context, status=status if form.errors else 200)
