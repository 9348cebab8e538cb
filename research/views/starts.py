"""Starting points for a new project."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.queries.viewer import Viewer
from campaigns.rules.time import converted
from campaigns.web.pages import campaign_page, show
from research.rules.methods import METHODS
from research.rules.methods.extra_rolls import SIZES
from research.rules.starting_points import GROUPS, STARTING_POINTS

# Two rolls in a week, and a little over.
DAYS_FOR_AN_ATTEMPT = 3
# Each takes some 70 attempts. Four new characters can make 40 at once, and the rest last them three or four weeks.
STARTS: dict[str, dict[str, Any]] = {
    "tome": {
        "title": "Translate a tome",
        "blurb": "Slow at first, then a flood. Every miss crosses a number off a card, and anyone can lend a hand.",
        "settings": {"mark": "tome", "method": "notecard", "goal": 30, "die": 50, "step_name": "section"},
    },
    "investigation": {
        "title": "A skill-driven investigation",
        "blurb": "A hard skill check that gets easier with every near miss. Experts get there much sooner.",
        "settings": {
            "mark": "investigation",
            "method": "falling_dc",
            "goal": 25,
            "dc": 22,
            "margin": 2,
            "step_name": "lead",
        },
    },
    "team": {
        "title": "A team effort",
        "blurb": "For percentage skills. Researchers work apart, help each other, or pool their rolls.",
        "settings": {"mark": "team", "method": "percentile", "goal": 20, "die": 20, "step_name": "stage"},
    },
}


def starting_settings(start: str, size: str, unit: str) -> dict[str, Any]:
    """What the form for a new project begins with, in a campaign that counts its time in `unit`."""
    return {"cost": converted(DAYS_FOR_AN_ATTEMPT, "days", unit) or 1, **_method_settings(start, size)}


def _method_settings(start: str, size: str) -> dict[str, Any]:
    """`start` is a starting point or a method. `size` is one of the usual sizes of extra rolls."""
    if start in STARTS:
        return dict(STARTS[start]["settings"])
    if size in SIZES:
        return {"method": "extra_rolls", "goal": 5, "step_name": "step", **SIZES[size]}
    return {"method": start if start in METHODS else "notecard", "goal": 10, "step_name": "step"}


@campaign_page
def start_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_gm()
    featured = {start["settings"]["method"] for start in STARTS.values()}
    others = [method for name, method in METHODS.items() if name not in featured]
    return show(
        request,
        viewer,
        "research/start.html",
        nav="research",
        starts=STARTS,
        others=others,
        sizes=SIZES,
        groups={
            heading: [(name, STARTING_POINTS[name], gist) for name, gist in gists.items()]
            for heading, gists in GROUPS.items()
        },
    )
