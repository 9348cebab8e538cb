"""Template filters and tags that every page may use."""

from datetime import datetime
from typing import Any
from urllib.parse import urlencode

import nh3
from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from campaigns.queries.campaign import CampaignInfo
from campaigns.queries.options import fingerprint
from campaigns.rules import time, words
from campaigns.rules.calendar import Calendar

register = template.Library()
register.filter("span", time.span)
register.filter("percent", words.percent)
register.filter("fingerprint", fingerprint)

# No images: one from elsewhere would tell its host who had read the page.
MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")
BEST_SKILLS = 4
DRAWN_DICE = (2, 4, 6, 8, 10, 12, 20, 100)


@register.filter
def markdown(text: str) -> SafeString:
    tokens = MARKDOWN.parse(text)
    # A handout's headings go below the page's own.
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 3, 6)}"
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    # A wide table scrolls sideways, so the keyboard has to reach it.
    return mark_safe(nh3.clean(html, set_tag_attribute_values={"table": {"tabindex": "0"}}))


@register.filter
def as_typed(settings: dict[str, object]) -> str:
    """Settings as the query string that a form would send, where None and False are empty values."""
    return urlencode({name: "" if value is None or value is False else value for name, value in settings.items()})


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


@register.filter
def gained(points: int) -> str:
    return signed(points) if points else "has not risen"


@register.filter
def when(reading: int, campaign: CampaignInfo) -> str:
    """A reading of the campaign's clock: its date, or without a calendar such as "day 118"."""
    if campaign["calendar"]:
        return Calendar.of(campaign["calendar"], campaign["today"]).words_at(reading)
    return time.date_in(reading, campaign["time_unit"])


@register.filter
def local_time(when: datetime) -> SafeString:
    """A `<time>` element in UTC. The page's script puts it into the reader's own time zone."""
    return mark_safe(f'<time datetime="{when:%Y-%m-%dT%H:%M:%SZ}">{when:%d %b %Y, %H:%M} UTC</time>')


@register.filter
def day(when: datetime) -> SafeString:
    return mark_safe(f'<time datetime="{when:%Y-%m-%dT%H:%M:%SZ}" data-day>{when.day} {when:%B %Y}</time>')


@register.filter
def best_skills(skills: list[dict[str, Any]]) -> str:
    best = sorted(skills, key=lambda skill: -skill["score"])[:BEST_SKILLS]
    rest = len(skills) - len(best)
    return ", ".join(f"{skill['name']} {skill['score']}" for skill in best) + (f" and {rest} more" if rest else "")


@register.filter
def draw_dice(dice: list[dict[str, int]]) -> SafeString:
    drawn = (
        f'<span class="die d{die["sides"] if die["sides"] in DRAWN_DICE else 0:d}" role="img" '
        f'aria-label="d{die["sides"]:d} showing {die["face"]:d}" title="d{die["sides"]:d}">{die["face"]:d}</span>'
        for die in dice
    )
    return mark_safe("".join(drawn))
