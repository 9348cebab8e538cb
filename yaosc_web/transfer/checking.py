"""Checking a whole campaign file before any of it is saved: types, references, bounds and totals.

Whether an entry could come from today's rules is not asked, since a change of rules would then refuse true history.
The models' constraints are left to the database.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import Model

from campaigns.files import Unreadable, quoted
from campaigns.models import AutoRolls, Entry, Picture, PicturePiece, Skill
from campaigns.models.figures import figures
from campaigns.queries.kinds import KINDS
from campaigns.rules.sheets import tidy_name
from research.actions.designs import in_order_of_work
from research.actions.story import MOST_DISCOVERIES, MOST_NOTES, MOST_ROADBLOCKS
from research.models import Discovery, Note, Project, Roadblock
from research.rules.head_start import HeadStart, most_insight
from research.rules.methods import METHODS
from yaosc_web.transfer import schemas
from yaosc_web.transfer.layout import FileSection, Row, sections
from yaosc_web.transfer.pictures import whole_pictures
from yaosc_web.transfer.scanning import Document

MOST_ON_A_PROJECT: dict[type[Model], int] = {Discovery: MOST_DISCOVERIES, Roadblock: MOST_ROADBLOCKS, Note: MOST_NOTES}


def place(section: FileSection, position: int) -> str:
    return f"“{section.name}”" + ("" if section.single else f", row {position:,}")


def typed_rows(document: Document, section: FileSection) -> Iterator[tuple[Row, int]]:
    """A section's rows with their defaults filled in, each with its length in the file."""
    single, row_type = document.values.get(section.name), schemas.row_type(section)
    rows = document.sized_rows(section.name) if single is None else [(single, 0)]
    for position, (row, size) in enumerate(rows, start=1):
        try:
            yield msgspec.structs.asdict(msgspec.convert(row, row_type)), size
        except msgspec.ValidationError as error:
            raise schemas.fault(place(section, position), error) from None


def called(section: FileSection, row: Row) -> Any:
    """The value by which other rows refer to this one: a skill's name, or else the id."""
    return row["name" if section.model is Skill else "id"]


def require_no_loop(prerequisites: dict[int, list[int]]) -> None:
    for pk, wanted in prerequisites.items():
        if missing := set(wanted) - prerequisites.keys():
            raise Unreadable(f"In “projects”, id {pk}: it names {min(missing)}, which is not in “projects”.")
    with schemas.at("“projects”"):
        in_order_of_work(prerequisites)


def _check_words(entry: Row) -> None:
    """Raise ValueError unless an entry has all that its kind needs to put it into words."""
    kind = KINDS.get(entry["kind"])
    if kind is None:
        raise ValueError(f"{quoted(entry['kind'])} is no kind of entry that this server knows")
    try:
        msgspec.convert(entry["data"], kind).check()
    except ValueError as error:
        said, _, path = str(error).partition(" - at `$")
        raise ValueError(f"{said} - at `$data{path}`") from None
    for name in kind.about:
        if entry[name] is None:
            raise ValueError(f"“{name}” is missing")
    roles = entry["roles"] or ["subject"] * len(entry["cast"])
    if not len(roles) == len(entry["cast"]) == len(set(entry["cast"])):
        raise ValueError("“cast” must list each character once, and “roles” must be as long")
    for role, (fewest, most) in kind.roles.items():
        if not fewest <= roles.count(role) <= most:
            raise ValueError(f"an entry of the kind “{kind.name}” cannot have {roles.count(role)} as “{role}”")
    if len(entry["dice"]) < kind.least_dice:
        raise ValueError(f"an entry of the kind “{kind.name}” has at least {kind.least_dice} in “dice”")
    for sides, face in entry["dice"]:
        if not 1 <= face <= sides:
            raise ValueError(f"“dice” has a d{sides} that shows {face}")
    if entry["voided_by"] and entry["voided_by"] <= entry["id"]:
        raise ValueError("“voided_by” must be a later entry")


def _check_pictures(document: Document) -> None:
    pieces = (row for row, _ in typed_rows(document, sections()[PicturePiece]))
    found = {pk: (each.digest, each.width, each.height) for pk, each in whole_pictures(pieces)}
    for row, _ in typed_rows(document, sections()[Picture]):
        if found.get(row["id"]) != (row["digest"], row["width"], row["height"]):
            raise Unreadable(f"In “pictures”, id {row['id']}: its pieces are missing or damaged. Export it again.")


