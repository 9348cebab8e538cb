"""Reading what each number was last imported at."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from django.db.models import Q

from campaigns.models import Character, Score
from campaigns.models.figures import Change
from campaigns.queries.log import not_voided
from campaigns.queries.viewer import Viewer
from yaosc_web.sheets.learned import Number
from yaosc_web.sheets.models import ImportAnswer, ImportedNumber

NOTE = "Imported from "


class Memory:
    def __init__(self, viewer: Viewer, characters: Sequence[Character]) -> None:
        self.viewer, self.characters = viewer, characters
        rows = ImportedNumber.objects.filter(character__in=characters)
        self.rows = {(row.character_id, row.skill_id, row.figure): row for row in rows}

    @cached_property
    def answers(self) -> dict[int, str]:
        rows = ImportAnswer.objects.filter(character__in=self.characters)
        return {row.character_id: "included" if row.included else "add" for row in rows}

    @cached_property
    def _logged_points(self) -> Counter[tuple[str, int]]:
        """By figure and row, all that has changed since the sheets were made, other than by importing."""
        entries = not_voided(self.viewer).filter(Q(kind="edit") | ~Q(gain=0), character__in=self.characters)
        entries = entries.exclude(kind__in=("character", "void")).exclude(kind="edit", note__startswith=NOTE)
        points: Counter[tuple[str, int]] = Counter()
        for changes in entries.values_list("changes", flat=True).iterator():
            for change in map(Change._make, changes):
                if change.figure in ("score.score", "score.ranks", "character.intelligence"):
                    points[change.figure, change.row] += change.after - change.before
        return points

    def number(self, row: Character | Score, figure: str, in_file: int) -> Number:
        """Where nothing is remembered, the log tells which of the present points are from here."""
        present, on_sheet = getattr(row, figure), isinstance(row, Character) or row.on_sheet
        key = (row.character_id, row.skill_id, figure) if isinstance(row, Score) else (row.pk, None, figure)
        if remembered := self.rows.get(key):
            return Number(in_file, present, remembered.first + remembered.moved, True, on_sheet)
        from_here = self._logged_points[f"{row._meta.model_name}.{figure}", row.pk] if row.pk and on_sheet else 0
        return Number(in_file, present, present - from_here, False, on_sheet)
