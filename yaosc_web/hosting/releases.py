"""Telling a database that some release would serve from one whose upgrade was interrupted."""

from collections import Counter
from collections.abc import Iterable

DJANGO = {"auth": 12, "contenttypes": 2, "sessions": 1}
# How many migrations each app has had. A release adds its line here when its database is frozen for the tests.
RELEASES = {
    "1.0.0": {**DJANGO, "accounts": 2, "campaigns": 2, "hosting": 1, "research": 1},
    "1.1.0": {
        **DJANGO,
        "accounts": 2,
        "campaigns": 9,
        "hosting": 1,
        "notices": 3,
        "research": 7,
        "sheets": 1,
        "transfer": 2,
    },
    "1.2.0": {
        **DJANGO,
        "accounts": 6,
        "campaigns": 22,
        "hosting": 2,
        "notices": 3,
        "research": 19,
        "sheets": 2,
        "transfer": 2,
    },
}


def is_whole(applied: Iterable[tuple[str, str]]) -> bool:
    """Whether these migrations are exactly those of one release."""
    return dict(Counter(app for app, _ in applied)) in RELEASES.values()
