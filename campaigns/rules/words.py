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


def plural(thing: str) -> str:
    """The plural of a name that a GM may have typed: "stories", "days of work". "RP" and "points" stay as they are."""
    noun, of, rest = thing.partition(" of ")
    if re.search("(ss|us|x|sh|ch)$", noun):
        noun += "es"
    elif re.search("[^aeiou]y$", noun):
        noun = f"{noun[:-1]}ies"
    elif not noun.endswith("s") and not noun[-2:].isupper():
        noun += "s"
    return noun + of + rest


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing if number == 1 else plural(thing)}"


def how_often(number: int) -> str:
    small = ("once", "twice", *(f"{word} times" for word in ("three", "four", "five", "six", "seven", "eight", "nine")))
    return small[number - 1] if 0 < number <= len(small) else f"{number:,} times"


def percent(chance: float) -> str:
    """A chance as a percentage. Only what is impossible shows as 0%, and only what is certain as 100%."""
    if 1e-12 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"


def cut_short(text: str, longest: int) -> str:
    """At most `longest` characters, with an ellipsis. It cuts between words, unless that would lose half of them."""
    if len(text) <= longest:
        return text
    words = text[:longest].rpartition(" ")[0].rstrip(" ,;:.")
    return f"{words if len(words) > longest // 2 else text[: longest - 1]}…"


def first_capital(words: str) -> str:
    """Capitalise the first letter and, unlike `str.capitalize`, leave the rest: "RP" does not become "Rp"."""
    return words[:1].upper() + words[1:]
