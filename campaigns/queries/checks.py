"""Which kind of check a campaign uses."""

from campaigns.queries.log import visible
from campaigns.queries.viewer import Viewer


def usual_check(viewer: Viewer) -> dict[str, str | int]:
    """What the form starts with, going by the latest check that the viewer can see.

    Of the dice only a d100 is kept: a percentile game always rolls it, but another sets one check's difficulty.
    """
    latest = visible(viewer).filter(kind="check").order_by("pk").last()
    if latest and latest.data.get("dc") is not None:
        return {"kind": "dc", "dc": latest.data["dc"]}
    if latest and any(sides == 100 for sides, _ in latest.dice):
        return {"kind": "under", "die": 100}
    return {"kind": "under"}
