"""Reading one of our JSON files a row at a time, whatever the order of its keys.

The standard decoder parses each row. Streaming parsers put no bound on a single value, and some mend broken text
silently, where this has to refuse both.
"""

import io
import json
import re
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from campaigns.files import MOST_BYTES, Unreadable, encoding_of, quoted
from yaosc_web.transfer.shapes import shown

# In characters. The longest that play makes, a text or a long cascade's undo, is a fraction of this.
LONGEST_ROW = 2_000_000
SPACE = re.compile(r"[ \t\r\n]*")
# To JSON, and so to some editors, 10.0 is 10.
DECODER = json.JSONDecoder(parse_float=lambda digits: int(number) if (number := float(digits)).is_integer() else number)

CAMPAIGN, DESIGN = "yaosc-campaign", "yaosc-design"
VERSIONS = {CAMPAIGN: 1, DESIGN: 1}
CALLED = {CAMPAIGN: "an exported campaign", DESIGN: "a project's design"}
WHERE_IT_GOES = {CAMPAIGN: "Import it from your home page.", DESIGN: "Load it where a new project is started."}
# A busy thread that touches its file every moment wins Python's lock back each time, and other people's rolls starve.
SPOOL_BUFFER = 1024 * 1024
MOST_KEYS = 100
MOST_PASSED_OVER = 100_000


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

    def value(self) -> tuple[Any, str]:
        """The next value, and its text."""
        self.peek()
        too_long = f"has a row of more than {LONGEST_ROW:,} characters"
        try:
            value, end = DECODER.raw_decode(self._buffer, self._at)
        except json.JSONDecodeError as error:
            ran_on = error.pos - self._at > LONGEST_ROW or (error.msg.startswith("Unterminated") and not self._ended)
            raise (self.fault(too_long) if ran_on else self.fault(at=error.pos)) from None
        except (RecursionError, ValueError):
            raise self.fault("is nested too deeply, or has too long a number,") from None
        if end - self._at > LONGEST_ROW:
            raise self.fault(too_long)
        start, self._at = self._at, end
        return value, self._buffer[start:end]

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stops at each member of a list or an object, for the caller to read."""
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        yield
        while self.take(",", closing) == ",":
            yield


class Document:
    """A file's lists, set aside on disk to be gone through as often as needed, and its other values."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.lists: dict[str, IO[bytes]] = {}

    def batches(self, name: str, *, rows: int, size: int) -> Iterator[list[Any]]:
        """A batch ends at so many rows, or once it is so many characters long."""
        self.lists[name].seek(0)
        batch, length = [], 0
        for line in self.lists[name]:
            try:
                batch.append(DECODER.decode(line.decode()))
            except RecursionError:
                raise Unreadable(f"In {quoted(name)}, a row is nested too deeply.") from None
            length += len(line)
            if len(batch) == rows or length >= size:
                yield batch
                batch, length = [], 0
        if batch:
            yield batch

    def rows(self, name: str) -> Iterator[Any]:
        return (row for (row,) in self.batches(name, rows=1, size=0))


def _check_heading(values: dict[str, Any], wanted: str, *, complete: bool) -> None:
    found = values.get("format")
    if found != wanted:
        if type(found) is str and found in CALLED:
            raise Unreadable(f"This file is {CALLED[found]}, not {CALLED[wanted]}. {WHERE_IT_GOES[found]}")
        if complete or "format" in values:
            raise Unreadable(f"This file is not {CALLED[wanted]}.")
    elif complete or "version" in values:
        version = values.get("version")
        if type(version) is not int or version < 1:
            raise Unreadable(f"The file's “version” must be a whole number from 1, not {shown(version)}.")
        if version > VERSIONS[wanted]:
            raise Unreadable(
                f"This file is from a newer release: its version is {shown(version)}, and this server reads up to "
                f"{VERSIONS[wanted]}. Upgrade the server first."
            )


def _stray(key: str) -> Unreadable:
    return Unreadable(f"The file has {quoted(key)}, which does not belong there.")


def _scan(scanner: Scanner, wanted: str, most: dict[str, int], known: Collection[str], files: ExitStack) -> Document:
    document, keys, passed_over = Document(), list[str](), 0
    if scanner.peek() != "{":
        raise Unreadable(f"This file is not {CALLED[wanted]}." if scanner.peek() else "The file is empty.")
    for _ in scanner.members("{", "}"):
        key, _ = scanner.value()
        if type(key) is not str or key in keys or len(keys) == MOST_KEYS:
            raise scanner.fault()
        keys.append(key)
        scanner.take(":")
        if key in most and scanner.peek() == "[":
            spool = files.enter_context(tempfile.TemporaryFile(buffering=SPOOL_BUFFER))  # noqa: SIM115
            document.lists[key] = spool
            for count, _ in enumerate(scanner.members("[", "]"), start=1):
                if count > most[key]:
                    raise Unreadable(f"The file has more than the limit of {most[key]:,} rows in {quoted(key)}.")
                spool.write(scanner.value()[1].replace("\n", " ").encode() + b"\n")
        elif key in known:
            document.values[key], _ = scanner.value()
            _check_heading(document.values, wanted, complete=False)
        else:
            # Passed over for now, since the version may yet explain it.
            for _ in scanner.members("[", "]") if scanner.peek() == "[" else [None]:
                scanner.value()
                if (passed_over := passed_over + 1) > MOST_PASSED_OVER:
                    raise _stray(key)
    scanner.take("")
    _check_heading(document.values, wanted, complete=True)
    if strays := [key for key in keys if key not in known and key not in most]:
        raise _stray(strays[0])
    if missing := [key for key in most if key not in document.lists]:
        raise Unreadable(f"The file has no list of {quoted(missing[0])}.")
    if missing := [key for key in known if key not in document.values]:
        raise Unreadable(f"The file has no {quoted(missing[0])}.")
    return document


@contextmanager
def scanned(file: IO[bytes], wanted: str, *, lists: dict[str, int], values: Collection[str] = ()) -> Iterator[Document]:
    """A file of the `wanted` format, which has these `values`, and these `lists` of at most so many rows each."""
    encoding = encoding_of(file.read(MOST_BYTES)) or "utf-8"
    file.seek(0)
    source = io.TextIOWrapper(file, encoding, newline="")
    with ExitStack() as files:
        try:
            document = _scan(Scanner(source), wanted, lists, ("format", "version", *values), files)
        except UnicodeError:
            raise Unreadable(f"This file is not {CALLED[wanted]}, or is cut short or damaged.") from None
        finally:
            source.detach()
        yield document
