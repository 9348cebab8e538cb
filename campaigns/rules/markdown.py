"""Markdown, both CommonMark's and Discord's: escaping users' text, and reading a table's row."""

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


def row_cells(row: str) -> list[str]:
    """The cells of a table's row, which may have a bar at either end."""
    between_bars = re.sub(r"^\||(?<!\\)\|$", "", row.strip())
    return [cell.replace("\\|", "|").strip() for cell in re.split(r"(?<!\\)\|", between_bars)]
