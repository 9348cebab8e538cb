"""One call to a Discord webhook, and what its answer means. The only code that sends the address anywhere."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, Literal

import httpx
from django.conf import settings

from yaosc_web.notices.discord.rules import SUPPRESS_EMBEDS, Address

TIMEOUT = httpx.Timeout(10, connect=5)
# In seconds: the wait when Discord does not say how long, and the longest wait that is honoured.
USUAL_WAIT, LONGEST_WAIT = 5.0, 24 * 3600.0

# By Discord's error code. Its own words are never shown or kept, since they could repeat the address.
REJECTIONS = {
    220001: "The channel is a forum. Paste the address again, with ?thread_id= and a post's id at its end.",
    160005: "The thread is locked.",
    10003: "Discord does not know the channel or thread.",
    200000: "The server's AutoMod blocked its words.",
    240000: "Discord judged a link in it to be harmful.",
}
# Of those, the ones that concern a message's content, so that another message may still go through.
OBJECTIONS = (200000, 240000)


@dataclass(frozen=True)
class DiscordAnswer:
    outcome: Literal["posted", "limited", "down", "rejected", "objected", "gone"]
    failure: str = ""
    # The seconds for which Discord wants no more calls: to this webhook, or to any.
    wait: float = 0
    for_all: bool = False


@cache
def http() -> httpx.Client:
    agent = f"DiscordBot ({settings.PUBLIC_URL or 'yaosc-downtime'}, {version('yaosc-downtime')})"
    return httpx.Client(headers={"User-Agent": agent}, follow_redirects=False)


def post(address: Address, content: str, mentions: Sequence[str] = ()) -> DiscordAnswer:
    allowed = {"users": list(mentions)} if mentions else {}
    try:
        response = http().post(
            f"{settings.DISCORD_ORIGIN}/api/v10/webhooks/{address.path}",
            # Without `wait`, Discord answers 204 even for a message that it then loses.
            params={"wait": "true", **({"thread_id": address.thread} if address.thread else {})},
            json={"content": content, "allowed_mentions": {"parse": [], **allowed}, "flags": SUPPRESS_EMBEDS},
            timeout=TIMEOUT,
        )
    except httpx.TimeoutException:
        return DiscordAnswer("down", "Discord did not answer in time.")
    except httpx.HTTPError:
        return DiscordAnswer("down", "Discord could not be reached.")
    return _meaning(response)


def _meaning(response: httpx.Response) -> DiscordAnswer:
    status, headers, body = response.status_code, response.headers, _body(response)
    spent = headers.get("X-RateLimit-Remaining") == "0"
    wait = _seconds(headers.get("X-RateLimit-Reset-After")) if spent else 0
    if response.is_success:
        return DiscordAnswer("posted", wait=wait)
    asked = max(_seconds(body.get("retry_after")), _seconds(headers.get("Retry-After")))
    if status == 429:
        for_all = body.get("global") is True or "X-RateLimit-Global" in headers
        return DiscordAnswer("limited", wait=asked or USUAL_WAIT, for_all=for_all)
    reason = next((words for code, words in REJECTIONS.items() if body.get("code") == code), "")
    if status in (401, 404):
        return DiscordAnswer(
            "gone", reason or "Discord no longer knows this webhook. It, or its channel, has been deleted."
        )
    if response.is_server_error or status == 408:
        return DiscordAnswer("down", f"Discord is in trouble (HTTP {status}).", max(wait, asked))
    failure = f"Discord refused a message (HTTP {status}). {reason}".strip()
    return DiscordAnswer("objected" if body.get("code") in OBJECTIONS else "rejected", failure, wait)


def _body(response: httpx.Response) -> dict[str, Any]:
    """The reply's JSON object, or {}. An error from the network in front of Discord is a page of HTML."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _seconds(value: Any) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        return 0
    return 0 if math.isnan(seconds) else min(max(seconds, 0), LONGEST_WAIT)
