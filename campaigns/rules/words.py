"""Small pieces of English."""

import re
from collections.abc import Sequence

MOST_NAMES = 8
FORMER_MEMBER = "A former member"


def and_list(names: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def some_names(names: Sequence[str], joiner: str = "and") -> str:
    return and_list(names if len(names) <= MOST_NAMES else [*names[:3], f"{len(names) - 3} others"], joiner)


def mid_sentence(name: str) -> str:
    """A person's name, for anywhere but the start of a sentence."""
    return name.lower() if name == FORMER_MEMBER else name


def count(number: int, thing: str) -> str:
    ending = "" if number == 1 else "es" if re.search("(ss|us|x|sh|ch)$", thing) else "s"
    return f"{number:,} {thing}{ending}"


def how_often(number: int) -> str:
    small = ("once", "twice", *(f"{word} times" for word in ("three", "four", "five", "six", "seven", "eight", "nine")))
    return small[number - 1] if 0 < number <= len(small) else f"{number:,} times"


def percent(chance: float) -> str:
    """A chance as a percentage. Only what is impossible shows as 0%, and only what is certain as 100%."""
    if 1e-12 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"


def first_capital(words: str) -> str:
    """Capitalise the first letter and, unlike `str.capitalize`, leave the rest: "RP" does not become "Rp"."""
    return words[:1].upper() + words[1:]
