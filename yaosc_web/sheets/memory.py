"""Reading what each number was last imported at, and what its skill and its character were called."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from django.db.models import Q

from campaigns.models import Character, Score, Skill
from campaigns.models.figures import Change
from campaigns.queries.log import not_voided
from campaigns.queries.skills import former_names, now_called, skill_called, spelling
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key
from yaosc_web.sheets.learned import Number
from yaosc_web.sheets.models import ImportAnswer, ImportedName, ImportedNumber

NOTE = "Imported from "


def present_names(viewer: Viewer, in_file: Sequence[str], skill_ids: Iterable[int], apart: Container[str]) -> list[str]:
    """The file's skill names, with each former name of a renamed or merged skill replaced by its present one.

    `skill_ids` are those of the sheet or text that is updated. They keep their former names even where another skill
    has since taken one. A skill that was only renamed does not take a line if its present key is among `apart`.
    """
    names, own = {skill_key(name): name for name in in_file}, viewer.rows.some(Skill, skill_ids)
    unnamed, free = {each.pk for each in own if each.key not in names}, names.keys() - {each.key for each in own}
    for skill, was, merged in former_names(viewer):
        if was in free and (skill.pk in unnamed or skill_called(viewer, was) == skill):
            if merged or skill.key not in apart:
                names[was] = spelling(viewer, skill)
            unnamed, free = unnamed - {skill.pk}, free - {was}
    return [names[skill_key(name)] for name in in_file]


def renaming_warnings(in_file: Sequence[str], present: Sequence[str]) -> list[str]:
    return [now_called(old, new) for old, new in zip(in_file, present, strict=True) if skill_key(old) != skill_key(new)]


def names_last_imported(viewer: Viewer) -> dict[int, str]:
    """The name under which each character was last imported, by character id."""
    return dict(ImportedName.objects.filter(character__campaign=viewer.campaign).values_list("character", "name"))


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
        """The net change to each figure of each row since the sheets were made, leaving out imports."""
        entries = not_voided(self.viewer).filter(Q(kind="edit") | ~Q(gain=0), character__in=self.characters)
        entries = entries.exclude(kind__in=("character", "void")).exclude(kind="edit", note__startswith=NOTE)
        points: Counter[tuple[str, int]] = Counter()
        for changes in entries.values_list("changes", flat=True).iterator():
            for change in map(Change._make, changes):
                if change.figure in ("score.score", "score.ranks", "character.intelligence"):
                    points[change.figure, change.row] += change.after - change.before
        return points

    def number(self, row: Character | Score, figure: str, in_file: int) -> Number:
        """Build the `Number` for a figure.

        If it was never imported, the log tells which of its points are from here.
        """
        present, on_sheet = getattr(row, figure), isinstance(row, Character) or row.on_sheet
        key = (row.character_id, row.skill_id, figure) if isinstance(row, Score) else (row.pk, None, figure)
        if remembered := self.rows.get(key):
            return Number(in_file, present, remembered.first + remembered.moved, True, on_sheet)
        from_here = self._logged_points[f"{row._meta.model_name}.{figure}", row.pk] if row.pk and on_sheet else 0
        return Number(in_file, present, present - from_here, False, on_sheet)
