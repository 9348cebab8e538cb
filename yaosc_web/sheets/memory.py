"""Reading what each number was last imported at, and what its skill was called."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from django.db.models import Q

from campaigns.entries.tidying import SkillRenamed
from campaigns.models import Character, Score, Skill
from campaigns.models.figures import Change
from campaigns.queries.log import not_voided, visible
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key
from yaosc_web.sheets.learned import Number
from yaosc_web.sheets.models import ImportAnswer, ImportedNumber

NOTE = "Imported from "


def _renamings(viewer: Viewer) -> list[tuple[int | None, str]]:
    entries = visible(viewer).filter(kind=SkillRenamed.name).order_by("-pk")
    return [(entry.skill_id, SkillRenamed.of(entry).was) for entry in entries]


def present_names(viewer: Viewer, in_file: Sequence[str], skill_ids: Iterable[int]) -> list[str]:
    """The file's names, but for one that any of these skills had before it was renamed here."""
    names, own = {skill_key(name): name for name in in_file}, viewer.rows.some(Skill, skill_ids)
    unnamed, free = {each.pk for each in own if each.key not in names}, names.keys() - {each.key for each in own}
    for pk, was in viewer.cached(_renamings):
        if pk in unnamed and was in free:
            names[was], unnamed, free = skill_name(viewer, pk), unnamed - {pk}, free - {was}
    return [names[skill_key(name)] for name in in_file]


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
