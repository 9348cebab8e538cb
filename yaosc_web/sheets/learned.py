"""Reconciling a re-imported sheet with the points that were gained on this site, called "points from here".

No file says whether its numbers already include them, so the person is asked.
"""

from dataclasses import dataclass

ANSWERS = {
    "add": "No: add them to the file's numbers",
    "included": "Yes: take the file's numbers as they are",
    "keep": "Keep those that the file's numbers fall short of",
}


@dataclass(frozen=True)
class Number:
    """One imported number: a score, its ranks or Intelligence.

    `last` is what the file said at the previous import, or else the value that the sheet began with.
    """

    in_file: int
    present: int
    last: int
    imported_before: bool
    on_sheet: bool = True

    @property
    def from_here(self) -> int:
        """The points learned, awarded or edited here since the last import. A skill taken off the sheet has none."""
        return self.present - self.last if self.on_sheet else 0

    @property
    def changed_in_file(self) -> bool:
        return self.in_file != self.last

    @property
    def in_question(self) -> bool:
        return self.changed_in_file and self.from_here != 0

    def settled(self, answer: str, bounds: tuple[int, int]) -> int:
        if not self.changed_in_file:
            return self.present
        added = min(max(self.in_file + self.from_here, bounds[0]), bounds[1])
        return {"add": added, "keep": max(self.in_file, min(self.present, added))}.get(answer, self.in_file)
