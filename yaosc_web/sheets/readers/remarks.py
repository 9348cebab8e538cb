"""What stands in brackets after a heading or a name: "Cost (gp)", "Arcana (Int)", "Time [in weeks]"."""

import re

from campaigns.rules.sheets import tidy_name

BRACKETED = re.compile(r"([^([]+)[([]([^()[\]]*)[)\]][\s:?*]*")
NARROW = str.maketrans("（）［］", "()[]")
# Words that say nothing of what a column holds.
FILLER = re.compile(r"^in\b|(?:\bper\b|/)\s*(?:period|study|roll|read|reading)$|\b(?:each|optional)\b|^e?s$", re.I)


def split_remark(written: str) -> tuple[str, str]:
    """What stands before the brackets, and the remark in them, which is empty if there is none."""
    match = BRACKETED.fullmatch(tidy_name(written[:200]).translate(NARROW))
    return (match[1].strip(), FILLER.sub("", match[2].strip()).strip(" ,.")) if match else (written, "")


def words_in(remark: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", remark.casefold()))
