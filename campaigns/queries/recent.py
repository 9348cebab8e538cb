"""After a change, all of a campaign's open pages refresh together. They share the rows that the first one loaded."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import TTLCache

from campaigns.queries.rows import Rows
from campaigns.queries.viewer import Viewer

MOST_ROWS, MOST_CAMPAIGNS, SECONDS_KEPT = 30_000, 30, 10

# By campaign and version. Every change raises that, so these are what the database would give.
RECENT: TTLCache[tuple[int, int], Rows] = TTLCache(
    MOST_ROWS, SECONDS_KEPT, getsizeof=lambda rows: max(len(rows), MOST_ROWS // MOST_CAMPAIGNS)
)
_lock = threading.Lock()


@contextmanager
def recent_rows(viewer: Viewer) -> Iterator[None]:
    """Only for reading. The rows are taken out meanwhile, so that no two threads have the same ones."""
    key = viewer.campaign.pk, viewer.campaign.version
    with _lock:
        viewer.rows = RECENT.pop(key, viewer.rows)
    yield
    # The error is for more rows than there is room for.
    with _lock, suppress(ValueError):
        RECENT[key] = viewer.rows
