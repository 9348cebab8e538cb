"""Numbers, dice, ticks and lists, as people type them into a cell."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass

from openpyxl.utils import get_column_letter

from campaigns.files import Unreadable, quoted
from campaigns.rules.dice import LADDER
from campaigns.rules.sheets import tidy_name
from yaosc_web.sheets.readers.sheets import title_key

NOTHING = {"", "-", "--", "–", "—", "n/a", "na", "none", "null"}
# Spreadsheets write TRUE and FALSE in the language of the computer.
YES = {"yes", "y", "true", "t", "1", "x", "✓", "✔", "☑", "✅", "on", "ja", "oui", "sí", "wahr", "vrai", "verdadero"}
NO = {"no", "n", "false", "f", "0", "☐", "off", "nein", "non", "falsch", "faux", "falso"}
NUMBER = re.compile(r"([+-]?) ?([0-9]{1,12})(?:([.,])([0-9]*))? ?%?")
SCIENTIFIC = re.compile(r"[+-]?[0-9](\.[0-9]+)?e[+-][0-9]{2}")
DIE = re.compile(r"(?:1? ?[dwkt][ -]?)?([0-9]{1,3}|%)(?:[.,]0+)?(?:[ -]sided?s?)?")


@dataclass(frozen=True)
class Column:
    """A column. `among_commas` says that commas separate the file's cells, and `unpadded` that it has a
    whole number.
    """

    index: int
    heading: str
    field: str | None
    among_commas: bool = False
    unpadded: bool = False

    def groups_thousands(self, mark: str, digits: str) -> bool:
        """Whether "1,200" is 1200. As a decimal it would be "1,2", in a column that is not padded with zeros."""
        return (mark == "," and self.among_commas) or (digits.endswith("0") and self.unpadded)

    @property
    def label(self) -> str:
        return f"{get_column_letter(self.index + 1)} ({quoted(self.heading)})"


@dataclass(frozen=True)
class Cell:
    """A cell, with a method to read each type.

    Each gives None if it is empty, and errors name the row, column and value.
    """

    text: str
    row: int
    column: Column

    def __bool__(self) -> bool:
        return self.text.casefold() not in NOTHING

    @property
    def plain(self) -> str:
        """The text normalised for parsing: one case, one kind of digit, space and minus, and no leading apostrophe."""
        text = tidy_name(unicodedata.normalize("NFKC", self.text[:200])).casefold()
        return re.sub("[−–—]", "-", text).removeprefix("'")

    def wrong(self, reason: str) -> Unreadable:
        value = quoted(self.text) if self.text else "the empty cell"
        return Unreadable(f"Row {self.row}, column {self.column.label}: {value} {reason}")

    def is_number(self) -> bool:
        return bool(self.text.startswith("=") or NUMBER.fullmatch(self.plain) or SCIENTIFIC.fullmatch(self.plain))

    def is_quantity(self, low: int, high: int) -> bool:
        """Whether it is a fraction or a number outside these bounds, and so not a score."""
        match = NUMBER.fullmatch(self.plain)
        return bool(match and ((match[4] or "").strip("0") or not low <= int(match[1] + match[2]) <= high))

    def whole(self, low: int, high: int, *, unit: str = "") -> int | None:
        if not self:
            return None
        if self.text.startswith("=") and not NUMBER.fullmatch(self.plain[1:]):
            raise self.wrong("is a formula with no saved result. Open the file in a spreadsheet and save it again.")
        plain = self.plain.removeprefix("=")
        if unit:
            plain = plain.removesuffix("s").removesuffix(unit.casefold().removesuffix("s")).strip()
        if SCIENTIFIC.fullmatch(plain):
            plain = f"{float(plain):f}"
        match = NUMBER.fullmatch(re.sub(r"(?<=[0-9]) (?=[0-9]{3}$)", "", plain))
        if match:
            sign, digits, mark, decimals = match.groups("")
            if len(decimals) == 3 and int(digits) and low <= int(sign + digits + decimals) <= high:
                if self.column.groups_thousands(mark, decimals):
                    return int(sign + digits + decimals)
                raise self.wrong(f"could be a decimal or {digits}{decimals}. Write it without the “{mark}”.")
            if not decimals.strip("0") and low <= int(sign + digits) <= high:
                return int(sign + digits)
        raise self.wrong(f"must be a whole number{f' of {unit}' if unit else ''} from {low} to {high:,}.")

    def die(self) -> int | None:
        if not self:
            return None
        if match := DIE.fullmatch(self.plain):
            sides = 100 if match[1] in ("%", "00") else int(match[1])
            if sides in LADDER:
                return sides
        raise self.wrong(f"must be one die of the ladder: {', '.join(f'd{sides}' for sides in LADDER)}.")

    def tick(self) -> bool | None:
        """Read yes or no. The column's own name counts as yes: "hidden" under Hidden."""
        if not self:
            return None
        word = self.plain.rstrip("\ufe0f").removesuffix(".0")
        if word in YES or word == self.column.field:
            return True
        if word in NO:
            return False
        raise self.wrong("must be yes or no.")

    def name(self, longest: int) -> str:
        name = tidy_name(self.text)
        if not name:
            raise self.wrong("must be filled in.")
        if len(name) > longest:
            raise self.wrong(f"is longer than {longest} characters.")
        return name

    def prose(self, longest: int) -> str | None:
        if len(self.text) > longest:
            raise self.wrong(f"is longer than {longest:,} characters.")
        return self.text or None

    def names(self, known: Container[str]) -> list[str]:
        """Split a list of names. "/", "&" and "and" occur inside names too, so they split only names
        whose keys are `known`.
        """
        if not self:
            return []
        if title_key(self.text) in known:
            return [tidy_name(self.text)]
        names = []
        for piece in re.findall(r"(?:\([^()]*\)|[^,;|\n])+", self.text):
            parts = [part for part in re.split(r"[/&+]|\band\b", piece, flags=re.IGNORECASE) if part.strip()]
            separate = title_key(piece) not in known and all(title_key(part) in known for part in parts)
            names += parts if separate else [piece]
        return [tidy_name(name) for name in names if name.strip()]
