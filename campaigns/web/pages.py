"""What every page of a campaign shares."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.queries.campaign import campaign_info
from campaigns.queries.recent import recent_rows
from campaigns.queries.viewer import Viewer, campaign_url, viewer_for

PageView = Callable[..., HttpResponse]

IN_CAMPAIGN = "campaigns/<id:campaign_id>/"


def from_script(request: HttpRequest) -> bool:
    """Whether the page's own script is asking, for a fragment or for a fresh copy of the page."""
    return "HX-Request" in request.headers


def is_fetched_form(request: HttpRequest) -> bool:
    """Whether sending.js has posted a form in the browser's place. It is answered with whole pages."""
    return "Page-Form" in request.headers


def redirects_for_fetched_forms(get_response: PageView) -> PageView:
    """Middleware that tells sending.js where a redirect leads, for it to take the browser there.

    If the script followed it, that unseen visit would use up the next page's messages and news.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if is_fetched_form(request) and response.status_code in (302, 303):
            response.status_code, response["HX-Redirect"] = 200, response["Location"]
            del response["Location"]
        return response

    return middleware


def logged_in(view: PageView) -> PageView:
    """Require a login. A script gets 401, since it would take the login page from a redirect as its result."""

    @wraps(view)
    def guarded(request: HttpRequest, **ids: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            scripted = from_script(request) or is_fetched_form(request)
            return HttpResponse(status=401) if scripted else redirect_to_login(request.get_full_path())
        response = view(request, **ids)
        # A GM's page must not come back from a shared phone's cache, nor a form with a key that has been used.
        response["Cache-Control"] = "private, no-store"
        return response

    return guarded


def campaign_page(view: PageView) -> PageView:
    """Decorate a view of a campaign: it requires a member, and passes a `Viewer` in place of the campaign's id."""

    @logged_in
    @wraps(view)
    def loaded(request: HttpRequest, campaign_id: int, **ids: Any) -> HttpResponse:
        viewer = viewer_for(request.user, campaign_id)
        with recent_rows(viewer) if from_script(request) else nullcontext():
            return view(request, viewer, **ids)

    return loaded


def show(request: HttpRequest, viewer: Viewer, template: str, status: int = 200, /, **views: Any) -> HttpResponse:
    """Render a campaign's page. Pass it infos, which hold only what this viewer may know, and never a row."""
    context = {
        "campaign": campaign_info(viewer),
        "here": campaign_url(viewer),
        "gm": viewer.is_gm,
        "unit": viewer.campaign.time_unit,
        **views,
    }
    return render(request, template, context, status=status)
