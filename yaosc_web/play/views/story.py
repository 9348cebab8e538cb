"""The moments that wait for a player, and Discoveries."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.web.pages import campaign_page, from_script, show
from campaigns.web.paging import ListPage
from research.actions.milestones import mark_played
from yaosc_web.play.queries.story import discoveries, queue_info

ON_A_PAGE = 200


@campaign_page
@require_http_methods(["GET", "HEAD", "POST"])
def moments_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Shows the next moment. Only a POST marks any as played, so a page that nobody reads uses none up."""
    if request.method == "POST":
        mark_played(viewer, keys=set(request.POST.get("played", "").split()))
    queue = queue_info(viewer)
    if from_script(request):
        return show(request, viewer, "play/moments.html#card", **queue)
    if request.method == "POST":
        return redirect(campaign_url(viewer, "moments" if queue["shown"] else "campaign"))
    return show(request, viewer, "play/moments.html", nav="home", **queue)


@campaign_page
def discoveries_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    found = ListPage(request, "found", discoveries(viewer, request.GET.get("q", "")), dict, ON_A_PAGE)
    return show(request, viewer, "play/discoveries.html", nav="research", found=found)


@campaign_page
def book_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Discoveries, laid out for printing. It is for handing round, so it leaves out private projects."""
    found = discoveries(viewer.as_everyone())
    return show(request, viewer, "play/book.html", nav="research", found=found)
