"""Template filters and tags that every page may use."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

import nh3
from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from campaigns.queries.campaign import CampaignInfo
from campaigns.queries.options import fingerprint
from campaigns.rules import time, words
from campaigns.rules.calendar import Calendar

register = template.Library()
register.filter("span", time.span)
register.filter("percent", words.percent)
register.filter("count", words.count)
register.filter("plural", words.plural)
register.filter("mid_sentence", words.mid_sentence)
register.filter("fingerprint", fingerprint)

MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
ATTRIBUTES = {**nh3.ALLOWED_ATTRIBUTES, "li": {"value"}}
BEST_SKILLS = 4
DRAWN_DICE = (2, 4, 6, 8, 10, 12, 20, 100)


def _images_as_links(tokens: list[Token]) -> Iterator[Token]:
    """Make each image a plain link: one that was shown would tell its host who had read the page."""
    in_link = False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            in_link = token.type == "link_open"
        if token.type != "image":
            yield token
            continue
        address = str(token.attrs["src"])
        alt = RendererHTML().renderInlineAsText(token.children, MARKDOWN.options, {})
        words = Token("text", "", 0, content=alt or ("image" if address.startswith("data:") else address))
        link = Token("link_open", "a", 1, attrs={"href": address}), words, Token("link_close", "a", -1)
        yield from [words] if in_link else link


def _keep_numbers(tokens: list[Token]) -> None:
    """Number each list's items as they were typed, since they may be years or pages. A list of 1s counts up."""
    open_lists: list[list[Token]] = []
    for token in tokens:
        if token.type == "ordered_list_open":
            open_lists.append([])
        elif token.type == "list_item_open" and token.info:
            open_lists[-1].append(token)
        elif token.type == "ordered_list_close":
            items = open_lists.pop()
            if any(item.info != "1" for item in items):
                for item in items:
                    item.attrSet("value", item.info)


@register.filter
def markdown(text: str, below: int = 3) -> SafeString:
    tokens = MARKDOWN.parse(text)
    _keep_numbers(tokens)
    for token in tokens:
        token.children = token.children and list(_images_as_links(token.children))
        # A handout's headings go below the page's own, whose deepest level is `below`.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + below, 6)}"
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    # A wide table scrolls sideways, so the keyboard has to reach it.
    return mark_safe(nh3.clean(html, attributes=ATTRIBUTES, set_tag_attribute_values={"table": {"tabindex": "0"}}))


@register.filter
def as_typed(settings: dict[str, object]) -> str:
    """Settings as the query string that a form would send, where None and False are empty values."""
    return urlencode({name: "" if value is None or value is False else value for name, value in settings.items()})


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


@register.filter
def signed_count(number: int, thing: str) -> str:
    return f"{'−' if number < 0 else '+'}{words.count(abs(number), thing)}"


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