class Check:
    def __init__(self) -> None:
        # For each model: what its rows are called, and what other rows name, with where each was first named.
        self.present: dict[type[Model], Any] = defaultdict(lambda: array("q"), {Skill: []})
        self.named: dict[type[Model], dict[Any, tuple[FileSection, int]]] = defaultdict(dict)
        # By figure and row: the row's own value, the log's so far, and what unvoided entries added to a count.
        self.stored: dict[tuple[str, Any], Any] = {}
        self.running: dict[tuple[str, Any], Any] = {}
        self.unvoided: Counter[tuple[str, Any]] = Counter()
        self.start = {name: figure.field.get_default() for name, figure in figures().items()}
        self.prerequisites: dict[int, list[int]] = {}
        self.on_project: Counter[tuple[type[Model], int]] = Counter()

    def section(self, document: Document, section: FileSection) -> None:
        validated = [column for column in section.columns.values() if schemas.validators_of(column)]
        held = {name: figure.field.name for name, figure in figures().items() if figure.model is section.model}
        last = position = 0

        def note(model: type[Model], name: Any) -> None:
            self.named[model].setdefault(name, (section, position))

        for position, (row, _) in enumerate(typed_rows(document, section), start=1):
            try:
                if row["id"] <= last:
                    raise ValueError("“id” must be higher than that of the row before")
                for column in validated:
                    schemas.validate(column, row[column.name])
                self._row(section.model, row)
            except ValueError as error:
                raise schemas.fault(place(section, position), error) from None
            last = row["id"]
            self.present[section.model].append(called(section, row))
            for name, column_name in held.items():
                self.stored[name, called(section, row)] = row[column_name]
            section.renumber(row, note)

    def _row(self, model: type[Model], row: Row) -> None:
        if model is Entry:
            _check_words(row)
            self._follow(row)
        elif model is Skill and row["name"] != tidy_name(row["name"]):
            raise ValueError("“name” has stray spaces")
        elif model is AutoRolls and len({pk for pk, *_ in row["turns"]}) < len(row["turns"]):
            raise ValueError("“turns” must list each character once")
        elif model is Project:
            self.prerequisites[row["id"]] = row["prerequisites"]
        elif model in MOST_ON_A_PROJECT:
            self.on_project[model, row["project"]] += 1
            if self.on_project[model, row["project"]] > MOST_ON_A_PROJECT[model]:
                raise ValueError(f"it is past the limit of {MOST_ON_A_PROJECT[model]} on one project")

    def _follow(self, entry: Row) -> None:
        projects = set()
        for name, pk, before, after in entry["changes"]:
            if name not in self.start:
                raise ValueError(f"“changes” names {quoted(name)}, which is not a figure")
            figure, key = figures()[name], (name, pk)
            try:
                msgspec.convert((pk, before, after), schemas.change_type(figure))
                schemas.validate(figure.field, after)
            except ValueError as error:
                raise ValueError(f"{str(error).partition(' - at')[0]}, in the change to {name}") from None
            if before != (held := self.running.get(key, self.start[name])):
                raise ValueError(f"“changes” starts {name} from {before}, but the log had it at {held}")
            self.running[key] = after
            if figure.is_count and not entry["voided_by"] and entry["kind"] != "void":
                self.unvoided[key] += after - before
            if figure.model is Project:
                projects.add(pk)
        for pk in projects:
            self._check_card(pk)

    def _check_card(self, pk: int) -> None:
        """Check that a project's insight and card fit its die after each entry, since undo can return to
        any such state.
        """
        method, die, insight, crossed, *start = (
            self.running.get((f"project.{name}", pk), self.start[f"project.{name}"])
            for name in ("method", "die", "insight", "crossed", "head_start", "first_crossed")
        )
        rules = METHODS[method]
        fits = insight <= most_insight(rules, die) and len(crossed) == (insight if rules.uses_card else 0)
        if not fits or HeadStart(*start).complaint(rules, die) or HeadStart(0, crossed).complaint(rules, die):
            raise ValueError("it leaves a project with insight or a card that does not fit its die")

    def totals(self) -> None:
        for model, named in self.named.items():
            if missing := set(named).difference(self.present[model]):
                name = min(missing)
                said = (
                    f"it names {quoted(name) if model is Skill else name}, which is not in “{sections()[model].name}”"
                )
                raise Unreadable(f"In {place(*named[name])}: {said}.")
        for (name, pk), stored in self.stored.items():
            figure, start = figures()[name], self.start[name]
            totals = {"the log gives": self.running.get((name, pk), start)}
            if figure.is_count:
                totals["the entries that stand give"] = start + self.unvoided[name, pk]
            for log, total in totals.items():
                # A row's pairs were read as tuples, and the log's as lists.
                if stored != total and msgspec.json.decode(msgspec.json.encode(stored)) != total:
                    raise Unreadable(
                        f"In “{sections()[figure.model].name}”, id {pk}: “{figure.field.name}” is {stored}, but {log} "
                        f"{total}. Only play changes such a figure, so leave it as it was."
                    )


def check_campaign(document: Document) -> set[int]:
    """Check a whole file, raising `Unreadable` at the first fault.

    Returns the ids of the entries that rows refer to.
    """
    if document.values.get("campaign") is None:
        raise Unreadable("The file has no “campaign”.")
    check = Check()
    for section in sections().values():
        check.section(document, section)
    check.totals()
    _check_pictures(document)
    require_no_loop(check.prerequisites)
    if document.values["campaign"].get("next_tick") and not document.values.get("schedule"):
        raise Unreadable("In “campaign”: “next_tick” is set, but there is no “schedule”.")
    if run := document.values.get("auto_rolls"):
        reached = [run.get("day", 0), *(since + to_come for *_, since, to_come in run.get("turns", ()))]
        if max(reached) > document.values["campaign"].get("today", 0):
            raise Unreadable("In “auto_rolls”: it goes past the campaign's “today”.")
    return set(check.named[Entry])
