"""A library's sections, typed one to a line: "The stacks: Lore 17 or Arcana 20, at most 5"."""

import re
from typing import Any

from campaigns.rules.sheets import tidy_name

EXAMPLE = "The stacks: Lore 17 or Arcana 20, at most 5"
LONGEST_LINE = 700
_STEPS = r"(?:RPs?|(?:research )?points?|steps?)"
_LIMIT = rf"\(?(?:at most|up to|max\.?|maximum)(?: {_STEPS})?(?: of)?:? ([0-9]{{1,4}})(?: ?{_STEPS})?\)?"
_GAP = r"(?: ?[,;.\N{EN DASH}—-] ?| )"
# The most that a section gives stands at the end of its line, at the end of its name, or ahead of its checks.
_MOST = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"{_GAP}{_LIMIT}\.?$", rf"{_GAP}{_LIMIT}\.?(?= ?:)", rf"(?<=:) ?{_LIMIT}[,;.]?(?= )")
]
# A skill's own brackets may hold anything, as in "Language (Greek or Latin)".
_BETWEEN = re.compile(r"(?:,? or |[,;] ?)(?![^(]*\))", re.IGNORECASE)
_DC_LAST = re.compile(r"(?P<skill>\D+?)(?: (?:DC )?(?P<dc>[0-9]{1,3}))?\.?", re.IGNORECASE)
_DC_FIRST = re.compile(r"(?:DC (?P<dc>[0-9]{1,3}) )?(?P<skill>\D+?)\.?", re.IGNORECASE)
# What a rulebook prints beside a check, which is no part of a skill's name: a heading, a rank, or a purpose.
_HEADING = re.compile(r"^ ?(?:research )?checks?:? ", re.IGNORECASE)
_RANK = re.compile(r" ?\((?:(?:trained|expert|master|legendary),?(?: or)? ?)+\)", re.IGNORECASE)
_PURPOSE = re.compile(r"(?<=\w) to [a-z][^()]*$")
_BRACKETED_PURPOSE = re.compile(r" ?\((?:(?:trained|expert|master|legendary)[,;]?(?: or)? )*to [^()]*\)", re.IGNORECASE)
_BRACKETED_DC = re.compile(r" ?\((DC [0-9]{1,3})\)", re.IGNORECASE)


def _checks(listed: str) -> list[dict[str, Any]] | None:
    """Read skills with their DCs, before or after them. "Nature or Medicine 19" gives both the one DC."""
    listed = _BRACKETED_DC.sub(r" \1", _RANK.sub("", _BRACKETED_PURPOSE.sub("", _HEADING.sub("", listed))))
    parts = [each.strip() for each in _BETWEEN.split(listed)]
    pattern, way = (_DC_FIRST, 1) if parts[0].upper().startswith("DC ") else (_DC_LAST, -1)
    checks, dc, in_purpose = [], None, False
    for part in parts[::way]:
        check = pattern.fullmatch(part)
        if not check or not (dc := check["dc"] or dc):
            return None
        # Where skills have capitals, "Diplomacy to flatter or bribe the sage" is one skill and its purpose.
        if in_purpose and not check["dc"] and part[0].islower():
            continue
        skill = _PURPOSE.sub("", check["skill"]) if pattern is _DC_FIRST else check["skill"]
        in_purpose = skill != check["skill"] and skill[0].isupper()
        checks.append({"skill": skill, "dc": int(dc)})
    return checks[::way]


def _section(line: str) -> dict[str, Any] | None:
    most = next((found for pattern in _MOST if (found := pattern.search(line))), None)
    name, _, listed = (line[: most.start()] + line[most.end() :] if most else line).partition(":")
    if not name or not (checks := _checks(listed)):
        return None
    return {"name": name.strip(), "checks": checks, "most": int(most[1]) if most else None}


def read_sections(text: str) -> list[dict[str, Any]]:
    """Read sections as a table's `approaches`. Raises ValueError, with a sentence that names the line."""
    sections = []
    for number, line in enumerate(map(tidy_name, text.splitlines()), start=1):
        if section := len(line) <= LONGEST_LINE and _section(line):
            sections.append(section)
        elif line:
            raise ValueError(
                f"Line {number} needs a name, a colon, and each skill with its DC, "
                f"and may end with the most steps that it gives, as in “{EXAMPLE}”."
            )
    return sections


def require_enough(sections: list[dict[str, Any]], goal: int) -> None:
    """Raise ValueError if the sections would all be used up before the goal."""
    if all(each["most"] for each in sections) and (held := sum(each["most"] for each in sections)) < goal:
        raise ValueError(f"The sections hold only {held} in all, so it could never be finished.")
