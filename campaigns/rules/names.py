"""People's names: when two count as the same, and how one is made to differ."""

import unicodedata
from collections.abc import Iterable
from itertools import chain, count

LONGEST_PERSONS_NAME = 40


def name_key(name: str) -> str:
    """A key for comparing names, which ignores letter case, spacing and invisible marks."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(each for each in folded if unicodedata.category(each) != "Cf").split())


def free_name(name: str, taken: Iterable[str], *, gap: str = " ") -> str:
    """The name itself or, if that is taken, the name with the first number that makes it differ."""
    keys = set(map(name_key, taken))
    numbered = (f"{name}{gap}{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if name_key(each) not in keys)
