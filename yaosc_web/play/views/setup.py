"""The page of a campaign's people and settings."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from campaigns.queries.campaign import member_views
from campaigns.queries.invites import invite_views
from campaigns.queries.schedule import schedule_view
from campaigns.queries.viewer import Viewer
from campaigns.web.links import invite_url
from campaigns.web.pages import campaign_page, show

# From the apps above this one, for GMs: a template, and what it is given as `section`.
MORE_SETUP: dict[str, Callable[[Viewer], object]] = {}


@campaign_page
def setup_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    invites = [invite for invite in invite_views(viewer) if invite["usable"]] if viewer.is_gm else []
    return show(
        request,
        viewer,
        "setup.html",
        tab="settings",
        members=member_views(viewer),
        schedule=schedule_view(viewer),
        sections=[(template, view(viewer)) for template, view in MORE_SETUP.items() if viewer.is_gm],
        me=viewer.member and viewer.member.pk,
        invites=[{**invite, "url": invite_url(request, invite["code"])} for invite in invites],
    )
