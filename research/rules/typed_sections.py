"""A library's sections, typed one to a line: "The stacks: Lore 17 or Arcana 20, at most 5"."""

import re
from typing import Any

from campaigns.rules.sheets import tidy_name

EXAMPLE = "The stacks: Lore 17 or Arcana 20, at most 5"
LONGEST_LINE = 700
_MOST = re.compile(r"[,;]? \(?(?:at most|up to|max\.?) ([0-9]{1,4})\)?\.?$", re.IGNORECASE)
_BETWEEN = re.compile(r"(?<=[0-9])(?:,? or |[,;] ?)", re.IGNORECASE)
_CHECK = re.compile(r"(?P<skill>\D+?) (?:DC )?(?P<dc>[0-9]{1,3})\.?", re.IGNORECASE)


def _section(line: str) -> dict[str, Any] | None:
    most = _MOST.search(line)
    name, _, listed = line[: most.start() if most else None].partition(":")
    checks = [_CHECK.fullmatch(each.strip()) for each in _BETWEEN.split(listed)]
    if not name or not all(checks):
        return None
    pairs = [{"skill": each["skill"], "dc": int(each["dc"])} for each in checks if each]
    return {"name": name.strip(), "checks": pairs, "most": int(most[1]) if most else None}


def read_sections(text: str) -> list[dict[str, Any]]:
    """Read sections as a table's `approaches`. Raises ValueError, with a sentence that names the line."""
    sections = []
    for number, line in enumerate(map(tidy_name, text.splitlines()), start=1):
        if section := len(line) <= LONGEST_LINE and _section(line):
            sections.append(section)
        elif line:
            raise ValueError(f"Line {number} needs a name, a colon, and each skill with its DC, as in “{EXAMPLE}”.")
    return sections


def require_enough(sections: list[dict[str, Any]], goal: int) -> None:
    """Raise ValueError if the sections would all be used up before the goal."""
    if all(each["most"] for each in sections) and (held := sum(each["most"] for each in sections)) < goal:
        raise ValueError(f"The sections hold only {held} in all, so it could never be finished.")
