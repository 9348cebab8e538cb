"""A GM's list of texts, from a table with a row for each."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypedDict, cast

from campaigns.files import Problems, Unreadable, check_size, decode, first_warnings, listed, quoted
from campaigns.rules.sheets import skill_key
from campaigns.rules.sizes import (
    LONGEST_PROSE,
    LONGEST_SKILL,
    LONGEST_TITLE,
    MOST_POINTS,
    MOST_SKILLS_IN_A_LIST,
    MOST_TEXTS,
)
from yaosc_web.sheets.readers import tables, units, workbooks
from yaosc_web.sheets.readers.cells import Cell, Column
from yaosc_web.sheets.readers.pasted import unfenced
from yaosc_web.sheets.readers.remarks import words_in
from yaosc_web.sheets.readers.sheets import SCORES, title_key
from yaosc_web.sheets.readers.skill_names import bare_skill, sure_skills
from yaosc_web.sheets.readers.tables import Headings, Spreadsheet, SpreadsheetRow

FOR_THE_GM = {"gm", "gms", "dm", "dms", "keeper", "secret", "secrets", "private", "hidden", "spoiler", "spoilers"}
FOR_PLAYERS = {"public", "player", "players", "for", "the", "shown", "visible", "to"}
ABOUT_THE_PROSE = {"short", "brief", "long", "full", "summary", "blurb", "text", "markdown"}


def _with_remark(field: str, remark: str) -> str:
    if field == "cost" and units.is_money(remark):
        return "fee"
    if field == "fee" and units.is_time(remark):
        return "cost"
    if field in ("description", "notes") and words_in(remark) & FOR_THE_GM:
        return "gm_notes"
    # There are too many ways to say "not for players" to list, so a remark that is not understood may be one.
    if field == "description" and not words_in(remark) <= FOR_PLAYERS | ABOUT_THE_PROSE:
        return "notes"
    if field == "notes" and remark.casefold() in ("public", "players", "for players"):
        return "description"
    return field


HEADINGS = Headings(
    {
        "title": "title, book title, text title",
        "name": "name, book, text, tome, book name",
        "skills": "skills, skill names, subjects, teaches",
        "topics": "ability, abilities, topics, fields, knowledge",
        "die": "die, dice, die size, study die",
        "points": "points, pts",
        "ceiling": "ceiling, cap, max, maximum, max score",
        "beginner": "beginner, for beginners",
        "cost": "cost, study cost, downtime, time",
        "fee": "fee, price",
        "hidden": "hidden",
        "holders": "holders, held by",
        "description": "description, desc, summary",
        "gm_notes": "gm notes, dm notes, keeper notes",
        "notes": "notes",
    },
    with_remark=_with_remark,
    one_of=("title", "name"),
    wanted="A book list needs the columns “Title”, “Skills”, and “Die” or “Points”.",
)


class TextFields(TypedDict, total=False):
    """A text's settings as read from a row, under the model's names. Only the cells that were filled in are here."""

    skills: list[str]
    die: int
    points: int
    ceiling: int
    beginner: bool
    cost: int
    fee: str
    hidden: bool
    holders: list[int]
    description: str
    gm_notes: str


@dataclass(frozen=True)
class ReadText:
    row: int
    title: str
    fields: TextFields


@dataclass(frozen=True)
class BookList:
    texts: list[ReadText]
    warnings: list[str]


def read_book_list(
    content: bytes,
    *,
    skills: Iterable[str] = (),
    characters: Iterable[tuple[int, str]] = (),
    time_unit: str = "days",
) -> BookList:
    """Read a book list from a file. `skills`, `characters` (id and name) and `time_unit` are the campaign's."""
    check_size(len(content))
    warnings: list[str] = []
    if workbooks.is_workbook(content):
        table = tables.from_workbook(content, HEADINGS, warnings)
    else:
        table = tables.from_text(unfenced(decode(content, warnings), warnings), HEADINGS, warnings)
    if not table.rows:
        raise Unreadable(f"There are no texts under the headings in row {table.heading_row.number}.")
    if len(table.rows) > MOST_TEXTS:
        raise Unreadable(f"The list has {len(table.rows):,} rows. A campaign holds {MOST_TEXTS:,} texts at most.")

    shelf = Shelf(table, skills, characters, time_unit)
    texts: dict[str, ReadText] = {}
    problems = Problems()
    for row in table.without_footer(shelf.title, warnings, needed=shelf.skill_columns[0]):
        with problems.gathered():
            text = shelf.read(row)
            earlier = texts.setdefault(title_key(text.title), text)
            if earlier.fields != text.fields:
                raise row[shelf.title].wrong(f"is also in row {earlier.row}. Give each text a title of its own.")
    problems.settle()
    return BookList(list(texts.values()), first_warnings(warnings + shelf.warnings()))


