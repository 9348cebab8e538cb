"""Reading one of our JSON files a row at a time, whatever the order of its keys.

The standard decoder parses each row. Streaming parsers put no bound on a single value, and some mend broken text
silently, where this has to refuse both.
"""

import io
import json
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import IO, Any

from campaigns.files import MOST_JSON_VALUES, Unreadable, encoding_of, quoted, telling_sample, too_many_values
from campaigns.rules.sizes import NOT_TEXT

# In characters. The longest that play makes, a text or a long cascade's undo, is a fraction of this.
LONGEST_ROW = 2_000_000
# A row this short needs no counting of its values. What is not in a list is all held at once, so may have no more.
SHORT_ROW = 4000
SPACE = re.compile(r"[ \t\r\n]*")
LARGEST_NUMBER = 10**15
# A sign in a row's text that it may hold a larger number, or `NOT_TEXT`.
SUSPECT = re.compile(r"\\u|[:,\[\s-]\d{16}")
CAMPAIGN, DESIGN = "yaosc-campaign", "yaosc-design"
CALLED = {CAMPAIGN: "an exported campaign", DESIGN: "a project's design"}
WHERE_IT_GOES = {CAMPAIGN: "Import it from your home page.", DESIGN: "Load it where a new project is started."}
# A thread that touches its file constantly wins the GIL back each time, and starves other people's rolls.
SPOOL_BUFFER = 1024 * 1024
MOST_KEYS = 100
# In an upload, for the lists that play puts no limit on.
MOST_ROWS = 100_000


def _number(digits: str) -> float:
    """Parse a JSON float, as an int if it is whole: some editors write 10 as 10.0."""
    if not abs(number := float(digits)) < LARGEST_NUMBER:
        raise ValueError
    return int(number) if number.is_integer() else number


DECODER = json.JSONDecoder(parse_float=_number, parse_constant=_number)


