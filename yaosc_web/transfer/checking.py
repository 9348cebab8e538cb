"""Checking a whole campaign file, before any of it is saved."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from typing import Any

from django.db.models import Model, UniqueConstraint

from campaigns.files import Unreadable
from campaigns.models import Character, Lesson, Skill, Text
from campaigns.rules.sheets import skill_key, tidy_name
from research.actions.story import MOST_DISCOVERIES, MOST_NOTES, MOST_ROADBLOCKS
from research.models import Discovery, Note, Project, Roadblock
from yaosc_web.transfer import shapes
from yaosc_web.transfer.columns import column_shapes
from yaosc_web.transfer.kinds import FORMS, check_form
from yaosc_web.transfer.layout import CAMPAIGN, EMPTY_ENTRY, ENTRIES, LISTS, SCHEDULE, Row, Section
from yaosc_web.transfer.replaying import Replay
from yaosc_web.transfer.scanning import Document
from yaosc_web.transfer.shapes import Misfit, Shape, record

AN_ID = shapes.whole(1)
LONGEST_USERNAME = 150
MOST_ON_A_PROJECT: dict[type[Model], int] = {Discovery: MOST_DISCOVERIES, Roadblock: MOST_ROADBLOCKS, Note: MOST_NOTES}
# Beside its figures, what the later checks ask about a row. The rest is let go, so that long texts cost no memory.
REMEMBERED = ("id", "character", "skill", "text", "project", "prerequisites")


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except Misfit as misfit:
        raise Unreadable(f"In {place}: {misfit}.") from None


def require_no_loop(prerequisites: dict[int, list[int]]) -> list[int]:
    """Returns the projects' ids, each after those that it waits for."""
    for pk, wanted in prerequisites.items():
        if missing := set(wanted) - prerequisites.keys():
            raise Unreadable(f"In “projects”, id {pk}: “prerequisites” names {min(missing)}, which is not in the file.")
    try:
        return list(TopologicalSorter(prerequisites).static_order())
    except CycleError as error:
        raise Unreadable(f"In “projects”, id {error.args[1][0]}: its prerequisites make a loop.") from None


def numbered_rows(document: Document, name: str, shape: Shape) -> Iterator[tuple[str, Row]]:
    """A list's rows once they have this shape, each with the words that say where it is."""
    last = 0
    for position, row in enumerate(document.rows(name), start=1):
        place = f"“{name}”, row {position:,}"
        with at(place):
            shape(row)
            if row["id"] <= last:
                raise Misfit("must be higher than that of the row before", "id")
        last = row["id"]
        yield place, row


class Check:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.rows: dict[type[Model], dict[int, Row]] = defaultdict(dict)
        self.skills: set[str] = set()

    def _shapes(self, section: Section) -> dict[str, Shape]:
        return column_shapes(section, self.rows, self.skills)

    def _remember(self, section: Section, row: Row) -> None:
        wanted = (*REMEMBERED, *getattr(section.model, "COUNTS", ()), *getattr(section.model, "STATES", ()))
        self.rows[section.model][row["id"]] = {name: row[name] for name in wanted if name in row}

    def heading(self) -> None:
        values = self.document.values
        with at("the file"):
            record({"exported": shapes.moment})({"exported": values["exported"]})
        with at("“campaign”"):
            record(self._shapes(CAMPAIGN))(values["campaign"])
            if values["campaign"]["next_tick"] and values["schedule"] is None:
                raise Misfit("is set, but there is no “schedule”", "next_tick")
        with at("“schedule”"):
            shapes.or_null(record(self._shapes(SCHEDULE)))(values["schedule"])
        self._remember(CAMPAIGN, {"id": 1, **values["campaign"]})

    def listing(self, section: Section) -> None:
        model, columns = section.model, {"id": AN_ID, **self._shapes(section)}
        if model is Character:
            columns["player"] = shapes.or_null(shapes.text(LONGEST_USERNAME))
        unique = [
            [name for name in constraint.fields if name != "campaign"]
            for constraint in model._meta.constraints
            if isinstance(constraint, UniqueConstraint)
        ]
        seen: Counter[Any] = Counter()
        for place, row in numbered_rows(self.document, section.name, record(columns)):
            with at(place):
                self._check_rules(model, row, seen)
                for names in unique:
                    seen[key := (*names, *(row[name] for name in names))] += 1
                    if seen[key] > 1:
                        raise Misfit("is there twice")
            self._remember(section, row)

    def _check_rules(self, model: type[Model], row: Row, seen: Counter[Any]) -> None:
        if model is Skill:
            if row["name"] != tidy_name(row["name"]):
                raise Misfit("has stray spaces", "name")
            row["key"] = skill_key(row["name"])
            self.skills.add(row["name"])
        elif model is Text and (row["die"] is None) == (row["points"] is None):
            raise Misfit("must have either a die or points")
        elif model is Lesson and row["teacher"] == row["student"]:
            raise Misfit("has someone teaching themselves")
        elif model in MOST_ON_A_PROJECT:
            seen[row["project"]] += 1
            if seen[row["project"]] > MOST_ON_A_PROJECT[model]:
                raise Misfit(f"is past the limit of {MOST_ON_A_PROJECT[model]} on one project")

    def log(self) -> None:
        replay = Replay(self.rows)
        columns = {"id": AN_ID, **self._shapes(ENTRIES), "kind": shapes.one_of(FORMS)}
        for place, row in numbered_rows(self.document, ENTRIES.name, record(columns, optional=EMPTY_ENTRY)):
            entry = EMPTY_ENTRY | row
            with at(place):
                check_form(entry)
                if entry["roadblock"] and self.rows[Roadblock][entry["roadblock"]]["project"] != entry["project"]:
                    raise Misfit("belongs to another project", "roadblock")
                replay.follow(entry)
        if complaint := replay.disagreement():
            raise Unreadable(complaint)


def check_campaign(document: Document) -> None:
    """Raises `Unreadable` at the first fault."""
    check = Check(document)
    check.heading()
    for section in LISTS:
        if section is not ENTRIES:
            check.listing(section)
    require_no_loop({pk: row["prerequisites"] for pk, row in check.rows[Project].items()})
    check.log()
