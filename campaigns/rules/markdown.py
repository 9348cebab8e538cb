"""Escaping users' text for Markdown, both CommonMark's and Discord's."""

import re

# A colon before a letter or slash would begin an emoji or a link, and an ampersand before a letter an entity.
MARKUP = re.compile(r"[\\`*_~|\[\]<>#]|[:&](?=\S)")
MENTION = re.compile(r"@(?=everyone|here|[!&0-9])")
ZERO_WIDTH_SPACE = "\u200b"


def plain(text: str) -> str:
    """Escape text as one line that shows as typed. Do not start a line with it: list markers are not escaped.

    No backslash stops a mention when a person pastes it into Discord, so those are broken by an invisible space.
    """
    line = MENTION.sub(f"@{ZERO_WIDTH_SPACE}", " ".join(text.split()))
    return MARKUP.sub(r"\\\g<0>", line)


def bold(text: str) -> str:
    return f"**{plain(text)}**"
