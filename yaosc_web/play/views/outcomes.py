"""Tells a browser what became of a form whose reply it never got. See static/unanswered.js."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.actions.transactions import find_receipt, reply_in
from campaigns.web.acting import came_of, page_key, tray
from campaigns.web.forms import Done
from campaigns.web.pages import logged_in
from campaigns.web.replays import as_it_stands


def _result(reply: Any) -> Done:
    """Read a stored reply. The forms that make a campaign store its id, or the report of its import."""
    match reply:
        case None:
            return Done()
        case int(campaign_id):
            return Done("The campaign has been made.", goto=reverse("campaign", args=[campaign_id]))
        case {"id": campaign_id, "name": name, "warnings": warnings}:
            message = " ".join([f"“{name}” has been imported.", *warnings])
            return Done(message, goto=reverse("campaign", args=[campaign_id]))
    return Done(**reply)


@logged_in
@require_safe
def outcome(request: HttpRequest) -> HttpResponse:
    """Reply with the result that is stored under `key`, or 204 if there is none so far.

    A page that was left open may be asking for an `account` that has since logged out. It gets a 401.
    """
    if request.GET.get("account") not in (None, str(request.user.pk)):
        return HttpResponse(status=401)
    receipt = find_receipt(request.user, page_key(request.GET.get("key", "")))
    if receipt is None:
        return HttpResponse(status=204)
    done, lines = as_it_stands(_result(reply_in(receipt))), []
    with suppress(Http404):
        lines = came_of(request, receipt.campaign_id or 0, done)
    return tray(request, done=done, came_of_it=lines, late=True)
