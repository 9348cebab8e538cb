"""Which kind of check a campaign uses."""

from campaigns.queries.log import visible
from campaigns.queries.viewer import Viewer


def last_dc(viewer: Viewer) -> int | None:
    """The DC of the latest check that the viewer can see, or None if it had no DC."""
    latest = visible(viewer).filter(kind="check").order_by("pk").last()
    return latest.data.get("dc") if latest else None
