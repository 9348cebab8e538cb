"""Brings a result up to date: a stored one before it is shown again, and one that a page is still showing."""

import json
import re

from django.http import HttpRequest, HttpResponse

from campaigns.queries.undo import count_undone, own_undone
from campaigns.web.forms import Done
from campaigns.web.ids import IdConverter
from campaigns.web.pages import PageView

MOST_SHOWN = 300
# What follows a result's headline once all of its entries, or only some, have been undone.
UNDONE = {
    "all": "This has since been undone, as the log shows.",
    "some": "Part of this has since been undone, as the log shows.",
}


def as_it_stands(done: Done) -> Done:
    """The result, or word that it was undone between the request and this reply, as after a lost connection."""
    undone = count_undone([entry["id"] for entry in done.entries])
    if not undone:
        return done
    words = UNDONE["all" if undone == len(done.entries) else "some"]
    return Done(f"{done.entries[0]['headline']}. {words}", goto=done.goto)


def word_of_undone_results(get_response: PageView) -> PageView:
    """Middleware that tells live.js, as it refreshes a page, which entries of the result on show have been undone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        shown = re.findall(IdConverter.regex, request.headers.get("Shown-Entries", ""))[:MOST_SHOWN]
        if shown and response.status_code == 200 and request.user.is_authenticated:
            response["Undone-Entries"] = " ".join(map(str, own_undone(request.user, [int(each) for each in shown])))
            response["Undone-Words"] = json.dumps(UNDONE)
        return response

    return middleware
