"""What others have done since a member last looked."""

from typing import Annotated, TypedDict

from campaigns.queries.log import EntryView, entry_views, visible
from campaigns.queries.viewer import Viewer

NEWS_READ = 40
NEWS_SHOWN = 5


class NewsView(TypedDict):
    entries: Annotated[list[EntryView], f"At most {NEWS_SHOWN}, newest first."]
    more: Annotated[bool, "The log has others that are new."]
    latest: Annotated[int | None, "POST this as `seen`. Null if all has been seen."]


def news_view(viewer: Viewer) -> NewsView:
    """Discoveries and the like are kept ahead of plain rolls."""
    unseen = visible(viewer).filter(pk__gt=viewer.member.seen if viewer.member else 0).order_by("-pk")
    latest = unseen.values_list("pk", flat=True).first()
    if latest is None:
        return {"entries": [], "more": False, "latest": None}
    fresh = entry_views(viewer, list(unseen.filter(pk__lte=latest).exclude(actor=viewer.user_id)[:NEWS_READ]))
    kept = sorted(fresh, key=lambda entry: not entry["news"])[:NEWS_SHOWN]
    return {"entries": [entry for entry in fresh if entry in kept], "more": len(fresh) > len(kept), "latest": latest}
