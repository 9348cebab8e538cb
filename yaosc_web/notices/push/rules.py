"""Which addresses may be called, and how news is fitted into one notification."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from campaigns.rules.words import cut_short

LONGEST_ENDPOINT = 2000
# A browser supplies the address, so only the push services of Google, Mozilla, Microsoft and Apple are allowed.
ENDPOINT = re.compile(
    r"""https://
    (?P<host>
        (?:fcm|android)\.googleapis\.com | jmt17\.google\.com | updates\.push\.services\.mozilla\.com
      | (?:[a-z0-9][a-z0-9-]{0,62}\.){1,3} (?:notify\.windows|push\.apple)\.com
    )
    (?P<path> / [\w.~:/?=&%+-]+ )""",
    re.VERBOSE | re.ASCII,
)
# At six bytes of JSON for the worst character, these stay within the 3,993 bytes that a push may hold.
MOST_LINES, LONGEST_LINE, LONGEST_TITLE = 3, 160, 60


class PushAddress(NamedTuple):
    host: str
    path: str


class NewsLine(NamedTuple):
    text: str
    url: str


class Notification(TypedDict):
    title: str
    body: str
    url: str
    # A device shows only the latest of those with the same tag.
    tag: str


def read_endpoint(endpoint: str) -> PushAddress | None:
    found = ENDPOINT.fullmatch(endpoint) if len(endpoint) <= LONGEST_ENDPOINT else None
    return PushAddress(found["host"], found["path"]) if found else None


def _cut(text: str, longest: int) -> str:
    return cut_short(" ".join(text.split()), longest)


def notification(title: str, lines: Sequence[NewsLine], tag: str) -> Notification:
    """Fit lines of news into one notification. A tap on it opens the page of the first line."""
    body = [_cut(line.text, LONGEST_LINE) for line in lines[:MOST_LINES]]
    if more := len(lines) - len(body):
        body.append(f"And {more} more.")
    return {"title": _cut(title, LONGEST_TITLE), "body": "\n".join(body), "url": lines[0].url, "tag": tag}
