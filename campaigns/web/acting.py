"""Serves an ActionForm: shows it, performs it once under the campaign's lock, and reports the result."""

import hashlib
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect, retarget

from campaigns.actions.transactions import AlreadySent, Key, run_once
from campaigns.actions.writer import open_writer
from campaigns.models import Receipt
from campaigns.queries.aftermath import aftermath
from campaigns.queries.viewer import viewer_for
from campaigns.rules.refusals import Refused
from campaigns.rules.words import some_names
from campaigns.web.forms import ActionForm, Done, Unconfirmed
from campaigns.web.pages import PageView, from_script, logged_in, show
from campaigns.web.replays import as_it_stands
from campaigns.web.saying_back import SAY_BACK

PANEL = "panel-body"
TRAY = "tray-body"
# Fields that may differ between two sendings of a form although the person has changed nothing.
NOT_CONTENT = ("csrfmiddlewaretoken", "key", "next", "seen", "agreed", "warned", "at_once")


def page_key(text: str) -> str:
    return f"page:{text[: Receipt.LONGEST_KEY]}"


def _digest_of_content(request: HttpRequest) -> str:
    fields = sorted((name, values) for name, values in request.POST.lists() if name not in NOT_CONTENT)
    digest = hashlib.sha256(repr(fields).encode())
    for upload in request.FILES.values():
        if isinstance(upload, UploadedFile):
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
    return digest.hexdigest()[:32]


def form_key(request: HttpRequest) -> Key | None:
    key = request.POST.get("key")
    return Key(page_key(key), request.path, _digest_of_content(request)) if key else None


def way_back(request: HttpRequest) -> str:
    """The page from which the person set out, if it is known and is one of ours."""
    url = request.POST.get("next") or request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(url, allowed_hosts={request.get_host()}, require_https=request.is_secure())
    return url if ours and request.path not in url else ""


def tray(request: HttpRequest, *, status: int = 200, **context: Any) -> HttpResponse:
    """Render a result or an error into the tray, the box that lies over the page."""
    in_panel = status != 200 and request.method == "POST" and request.headers.get("HX-Target") == PANEL
    response = render(request, "tray.html", context, status=status)
    return retarget(response, "#panel-alert" if in_panel else f"#{TRAY}")


def came_of(request: HttpRequest, campaign_id: int, done: Done) -> list[str]:
    """What came of the automatic rolls that the action caused."""
    return aftermath(viewer_for(request.user, campaign_id), done.cause) if done.cause else []


def report(request: HttpRequest, done: Done, came_of_it: Sequence[str] = ()) -> HttpResponse:
    """Show an action's result: in the tray if a script asked, or else as a message at the top of the next page."""
    context: dict[str, Any] = {"done": done, "came_of_it": came_of_it}
    if from_script(request) and not done.goto:
        return tray(request, **context)
    if done.moment or came_of_it:
        messages.success(request, render_to_string("tray.html", context, request), extra_tags="moment")
    else:
        for line in filter(None, [*(entry["summary"] for entry in done.entries), done.message]):
            messages.success(request, line)
    if from_script(request):
        return HttpResponseClientRedirect(done.goto)
    return redirect(done.goto or way_back(request) or "home")


def present(request: HttpRequest, form: ActionForm, status: int = 200) -> HttpResponse:
    scripted = from_script(request)
    if scripted and form.errors and request.headers.get("HX-Target") != PANEL:
        return tray(request, status=status, complaints=form.complaints())
    # The warnings that the action gave are the ones to agree to, whatever the form foresees by itself.
    given = form.warnings
    form.before_showing()
    form.warnings = given or form.warnings
    context = {"form": form, "extra": form.extra, "back": way_back(request) or form.back(), "nav": form.nav}
    if scripted:
        return retarget(show(request, form.viewer, "action.html#panel", status, **context), f"#{PANEL}")
    return show(request, form.viewer, form.template, status, **context)


def _allow_for_rolls(done: Done, rollers: Sequence[str]) -> None:
    """Tell a GM that automatic rolls follow the action, and leave out the figures that those may outdate."""
    if done.moment:
        done.moment["sketch"].pop("gauges", None)
        done.moment["sketch"].pop("track", None)
    if not done.cause:
        done.message = f"{done.message} That set off the automatic rolls of {some_names(rollers)}.".strip()


def act(form_class: type[ActionForm]) -> PageView:
    def perform(request: HttpRequest, campaign_id: int, ids: dict[str, int], upload: object) -> dict[str, Any]:
        with open_writer(request.user, form_class.writes_to(campaign_id, request.POST)) as writer:
            viewer = writer.viewer if writer.campaign.pk == campaign_id else viewer_for(request.user, campaign_id)
            form = form_class(viewer, ids, request.POST, request.GET)
            if not form.is_valid():
                raise ValidationError({})
            form.upload = upload
            done = form.perform_as_agreed(writer)
        if writer.set_off and viewer.is_gm:
            _allow_for_rolls(done, writer.set_off)
        return vars(done)

    @logged_in
    @require_http_methods(["GET", "HEAD", "POST"])
    def view(request: HttpRequest, campaign_id: int, **ids: int) -> HttpResponse:
        if request.method != "POST":
            return present(request, form_class(viewer_for(request.user, campaign_id), ids, None, request.GET))
        if SAY_BACK in request.POST:
            form = form_class(viewer_for(request.user, campaign_id), ids, request.POST, request.GET)
            # The person has not finished, so what is still empty is no fault.
            form.errors.clear()
            return present(request, form)
        try:
            form_class.before_locking(request.user, campaign_id)
            key = form_key(request)
            upload = form_class.read_upload(request.user, campaign_id, ids, request.FILES)
            done = run_once(request.user, key, lambda: perform(request, campaign_id, ids, upload))
        except (ValidationError, Refused, Unconfirmed) as error:
            # The action was rolled back, so the rows that it touched are read again.
            form = form_class(viewer_for(request.user, campaign_id), ids, request.POST, request.GET)
            if form.is_valid() or isinstance(error, AlreadySent):
                form.refuse(error)
            return present(request, form, 400 if isinstance(error, ValidationError) else 409)
        result = as_it_stands(Done(**done))
        return report(request, result, came_of(request, campaign_id, result))

    view.form_class = form_class  # type: ignore[attr-defined]
    return view
