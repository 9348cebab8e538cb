"""What every upload has in common: its size, its text, and how it is turned down."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import charset_normalizer

from campaigns.rules.sheets import tidy_name

MOST_BYTES = 10 * 1024 * 1024
MOST_PROBLEMS = 20
MOST_WARNINGS = 50

# A party's table holds a handful of accented letters, too few to tell one code page from another.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


class Unreadable(ValueError):
    """A file that cannot be imported. Each problem is a sentence that says where it is and what to do."""

    def __init__(self, *problems: str) -> None:
        super().__init__(" ".join(problems))
        self.problems = list(problems)


class TooLarge(Unreadable):
    """A file that is, or unpacks to, more than the limit."""


class Problems:
    """Gathers the faults of many rows, so that they can be mended in one go."""

    def __init__(self) -> None:
        self._found: list[str] = []

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            self._found += error.problems
            if len(self._found) >= MOST_PROBLEMS:
                raise Unreadable(*self._found, "There may be more further down.") from None

    def settle(self) -> None:
        if self._found:
            raise Unreadable(*self._found)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLarge(f"The file is larger than the limit of {MOST_BYTES // 2**20} MB.")
    if size == 0:
        raise Unreadable("The file is empty.")


def decode(content: bytes, warnings: list[str]) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=100)
    # best() goes by how word-like the text is, and so takes a short UTF-8 table with a "€" in it for cp1252.
    match = max(matches, key=lambda match: match.multi_byte_usage, default=None)
    if match is None or "\0" in str(match):
        raise Unreadable("This is not a CSV, xlsx or JSON file. In a spreadsheet, save it as .xlsx or as “CSV UTF-8”.")
    if not match.encoding.startswith("utf"):
        warnings.append(
            "The file is not Unicode, and was read as Western European text. "
            "If a name looks wrong, save it as .xlsx or as “CSV UTF-8” and import that."
        )
    return str(match)


def printable(text: str) -> str:
    """Drop what nobody can see and no database takes, and spell each accent one way."""
    if not text.isprintable():
        text = "".join(
            letter
            for letter in text.replace("\r\n", "\n").replace("\r", "\n")
            if letter.isspace() or (unicodedata.category(letter) not in ("Cc", "Cs") and letter not in "\ufeff\u200b")
        )
    return unicodedata.normalize("NFC", text).strip()


def quoted(value: str) -> str:
    shown = tidy_name(printable(value[:200]))
    return f"“{shown[:60]}…”" if len(shown) > 60 else f"“{shown}”"


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - 12} more" if len(distinct) > 12 else ""
    return ", ".join(quoted(name) for name in distinct[:12]) + more


def shortlist(warnings: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(warnings))
    if len(distinct) <= MOST_WARNINGS:
        return distinct
    return [*distinct[:MOST_WARNINGS], f"There are {len(distinct) - MOST_WARNINGS} more warnings."]
