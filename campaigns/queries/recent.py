"""A short-lived cache of `Rows`.

After a change, all of a campaign's open pages refresh, and share the first one's rows.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import TTLCache

from campaigns.queries.rows import Rows
from campaigns.queries.viewer import Viewer

MOST_ROWS, MOST_CAMPAIGNS, SECONDS_KEPT = 30_000, 30, 10

# Keyed by campaign and version. Every change raises the version, so cached rows are never stale.
RECENT: TTLCache[tuple[int, int], Rows] = TTLCache(
    MOST_ROWS, SECONDS_KEPT, getsizeof=lambda rows: max(len(rows), MOST_ROWS // MOST_CAMPAIGNS)
)
_lock = threading.Lock()


@contextmanager
def recent_rows(viewer: Viewer) -> Iterator[None]:
    """Lend the viewer the cached rows, for reading only.

    They leave the cache meanwhile, so no two threads share them.
    """
    key = viewer.campaign.pk, viewer.campaign.version
    with _lock:
        viewer.rows = RECENT.pop(key, viewer.rows)
    yield
    # The cache raises ValueError for an item that is larger than its whole size.
    with _lock, suppress(ValueError):
        RECENT[key] = viewer.rows
