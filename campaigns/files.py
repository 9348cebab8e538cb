"""What every upload has in common: its size, its text, and how it is turned down."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

import chardet

from campaigns.rules.sheets import tidy_name

MOST_BYTES = 10 * 1024 * 1024
MOST_PROBLEMS = 20
MOST_WARNINGS = 50
# Parsed, a value of three bytes can take 200. A very large Foundry actor has a third as many.
MOST_JSON_VALUES = 300_000
JSON_MARKS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([{\[])|([}\]])|(,)', re.DOTALL)
SAMPLE_BYTES = 32 * 1024
# Encodings that are never guessed. A few names cannot tell them from the far commoner cp1252: the bytes of "Niño" read
# as "Nińo" in both.
RIVALS = ("cp1250", "cp1257")


class Unreadable(ValueError):
    """A file that cannot be imported. Each problem is a sentence that says where it is and what to do."""

    def __init__(self, *problems: str) -> None:
        super().__init__(" ".join(problems))
        self.problems = list(problems)


class TooLarge(Unreadable):
    """A file that is, or unpacks to, more than the limit."""


class Problems:
    """Collects the problems of many rows, so that they can all be reported at once."""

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


def encoding_of(start: bytes) -> str | None:
    """The encoding of a file that starts with these bytes, or None if it is not text."""
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(start, encoding_era=era, exclude_encodings=RIVALS, max_bytes=MOST_BYTES, compat_names=False)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def telling_sample(file: IO[bytes]) -> bytes:
    """A sample to guess the encoding from, starting at the first block that is not plain ASCII.

    Guessing takes many times the sample's size in memory, so the whole file is not used.
    """
    while (stretch := file.read(SAMPLE_BYTES)) and stretch.isascii() and b"\0" not in stretch:
        pass
    sample = stretch + file.read(SAMPLE_BYTES)
    file.seek(0)
    return sample


def too_many_values(text: str, most: int = MOST_JSON_VALUES, start: int = 0) -> bool:
    """Whether the JSON list or object at `start` holds more than so many values, without building any of them."""
    depth = values = 0
    for mark in JSON_MARKS.finditer(text, start):
        opening, closing, comma = mark.groups()
        depth += bool(opening) - bool(closing)
        values += bool(opening or comma)
        if depth <= 0 or values > most:
            break
    return values > most


def decode(content: bytes, warnings: list[str]) -> str:
    encoding = encoding_of(content)
    try:
        text = content.decode(encoding or "")
    except (LookupError, UnicodeError):
        raise Unreadable(
            "This is not a CSV, xlsx or JSON file, or it is cut short. In a spreadsheet, save it as “CSV UTF-8”."
        ) from None
    if encoding and not encoding.startswith("utf"):
        warnings.append(
            f"The file is not Unicode, and was read as {encoding}. "
            "If a name looks wrong, save it as .xlsx or as “CSV UTF-8” and import that."
        )
    return text


def printable(text: str) -> str:
    """Remove control and zero-width characters, which are invisible or cannot be stored, and normalise to NFC."""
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


def first_warnings(warnings: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(warnings))
    if len(distinct) <= MOST_WARNINGS:
        return distinct
    return [*distinct[:MOST_WARNINGS], f"There are {len(distinct) - MOST_WARNINGS} more warnings."]
