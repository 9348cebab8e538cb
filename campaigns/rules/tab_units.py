"""The units of amounts, such as "gp": which words can be one, and when two are the same."""

import re

from campaigns.rules.names import name_key

SYMBOLS = "$€£¥₽₹¢"
# The one symbol that is written after its number. It is read on either side.
CENT = "¢"


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# At the start of a unit, these are the rest of a number or of dice.
_OF_A_NUMBER = _words(
    "k bn mil mio mln hundred hundreds thousand thousands million millions billion billions dozen dozens grand half "
    "halves thirds percent times x squared kh kl dh dl df to a à ou o bis oder tausend mille nd rd"
)
# The same, but only where they touch the number: "4th", "5M", "3d".
_ENDING = re.compile(r"(?:st|th|er|re|e|ème|º|ª|m|b|ish|[dkwx]+[hl]?)(?:-.*)?")
# Anywhere in a unit, these make it a rate, a choice, a second amount or a way to roll.
_OF_A_PHRASE = _words(
    "per each every apiece hourly daily nightly weekly monthly yearly pro par or and plus minus times "
    "highest lowest reroll rerolling exploding advantage disadvantage"
)
_RATE = re.compile(r"\b(?:an?|the) (?:hour|day|night|week|tenday|month|year|head|person|time|roll)\b")
_SPELLING = re.compile(rf"(?:[^\W\d_]|[{SYMBOLS}])(?:[^\d,;/\\%+*×=<>&|!?~^()]|\([^\d()/%]+\))*")
_COINS = _words(
    "platinum gold electrum silver copper brass bronze crown shilling penny pence pound dollar cent guinea "
    "platin silber kupfer dukaten silbertaler heller kreuzer"
)
_LINKS = _words("in of at on by vs lv no et y e a o d w t")


def is_symbol(unit: str) -> bool:
    """Whether the unit is written before its number, as "$" is."""
    return len(unit) == 1 and unit in SYMBOLS and unit != CENT


def unit_key(unit: str) -> str:
    """A key for comparing units, which ignores letter case, full stops and regular plurals."""
    return " ".join(map(_stem, re.sub(r"\.(?!\d)", "", name_key(unit)).split()))


def _stem(word: str) -> str:
    """What a word and its regular plural have in common. It is only compared, so it need not be a word."""
    word = re.sub(r"(?<=\w[^\Ws])s$", "", word)
    word = re.sub(r"(?<=\w\w)ie$", "y", word)
    word = re.sub(r"(?<=\w)(s|x|z|ch|sh|o)e$", r"\1", word)
    return re.sub(r"(?<=\wu)s$", "", word)


def is_unit(words: str, *, touching: bool) -> bool:
    """Whether the words after a number are a unit and nothing else. They are `touching` it in "5gp"."""
    if not _SPELLING.fullmatch(words) or any(each.isnumeric() and not each.isalpha() for each in words):
        return False
    first, *rest = words.casefold().split()
    first = first.rstrip(".")
    if touching and (_ENDING.fullmatch(first) or (rest and len(first) <= 3)):
        return False
    if first in _OF_A_NUMBER and (rest or first not in ("a", "o")):
        return False
    if words.endswith((" x", " to", "-")) or (rest and len(first) == 1 and _is_coin_or_initials(words.split()[1])):
        return False
    return not _OF_A_PHRASE & set(re.findall(r"\w+", words.casefold())) and not _RATE.search(words.casefold())


def run_together(unit: str, following: str) -> bool:
    """Whether amounts in these units need nothing between them: true of "5gp 3sp", but not of "1 gem 50 gp"."""
    return unit.casefold() not in _LINKS and all(map(_is_coin_or_initials, (unit, following)))


def _is_coin_or_initials(unit: str) -> bool:
    letters = unit.replace(".", "")
    return len(letters) <= (3 if letters.isupper() else 2) or unit_key(unit) in map(unit_key, _COINS)