class Shelf:
    """Knows which column is which, and reads a text from each row."""

    def __init__(
        self, table: Spreadsheet, skills: Iterable[str], characters: Iterable[tuple[int, str]], time_unit: str
    ) -> None:
        self.table = table
        self.title = table.column("title") or table.column("name")
        self.skill_columns = self._numbered("skills") or self._numbered("topics")
        self.holder_columns = self._numbered("holders")
        single = ("die", "points", "ceiling", "beginner", "cost", "fee", "hidden", "description")
        self.columns = {field: table.column(field) for field in single}
        # Notes might be secret, so they go where only GMs look.
        self.columns["gm_notes"] = table.column("gm_notes") or table.column("notes")
        if not self.skill_columns or not (self.columns["die"] or self.columns["points"]):
            lacking = "“Die”" if self.skill_columns else "“Skills”"
            raise Unreadable(f"Row {table.heading_row.number} has no {lacking} column. {HEADINGS.wanted}")
        self.sure_skills = sure_skills(skills)
        self.time_unit = time_unit
        self.fee_warnings: list[str] = []
        self.characters: dict[str, list[int]] = {}
        for character, name in characters:
            self.characters.setdefault(title_key(name), []).append(character)

    def _numbered(self, field: str) -> list[Column]:
        """All the columns of a field that may be spread over "Skill 1", "Skill 2" and so on."""
        columns = self.table.columns
        return [column for column in columns if HEADINGS.field(re.sub(r"\d", "", column.heading)) == field]

    def read(self, row: SpreadsheetRow) -> ReadText:
        cells = {field: row[column] for field, column in self.columns.items()}
        title = row[self.title].name(LONGEST_TITLE)
        fields = {
            "skills": self._skills(row),
            **self._die_or_points(cells),
            "ceiling": cells["ceiling"].whole(*SCORES),
            "beginner": cells["beginner"].tick(),
            "cost": units.read_cost(cells["cost"], self.time_unit),
            "fee": units.read_fee(cells["fee"], self.fee_warnings),
            "hidden": cells["hidden"].tick(),
            "holders": self._holders(row),
            "description": cells["description"].prose(LONGEST_PROSE),
            "gm_notes": cells["gm_notes"].prose(LONGEST_PROSE),
        }
        filled = {field: value for field, value in fields.items() if value is not None}
        return ReadText(row.number, title, cast(TextFields, filled))

    def _skills(self, row: SpreadsheetRow) -> list[str]:
        names: dict[str, str] = {}
        for cell in (row[column] for column in self.skill_columns):
            for name in (bare_skill(each, self.sure_skills) for each in cell.names(self.sure_skills)):
                if len(name) > LONGEST_SKILL:
                    raise cell.wrong(f"has a skill name longer than {LONGEST_SKILL} characters.")
                names.setdefault(skill_key(name), name)
            if len(names) > MOST_SKILLS_IN_A_LIST:
                raise cell.wrong(f"is past the limit of {MOST_SKILLS_IN_A_LIST} skills for one text.")
        if not names:
            raise row[self.skill_columns[0]].wrong("must name at least one skill.")
        return list(names.values())

    def _die_or_points(self, cells: Mapping[str, Cell]) -> dict[str, int | None]:
        die = cells["die"].die()
        points = None if die and cells["points"].plain == "0" else cells["points"].whole(1, MOST_POINTS, unit="points")
        if die and points:
            raise cells["points"].wrong(f"stands beside a d{die}. A text has a die or points, so empty one of them.")
        if not die and not points:
            raise cells["die" if self.columns["die"] else "points"].wrong("leaves the text with no die and no points.")
        return {"die": die, "points": points}

    def _holders(self, row: SpreadsheetRow) -> list[int] | None:
        """The ids of a row's holders: [] for everyone, or None if the cells are empty."""
        holders = []
        for cell in (row[column] for column in self.holder_columns):
            for name in cell.names(self.characters):
                found = self.characters.get(title_key(name), [])
                if not found and skill_key(name) in ("anyone", "everyone", "everybody", "all"):
                    return []
                if len(found) != 1:
                    fault = "more than one character is" if found else "no character here is"
                    raise cell.wrong(f"cannot be used: {fault} called {quoted(name)}.")
                holders += found
        return sorted(set(holders)) or None

    def warnings(self) -> list[str]:
        used = [self.title, *self.skill_columns, *self.holder_columns, *self.columns.values()]
        unused = [column.heading for column in self.table.columns if column not in used] + self.table.unheaded()
        warnings = [f"Columns that are no part of a text were left out: {listed(unused)}."] if unused else []
        if (notes := self.columns["gm_notes"]) and notes.field == "notes":
            warnings.append(f"{quoted(notes.heading)} became GM's notes. Call it “Description” to show it to players.")
        return warnings + self.fee_warnings
