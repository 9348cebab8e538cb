"""The GM's page of settings."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.queries.dates import calendar_of
from campaigns.queries.schedule import schedule_info
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.web.pages import campaign_page, show

# Hooks by which higher packages add to this page: a template, and a function that gives its `section`.
MORE_SETUP: dict[str, Callable[[Viewer], object]] = {}


@campaign_page
def setup_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The GM's settings. A player is sent to Party, which shows what they may know of them."""
    if not viewer.is_gm:
        return redirect(campaign_url(viewer, "party"))
    sections = [(template, view(viewer)) for template, view in MORE_SETUP.items()]
    calendar, schedule = calendar_of(viewer.campaign), schedule_info(viewer)
    year = calendar and calendar.year.in_words()
    return show(request, viewer, "setup.html", nav="settings", year=year, schedule=schedule, sections=sections)
