"""What making two skills one would do, worked out from the models' own foreign keys and figures.

Most rows only change their skill. Where a character has a line for both, one line stays, and the points that were
learned on the other are moved onto it in the very entries that gave them. So undoing such an entry still takes its
point back, and the log still adds up to every figure.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Annotated, Any, NamedTuple, TypedDict

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db.models import Model, Q, UniqueConstraint

from campaigns.models import Character, Entry, Lesson, Score, Skill, Work
from campaigns.models.fields import Link
from campaigns.models.figures import Change, HasFigures, figures, score_gained
from campaigns.queries.characters import work_row
from campaigns.queries.deleting import links_of, title_of
from campaigns.queries.kinds import KINDS
from campaigns.queries.skills import knows_skill
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import count, some_names

# The kinds of entry in which someone writes a number on a sheet. Any other change to a line comes from play.
BY_HAND = ("character", "edit", "merge_lines")
# Hooks that say what else a merge would do. Each takes the skill that goes, and then the one that stays.
MERGE_EFFECTS: list[Callable[[Viewer, Skill, Skill], Iterable[str]]] = []


class MergedLine(TypedDict):
    character: int
    name: str
    before: Annotated[list[int], "Their score in the skill that goes, and in the one that stays."]
    score: int
    ranks: int
    momentum: int


class MergeInfo(TypedDict):
    skill: Annotated[str, "The name that goes."]
    into: str
    sheets: Annotated[list[MergedLine], "The sheets that have both skills."]
    effects: Annotated[list[str], "All that it does, in words."]


class Step(NamedTuple):
    """A change to a count, with its place in the log."""

    entry: Entry
    place: int
    figure: str
    amount: int


@cache
def keys_to_skills() -> list[Any]:
    return [key for model in apps.get_models() for key in links_of(model) if key.related_model is Skill]


def _rows_naming(key: Any, *skills: Skill) -> list[Any]:
    return list(key.model._default_manager.filter(**{f"{key.name}__in": skills}).order_by("pk"))


def uses_of(viewer: Viewer, skill: Skill) -> list[str]:
    """What has the skill today, in words. The log, a line taken off a sheet and a withdrawn offer do not count."""
    viewer.require_gm()
    # By the kind of thing and its id, since a project may list a skill twice.
    uses: dict[str, dict[int, str]] = defaultdict(dict)
    counted = []
    for key in keys_to_skills():
        if key.model is Score:
            owners = [row.character_id for row in _rows_naming(key, skill) if row.on_sheet]
            uses["sheet"] = {each.pk: each.name for each in viewer.rows.some(Character, owners)}
        elif issubclass(key.model, Link):
            [owner] = [each for each in links_of(key.model) if each != key]
            parents = [getattr(row, owner.attname) for row in _rows_naming(key, skill)]
            uses[owner.name] |= {each.pk: title_of(each) for each in viewer.rows.some(owner.related_model, parents)}
        elif called := getattr(key.model, "CALLED", None):
            rows = [row for row in _rows_naming(key, skill) if not (isinstance(row, Lesson) and row.withdrawn)]
            counted += [f"{len(rows):,} {called[len(rows) > 1]}"] if rows else []
    named = [f"{count(len(names), what)} ({some_names([*names.values()])})" for what, names in uses.items() if names]
    return named + counted


def _doubles(key: Any, skill: Skill, into: Skill) -> Iterator[tuple[Any, Any]]:
    """The pairs of rows that would break a unique constraint after the merge, each as (`into`'s, `skill`'s)."""
    meta = key.model._meta
    for constraint in meta.constraints:
        if isinstance(constraint, UniqueConstraint) and key.name in constraint.fields:
            others = [meta.get_field(name).attname for name in constraint.fields if name != key.name]
            alike: dict[tuple[Any, ...], dict[int, Any]] = defaultdict(dict)
            for row in _rows_naming(key, skill, into):
                alike[tuple(getattr(row, name) for name in others)][getattr(row, key.attname)] = row
            yield from ((rows[into.pk], rows[skill.pk]) for rows in alike.values() if len(rows) == 2)


class Merger:
    """A plan for merging one skill into another. Making the plan writes nothing."""

    def __init__(self, viewer: Viewer, skill: Skill, into_id: int) -> None:
        viewer.require_gm()
        into = viewer.rows.get(Skill, into_id)
        if into is None or into == skill:
            raise ValidationError({"into": f"Choose another of this campaign's skills to merge {skill.name} into."})
        self.viewer, self.skill, self.into = viewer, skill, into
        doubles = [pair for key in keys_to_skills() for pair in _doubles(key, skill, into)]
        self._entries = self._entries_to_read()
        self._steps = self._steps_of([row for pair in doubles for row in pair])
        lines = [pair for pair in doubles if isinstance(pair[0], Score)]
        best = {pair[0].character_id: max(pair, key=self._standing).skill_id for pair in lines}
        # Maps each row that goes to the one that stays. A character's other doubled rows follow the choice of their
        # score.
        self.kept_for: dict[Any, Any] = {}
        for pair in doubles:
            kept, dropped = pair[::-1] if best.get(getattr(pair[0], "character_id", None)) == skill.pk else pair
            self.kept_for[dropped] = kept
        self._moved = {dropped: list(self._fitting(dropped, kept)) for dropped, kept in self.kept_for.items()}

    def _entries_to_read(self) -> list[Entry]:
        """The entries that may have changed either skill. Rolls at other skills, the bulk of a log, are not read."""
        rolls = [name for name, kind in KINDS.items() if kind.is_roll]
        wanted = Q(skill__in=(self.skill, self.into)) | ~Q(kind__in=rolls)
        entries = Entry.objects.filter(wanted, campaign=self.viewer.campaign)
        return list(entries.only("kind", "voided_by", "changes").order_by("pk"))

    def _steps_of(self, rows: list[Model]) -> dict[Model, list[Step]]:
        named, steps = {(type(row), row.pk): row for row in rows}, defaultdict(list)
        for entry in self._entries:
            for place, (name, pk, before, after) in enumerate(entry.changes):
                if row := named.get((figures()[name].model, pk)):
                    steps[row].append(Step(entry, place, name, after - before))
        return steps

    def _learned(self, row: Model) -> list[Step]:
        """What play has added to a row since it was last lowered by hand, which is how a GM takes points away."""
        learned: list[Step] = []
        for step in self._steps[row]:
            if step.entry.voided_by_id or step.entry.kind == "void":
                continue
            if step.entry.kind not in BY_HAND:
                learned += [step] if figures()[step.figure].is_count else []
            elif step.amount < 0:
                learned = []
        return learned

    def _standing(self, line: Score) -> tuple[bool, bool, int]:
        """A sort key for choosing which of two lines stays: the one with the higher score, less what play has added."""
        points = sum(step.amount for step in self._learned(line) if step.figure == "score.score")
        return line.on_sheet, line.listed, line.score - points

    def _fitting(self, dropped: Model, kept: Model) -> Iterator[Step]:
        """The steps learned on the dropped row that can move to the kept one without taking it out of its range."""
        values: dict[str, list[int]] = defaultdict(lambda: [0])
        for step in self._steps[kept]:
            values[step.figure].append(values[step.figure][-1] + step.amount)
        extremes = {name: (min(held), max(held)) for name, held in values.items()}
        added: Counter[str] = Counter()
        for step in self._learned(dropped):
            total = added[step.figure] + step.amount
            if all(figures()[step.figure].allows(value + total) for value in extremes.get(step.figure, (0,))):
                added[step.figure] = total
                yield step

    def counts_after(self, dropped: Model) -> dict[str, int]:
        """The counts of the row that stays in place of this one."""
        kept = self.kept_for[dropped]
        counts = {name: getattr(kept, name) for name in (kept.COUNTS if isinstance(kept, HasFigures) else ())}
        for step in self._moved[dropped]:
            counts[figures()[step.figure].attribute] += step.amount
        return counts

    def rewritten_entries(self) -> Iterator[Entry]:
        """The entries whose changes name what goes, with their `changes` and `gain` as they are to be saved."""
        stays_as = {(type(row), row.pk): kept.pk for row, kept in self.kept_for.items()}
        kept_rows = {(model, pk) for (model, _), pk in stays_as.items()}
        moved = {(step.entry.pk, step.place) for steps in self._moved.values() for step in steps}
        running: Counter[tuple[str, int]] = Counter()
        for entry in self._entries:
            changes = []
            for place, (name, pk, *values) in enumerate(map(Change._make, entry.changes)):
                figure = figures()[name]
                if (figure.model, pk) in stays_as:
                    if (entry.pk, place) not in moved:
                        continue
                    pk = stays_as[figure.model, pk]
                if figure.is_count and (figure.model, pk) in kept_rows:
                    values = [running[name, pk], running[name, pk] + values[1] - values[0]]
                    running[name, pk] = values[1]
                elif figure.names is Skill:
                    values = [self.into.pk if value == self.skill.pk else value for value in values]
                if values[0] != values[1]:
                    changes.append([name, pk, *values])
            if changes != entry.changes:
                yield Entry(pk=entry.pk, changes=changes, gain=score_gained(changes))

    def lines(self) -> list[MergedLine]:
        lines: list[MergedLine] = []
        for dropped, kept in self.kept_for.items():
            if isinstance(dropped, Score) and dropped.on_sheet:
                counts, scores = self.counts_after(dropped), {row.skill_id: row.score for row in (dropped, kept)}
                lines.append(
                    {
                        "character": kept.character_id,
                        "name": self.viewer.rows.one(Character, kept.character_id).name,
                        "before": [scores[self.skill.pk], scores[self.into.pk]],
                        "score": counts["score"],
                        "ranks": max(counts["ranks"], dropped.ranks),
                        "momentum": counts["momentum"],
                    }
                )
        return lines

    def _workers(self) -> list[str]:
        def skill_of(work: Work) -> int | None:
            return self.viewer.rows.one(Lesson, work.lesson_id).skill_id if work.lesson_id else work.skill_id

        everyone = self.viewer.rows.all(Character)
        return [x.name for x in everyone if skill_of(work_row(self.viewer, x)) in (self.skill.pk, self.into.pk)]

    def info(self) -> MergeInfo:
        old, new, lines = self.skill.name, self.into.name, self.lines()
        uses = uses_of(self.viewer, self.skill)
        effects = [f"{old} becomes {new} in {', '.join(uses)} and the log." if uses else f"Nothing uses {old} now."]
        for line in lines:
            both = f"{old} {line['before'][0]} and {new} {line['before'][1]}"
            ranks = f", with {count(line['ranks'], 'rank')}" if line["ranks"] else ""
            effects.append(f"{line['name']} has {both}, and will have {new} {line['score']}{ranks}.")
        effects += [each for hook in MERGE_EFFECTS for each in hook(self.viewer, self.skill, self.into)]
        if workers := self._workers():
            effects.append(
                f"The standing work of {some_names(workers)} goes on, unless it then has nothing left to teach."
            )
        if not knows_skill(self.viewer.as_everyone(), self.into):
            effects.append(f"Players have not met {new}. They will see that name wherever they have seen {old}.")
        return {"skill": old, "into": new, "sheets": lines, "effects": [*effects, "A merge cannot be undone."]}
