"""What stands in brackets after a heading or a name: "Cost (gp)", "Arcana (Int)", "Time [in weeks]"."""

import re

from campaigns.rules.sheets import tidy_name

BRACKET = re.compile(r"[()[\]]")
NARROW = str.maketrans("（）［］", "()[]")
# Words that say nothing of what a column holds.
FILLER = re.compile(r"^in\b|(?:\bper\b|/)\s*(?:period|study|roll|read|reading)$|\b(?:each|optional)\b|^e?s$", re.I)
IN_A_UNIT = re.compile(r"^((?:study )?cost|price|fee|(?:down)?time) in ([^()[\]]+)$", re.I)


def split_remark(written: str) -> tuple[str, str]:
    """What stands before the first bracket, and all that is said from there on, which is empty if there is none."""
    before, *pieces = BRACKET.split(tidy_name(written[:200]).translate(NARROW))
    if not before or not pieces:
        return written, ""
    said = (FILLER.sub("", piece.strip()).strip(" ,.:?*") for piece in pieces)
    return before.strip(), " ".join(filter(None, said))


def split_heading(heading: str) -> tuple[str, str]:
    """Like `split_remark`, but "Cost in gp" is read as "Cost (gp)"."""
    return split_remark(IN_A_UNIT.sub(r"\1 (\2)", heading.strip()))


def words_in(remark: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", remark.casefold()))