def _storable(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(map(_storable, [*value, *value.values()] if isinstance(value, dict) else value))
    return not NOT_TEXT.search(value) if isinstance(value, str) else abs(value or 0) < LARGEST_NUMBER


class Scanner:
    def __init__(self, source: IO[str]) -> None:
        self._source, self._buffer, self._at, self._lines, self._ended = source, "", 0, 1, False

    def peek(self) -> str:
        """The next character that is not white space, with a whole row's worth read in behind it."""
        while True:
            self._at = SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._ended or len(self._buffer) - self._at > LONGEST_ROW:
                return self._buffer[self._at : self._at + 1]
            more = self._source.read(LONGEST_ROW)
            self._lines += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at, self._ended = self._buffer[self._at :] + more, 0, not more

    def fault(self, what: str = "is cut short or damaged", at: int | None = None) -> Unreadable:
        line = self._lines + self._buffer.count("\n", 0, self._at if at is None else at)
        return Unreadable(f"The file {what} at line {line:,}. Export it again.")

    def take(self, *allowed: str) -> str:
        if (found := self.peek()) not in allowed:
            raise self.fault()
        self._at += 1
        return found

    def _decode(self, most_values: int) -> tuple[Any, int]:
        with suppress(ValueError):
            value, length = DECODER.raw_decode(self._buffer[self._at : self._at + SHORT_ROW])
            if length < SHORT_ROW:
                return value, self._at + length
        if too_many_values(self._buffer, most_values, self._at):
            raise self.fault(f"has a row of more than {most_values:,} values")
        return DECODER.raw_decode(self._buffer, self._at)

    def value(self, most_values: int = SHORT_ROW) -> tuple[Any, str]:
        """The next value, and its text."""
        self.peek()
        too_long = f"has a row of more than {LONGEST_ROW:,} characters"
        try:
            value, end = self._decode(most_values)
            storable = not SUSPECT.search(self._buffer, self._at, end) or _storable(value)
        except Unreadable:
            raise
        except json.JSONDecodeError as error:
            ran_on = error.pos - self._at > LONGEST_ROW or (error.msg.startswith("Unterminated") and not self._ended)
            raise (self.fault(too_long) if ran_on else self.fault(at=error.pos)) from None
        except (RecursionError, ValueError):
            raise self.fault("is nested too deeply, or has too long a number,") from None
        if not storable:
            raise self.fault("has a NUL character, half of a surrogate pair or too long a number")
        if end - self._at > LONGEST_ROW:
            raise self.fault(too_long)
        start, self._at = self._at, end
        return value, self._buffer[start:end]

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Yield once at each member of a list or an object, for the caller to read it."""
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        yield
        while self.take(",", closing) == ",":
            yield


class Document:
    """A scanned file. Its lists are spooled to disk, to be read as often as needed, and its other values
    are in memory.
    """

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.lists: dict[str, IO[bytes]] = {}
        self.lengths: Counter[str] = Counter()
        # An upgrade's changes to each row of a list, made in place as it is read.
        self.mends: dict[str, list[Callable[[Any], None]]] = defaultdict(list)

    def sized_rows(self, name: str) -> Iterator[tuple[Any, int]]:
        """Yield a list's rows, each with its length in the file. A list that the file lacks is empty."""
        (spool := self.lists.get(name, io.BytesIO())).seek(0)
        for position, line in enumerate(spool, start=1):
            with _from_old_version(f"“{name}”, row {position:,},") if self.mends[name] else nullcontext():
                row = DECODER.raw_decode(line.decode())[0]
                for mend in self.mends[name]:
                    mend(row)
            yield row, len(line)

    def put(self, name: str, rows: Sequence[Any]) -> None:
        """Add a list, for an upgrade."""
        self.lists[name] = io.BytesIO("".join(f"{json.dumps(row)}\n" for row in rows).encode())
        self.lengths[name] = len(rows)

    def rows(self, name: str) -> Iterator[Any]:
        return (row for row, _ in self.sized_rows(name))


@contextmanager
def _from_old_version(what: str) -> Iterator[None]:
    """Turn an upgrade's errors into `Unreadable`. It reads rows unchecked, since only today's types are known."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ArithmeticError, ValueError):
        raise Unreadable(f"{what} does not hold what that version wrote. Export it again.") from None


@dataclass(frozen=True)
class Format:
    name: str
    # The first takes a file from version 1 to 2, and so on.
    upgrades: Sequence[Callable[[Document], None]] = ()

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def version_of(self, document: Document) -> int:
        found, version = document.values.get("format"), document.values.get("version")
        if found != self.name:
            if type(found) is str and found in CALLED:
                raise Unreadable(f"This file is {CALLED[found]}, not {CALLED[self.name]}. {WHERE_IT_GOES[found]}")
            raise Unreadable(f"This file is not {CALLED[self.name]}.")
        if type(version) is not int or version < 1:
            raise Unreadable("The file's “version” must be a whole number from 1.")
        if version > self.version:
            raise Unreadable(
                f"This file is from a newer release: its version is {version}, and this server reads up to "
                f"{self.version}. Upgrade the server first."
            )
        return version


def _scan(scanner: Scanner, wanted: Format, most: Mapping[str, int], files: ExitStack) -> Document:
    document, keys = Document(), list[str]()
    if scanner.peek() != "{":
        raise Unreadable(f"This file is not {CALLED[wanted.name]}." if scanner.peek() else "The file is empty.")
    for _ in scanner.members("{", "}"):
        key, _ = scanner.value()
        if type(key) is not str or key in keys or len(keys) == MOST_KEYS:
            raise scanner.fault()
        keys.append(key)
        scanner.take(":")
        if scanner.peek() != "[":
            document.values[key] = scanner.value()[0]
            if key in ("format", "version") and {"format", "version"} <= document.values.keys():
                wanted.version_of(document)
            continue
        spool = document.lists[key] = files.enter_context(tempfile.TemporaryFile(buffering=SPOOL_BUFFER))  # noqa: SIM115
        limit = most.get(key, MOST_ROWS)
        for count, _ in enumerate(scanner.members("[", "]"), start=1):
            if count > limit:
                raise Unreadable(f"The file has more than the limit of {limit:,} rows in {quoted(key)}.")
            spool.write(scanner.value(MOST_JSON_VALUES)[1].replace("\n", " ").encode() + b"\n")
            document.lengths[key] = count
    scanner.take("")
    return document


@contextmanager
def scanned(file: IO[bytes], wanted: Format, lists: Mapping[str, int], *values: str) -> Iterator[Document]:
    """Scan a file and upgrade it to today's version.

    It may have these `values`, and `lists` of at most so many rows.
    """
    encoding = encoding_of(telling_sample(file)) or "utf-8"
    source = io.TextIOWrapper(file, encoding, newline="")
    with ExitStack() as files:
        try:
            document = _scan(Scanner(source), wanted, lists, files)
        except UnicodeError:
            raise Unreadable(f"This file is not {CALLED[wanted.name]}, or is cut short or damaged.") from None
        finally:
            source.detach()
        for upgrade in wanted.upgrades[wanted.version_of(document) - 1 :]:
            with _from_old_version("This file is of an older version, but"):
                upgrade(document)
        if strays := document.lists.keys() - lists.keys() | document.values.keys() - {"format", "version", *values}:
            wrong = "must be a list" if min(strays) in lists else "does not belong there"
            raise Unreadable(f"The file has {quoted(min(strays))}, which {wrong}.")
        yield document
