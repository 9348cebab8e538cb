"""What is posted to Discord: which addresses, which entries, and how long a message may be."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from campaigns.rules.markdown import bold, plain

TOPICS = {
    "discovery": "Discoveries",
    "roadblock": "Roadblocks",
    "completion": "Completed projects",
    "gain": "Skill gains",
    "downtime": "New downtime and the digest",
    "roll": "Every roll",
}
USUAL_TOPICS = tuple(topic for topic in TOPICS if topic != "roll")

LONGEST_MESSAGE = 2000
LONGEST_HEADLINE = 700
LONGEST_ADDRESS = 400
# Flags of a message.
SUPPRESS_EMBEDS, EPHEMERAL = 1 << 2, 1 << 6

# Discord's app copies its own host, and so people paste all of these.
ADDRESS = re.compile(
    r"(?i:https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com)/api(?:/v\d{1,2})?/webhooks/"
    r"(?P<path>\d{17,20}/[\w.-]{60,250})/?"
    r"(?:\?(?:wait=(?:true|false)&?)?(?:thread_id=(?P<thread>\d{17,20}))?(?:&wait=(?:true|false))?)?",
    re.ASCII,
)


class Address(NamedTuple):
    """A webhook's address without its host, so that nothing pasted can decide where a request goes."""

    path: str
    thread: str


def read_address(pasted: str) -> Address | None:
    match = ADDRESS.fullmatch(pasted.strip())
    return match and Address(match["path"], match["thread"] or "")


def is_wanted(topics: Collection[str], *, is_roll: bool, news: Collection[str]) -> bool:
    return (is_roll and "roll" in topics) or any(each in topics for each in news)


def length(text: str) -> int:
    """The length in UTF-16 units. That is never less than in characters, so it is safe however Discord counts."""
    return len(text.encode("utf-16-le")) // 2


def clipped(escaped: str, most: int) -> str:
    if length(escaped) <= most:
        return escaped
    kept = escaped.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", errors="ignore")
    # The cut may have parted a backslash from what it escaped.
    return kept.rstrip("\\") + "…"


def markdown_link(label: str, url: str) -> str:
    """A Markdown link, or "" if there is no URL, as when the site has no public address."""
    return f"[{label}](<{url}>)" if url else ""


def message_line(headline: str, detail: str = "", note: str = "", url: str = "") -> str:
    """One entry's line, which fits a message by itself."""
    start, end = f"**{clipped(plain(headline), LONGEST_HEADLINE)}.**", markdown_link("Open", url)
    rest = " ".join(filter(None, [plain(detail), plain(note) and f"“{plain(note)}”"]))
    return " ".join(filter(None, [start, clipped(rest, LONGEST_MESSAGE - length(start + end) - 2), end]))


def trial_line(campaign_name: str) -> str:
    return f"This is a test. News of {bold(campaign_name)} will be posted here."


def how_many_fit(lines: Sequence[str], room: int = LONGEST_MESSAGE) -> int:
    """How many of the first lines make one message."""
    total = -1
    for count, each in enumerate(lines):
        total += length(each) + 1
        if total > room:
            return count
    return len(lines)


def fitted(lines: Sequence[str], room: int) -> list[str]:
    """The first lines, and a count of the rest, in that much room. A line that is too long loses its end."""
    if how_many_fit(lines, room) == len(lines):
        return list(lines)
    room -= length(f"\n…and {len(lines):,} more.")
    short = [clipped(each, max(room // min(len(lines), 3) - 1, 2)) for each in lines]
    kept = short[: how_many_fit(short, room)]
    return kept + [f"…and {len(lines) - len(kept):,} more."] * (len(kept) < len(lines))
