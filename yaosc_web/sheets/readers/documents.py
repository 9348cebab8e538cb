"""Walk somebody else's JSON, in which anything may be missing or of the wrong type."""

import json
from dataclasses import dataclass

from campaigns.files import MOST_JSON_VALUES, Unreadable, printable, quoted, too_many_values
from campaigns.rules.sheets import tidy_name

MOST_MEMBERS = 10_000


@dataclass(frozen=True)
class Node:
    """One place in a document. Looking into a place that is not there gives another empty place."""

    value: object = None
    path: str = ""

    def __getitem__(self, path: str) -> "Node":
        value = self.value
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return Node(value, f"{self.path}.{path}" if self.path else path)

    def __bool__(self) -> bool:
        return bool(self.value)

    def members(self) -> dict[str, "Node"]:
        """The contents of an object."""
        if not isinstance(self.value, dict):
            return {}
        self._check_length(len(self.value))
        return {key: Node(value, f"{self.path}.{key}") for key, value in self.value.items()}

    def unspaced(self) -> "Node":
        """The same object, without the spaces that pasting puts into keys."""
        return Node({"".join(key.split()): node.value for key, node in self.members().items()}, self.path)

    def each(self) -> list["Node"]:
        """The contents of a list, or of the object that Foundry sometimes saves in place of one."""
        if not isinstance(self.value, list):
            return list(self.members().values())
        self._check_length(len(self.value))
        return [Node(value, f"{self.path}[{index}]") for index, value in enumerate(self.value)]

    def text(self) -> str:
        """A string, number or boolean as one tidy line; anything else is empty."""
        if isinstance(self.value, str):
            return tidy_name(printable(self.value))
        return json.dumps(self.value) if isinstance(self.value, int | float) else ""

    def words(self) -> list[str]:
        """A list of strings, or one string standing for such a list."""
        return [word for node in self.each() or [self] if (word := node.text())]

    def number(self, low: float, high: float, default: float | None = None) -> float:
        """Read a number within bounds. A wrong one stops the import, and so does a missing one that has no default."""
        if self.value in (None, ""):
            if default is None:
                raise Unreadable(f"The file has no {quoted(self.path)}, which the totals depend on. Export it again.")
            return default
        try:
            if low <= (number := float(self.text())) <= high:
                return number
        except ValueError:
            pass
        shown = quoted(self.text()) if self.text() else "not a number"
        raise Unreadable(f"In the file, {quoted(self.path)} is {shown}. It must be a number from {low} to {high}.")

    def whole(self, low: int, high: int, default: int | None = None) -> int:
        return int(self.number(low, high, default))

    def _check_length(self, length: int) -> None:
        if length > MOST_MEMBERS:
            raise Unreadable(f"In the file, {quoted(self.path)} has more than the limit of {MOST_MEMBERS:,} entries.")


def parse(text: str) -> Node:
    if too_many_values(text):
        raise Unreadable(f"The JSON holds more than {MOST_JSON_VALUES:,} values, which is too many for a character.")
    try:
        return Node(json.loads(text, strict=False))
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"The JSON is cut short or damaged at line {error.lineno}, column {error.colno}. Export it again."
        ) from None
    except (RecursionError, ValueError):
        raise Unreadable("The JSON is nested too deeply, or holds too long a number, to be a character.") from None
