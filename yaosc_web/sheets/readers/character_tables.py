"""Characters from a table: a row for each character, a row for each skill, or a column for each character."""

import re
from collections.abc import Iterable
from dataclasses import replace

from campaigns.files import Problems, Unreadable, listed, quoted
from campaigns.rules.sheets import skill_key, tidy_name
from yaosc_web.sheets.readers.cells import Cell, Column
from yaosc_web.sheets.readers.sheets import (
    INTELLIGENCE,
    LONGEST_NAME,
    LONGEST_SKILL_NAME,
    MOST_CHARACTERS,
    MOST_SKILLS,
    MOST_TOTALS,
    RANKS,
    SCORES,
    ReadCharacter,
    ReadSkill,
    modifier_of,
    name_key,
)
from yaosc_web.sheets.readers.skill_names import known_skills
from yaosc_web.sheets.readers.tables import Headings, Row, Spreadsheet, heading_key

HEADINGS = Headings(
    {
        "character": "character, character name, char, pc, pc name, investigator, hero",
        "name": "name",
        "skill": "skill, skill name",
        "score": "score, total, value, skill score, rating, percent",
        "bonus": "bonus, bonuses, modifier, mod",
        "ranks": "ranks, training",
        "npc": "npc",
        "intelligence": "intelligence, int",
        "intelligence_modifier": "intelligence modifier, intelligence mod, int modifier, int mod, intelligence bonus, "
        "int bonus",
        "intelligence_score": "intelligence score, int score",
    },
    one_of=("character", "name", "skill"),
    wanted="A table needs a “Name” column and one for each skill, or the columns “Character”, “Skill” and “Score”.",
)
INTELLIGENCE_FIELDS = ("intelligence_modifier", "intelligence", "intelligence_score")
# Modifiers this high are rarer than ability scores this low.
DOUBTFUL_MODIFIER = 8

OTHER_FIGURES = (
    "id, no, nr, number, row, index, level, lvl, xp, exp, experience, hp, max hp, hit points, ac, armor class, "
    "armour class, speed, initiative, age, height, weight, gold, gp, money, proficiency, proficiency bonus, prof, "
    "prof bonus, passive perception, sanity, san, mp, luck, downtime, momentum, player, player name, owner, class, "
    "race, ancestry, occupation, state, status, notes, comments, remarks, date, session, ability, strength, str, "
    "dexterity, dex, constitution, con, wisdom, wis, charisma, cha, siz, size, app, pow, edu"
)
NOT_SKILLS = {heading_key(name + tail) for name in OTHER_FIGURES.split(",") for tail in ("", " mod", " modifier")}
SUMS = {"total", "totals", "sum", "average"}
RANKS_OF = re.compile(r"(.+?)[ _:(-]+ranks?\)?", re.IGNORECASE)


class Roster:
    """The characters met so far. A figure may be repeated, but not contradicted."""

    def __init__(self, campaign_skills: Iterable[str], warnings: list[str]) -> None:
        self.own_skills = {skill_key(name) for name in campaign_skills}
        self.known_skills = known_skills(self.own_skills)
        self.warnings = warnings
        self.characters: dict[str, ReadCharacter] = {}
        self.left_out: list[str] = []
        self._figures: dict[tuple[str, str, str], tuple[object, int]] = {}

    def character(self, cell: Cell) -> ReadCharacter:
        name = cell.name(LONGEST_NAME)
        character = self.characters.setdefault(name_key(name), ReadCharacter(name))
        if len(self.characters) > MOST_CHARACTERS:
            raise cell.wrong(f"is past the limit of {MOST_CHARACTERS} characters.")
        return character

    def is_other_figure(self, name: str) -> bool:
        key = heading_key(name)
        return (key in NOT_SKILLS or not key) and skill_key(name) not in self.own_skills

    def add_skill(self, character: ReadCharacter, name: str, score: Cell, ranks: Cell) -> None:
        total, training = score.whole(*SCORES), ranks.whole(*RANKS)
        if total is None:
            if training:
                raise score.wrong("must hold a score, since the skill has ranks.")
        elif self._is_new((character.name, "skill", skill_key(name)), (total, training), score):
            if len(character.skills) == MOST_SKILLS:
                raise score.wrong(f"is past the limit of {MOST_SKILLS} skills for one character.")
            character.skills.append(ReadSkill(name, total, training))

    def add_npc(self, character: ReadCharacter, cell: Cell) -> None:
        if cell and self._is_new((character.name, "npc", ""), cell.tick(), cell):
            character.npc = cell.tick()

    def add_intelligence(self, character: ReadCharacter, cell: Cell, field: str | None = None) -> None:
        field = field or cell.column.field
        if both := re.fullmatch(r"[0-9]+ ?\(([+-]?[0-9]+)\)", cell.plain):
            cell, field = replace(cell, text=both[1]), "intelligence_modifier"
        number = cell.whole(1, 50) if field == "intelligence_score" else cell.whole(*INTELLIGENCE)
        if number is None:
            return
        if field == "intelligence_score":
            number = modifier_of(number)
            self.warnings.append("Intelligence scores were turned into modifiers as d20 games do: 12 is +1, 14 is +2.")
        elif field == "intelligence" and number >= DOUBTFUL_MODIFIER and not cell.plain.startswith("+"):
            doubt = "could be an ability score or a modifier, so it was left out. "
            self.warnings += cell.wrong(doubt + "Head it “Intelligence score” or “Intelligence modifier”.").problems
            return
        if self._is_new((character.name, "intelligence", ""), number, cell):
            character.intelligence = number

    def _is_new(self, key: tuple[str, str, str], figure: object, cell: Cell) -> bool:
        if key not in self._figures:
            self._figures[key] = figure, cell.row
            return True
        earlier, row = self._figures[key]
        if earlier != figure:
            raise cell.wrong(f"differs from what row {row} already gives {quoted(key[0])}. Keep one of the two.")
        return False


def read(table: Spreadsheet, campaign_skills: Iterable[str], warnings: list[str]) -> list[ReadCharacter]:
    roster = Roster(campaign_skills, warnings)
    # Beside "Character", a "Name" is the player's.
    who = table.column("character") or table.column("name")
    skill = table.column("skill")
    score = skill and (table.column("score") or table.column("bonus") or table.column("ranks"))
    if who and skill and score:
        _row_for_each_skill(table, roster, who, skill, score)
    elif who:
        _row_for_each_character(table, roster, who)
    elif any(heading_key(column.heading) == "title" for column in table.columns):
        raise Unreadable("This looks like a book list, with titles and no characters. Import it in the library.")
    elif skill and not score:
        _column_for_each_character(table, roster, skill)
    else:
        raise Unreadable(f"Row {table.heading_row.number} has no “Character” column to say whose skills these are.")
    characters = list(roster.characters.values())
    if not characters:
        raise Unreadable(f"There are no characters under the headings in row {table.heading_row.number}.")
    if sum(len(character.skills) for character in characters) > MOST_TOTALS:
        raise Unreadable(f"The table has more than the limit of {MOST_TOTALS:,} scores. Import it in parts.")
    if roster.left_out:
        warnings.append(f"Not read as skills, and left out: {listed(roster.left_out)}.")
    if letters := table.unheaded():
        warnings.append(f"Columns with no heading were left out: {listed(letters)}.")
    return characters


def _row_for_each_character(table: Spreadsheet, roster: Roster, who: Column) -> None:
    intelligence, npc = _intelligence_column(table), table.column("npc")
    rows = _without_footer(table, who, roster)
    ranks = {
        skill_key(match[1]): column for column in table.columns if (match := RANKS_OF.fullmatch(column.heading[:200]))
    }
    skills = []
    for column in table.columns:
        if column in (who, intelligence, npc):
            continue
        key = skill_key(column.heading)
        if (column.field and key not in roster.own_skills) or roster.is_other_figure(column.heading):
            roster.left_out.append(column.heading)
        elif column in ranks.values():
            continue
        elif name_key(key) in roster.known_skills or any(row[column].is_number() for row in rows):
            skills.append((table.heading_row[column].name(LONGEST_SKILL_NAME), column, ranks.get(key)))
        else:
            roster.left_out.append(column.heading)
    paired = [its_ranks for _, _, its_ranks in skills]
    roster.left_out += [column.heading for column in ranks.values() if column not in paired]
    if rows and not skills and not intelligence:
        _refuse_without_skills(table, rows[0], who)

    problems = Problems()
    for row in rows:
        with problems.gathered():
            character = roster.character(row[who])
            roster.add_intelligence(character, row[intelligence])
            roster.add_npc(character, row[npc])
            for name, column, its_ranks in skills:
                roster.add_skill(character, name, row[column], row[its_ranks])
    problems.settle()


def _refuse_without_skills(table: Spreadsheet, first: Row, who: Column) -> None:
    examples = [first[column] for column in table.columns if column != who and not column.field and first[column]]
    words = [cell for cell in examples if not cell.is_number()]
    if words:
        raise words[0].wrong(f"is not a number, and no other column holds a skill's scores. {HEADINGS.wanted}")
    raise Unreadable(f"No heading in row {table.heading_row.number} names a skill. {HEADINGS.wanted}")


def _row_for_each_skill(table: Spreadsheet, roster: Roster, who: Column, skill: Column, score: Column) -> None:
    intelligence, npc, ranks = _intelligence_column(table), table.column("npc"), table.column("ranks")
    used = (who, skill, score, ranks, intelligence, npc)
    roster.left_out += [column.heading for column in table.columns if column not in used]
    if score == ranks:
        roster.warnings.append("The table has ranks and no “Score” column, so each score is the same as its ranks.")
    problems = Problems()
    owner = None
    for row in _without_footer(table, who, roster):
        with problems.gathered():
            # A name is often written once, or merged, above the rest of that character's skills.
            if row[who].text or owner is None:
                owner = row[who]
            else:
                roster.warnings.append("Rows with no character were given to the character above them.")
            character = roster.character(owner)
            roster.add_intelligence(character, row[intelligence])
            roster.add_npc(character, row[npc])
            if (field := HEADINGS.field(row[skill].text)) in INTELLIGENCE_FIELDS:
                roster.add_intelligence(character, row[score], field)
            elif row[skill].text or row[score]:
                name = row[skill].name(LONGEST_SKILL_NAME)
                roster.add_skill(character, name, row[score], row[ranks])
                if not row[score]:
                    roster.warnings.append(f"Row {row.number} has no score for {quoted(name)}, and was left out.")
    problems.settle()


def _column_for_each_character(table: Spreadsheet, roster: Roster, skill: Column) -> None:
    rows = _without_footer(table, skill, roster)
    party = []
    for column in table.columns:
        if column == skill:
            continue
        if (
            not column.field
            and not roster.is_other_figure(column.heading)
            and any(row[column].is_number() for row in rows)
        ):
            party.append((roster.character(table.heading_row[column]), column))
        else:
            roster.left_out.append(column.heading)
    problems = Problems()
    for row in rows:
        name = tidy_name(row[skill].text)
        field = HEADINGS.field(name)
        if name and roster.is_other_figure(name):
            roster.left_out.append(name)
            continue
        with problems.gathered():
            for character, column in party:
                if field in INTELLIGENCE_FIELDS:
                    roster.add_intelligence(character, row[column], field)
                elif field == "npc":
                    roster.add_npc(character, row[column])
                elif row[column]:
                    roster.add_skill(character, row[skill].name(LONGEST_SKILL_NAME), row[column], row[None])
    problems.settle()


def _intelligence_column(table: Spreadsheet) -> Column | None:
    return next((column for field in INTELLIGENCE_FIELDS if (column := table.column(field))), None)


def _without_footer(table: Spreadsheet, names: Column, roster: Roster) -> list[Row]:
    """Under a table, people put sums, and remarks that stand apart or open with a sign such as "*"."""
    rows = list(table.rows)
    while len(rows) > 1:
        last = rows[-1]
        filled = [cell for cell in last.cells if cell]
        apart = last.number > rows[-2].number + 1 or (filled and not filled[0][0].isalnum())
        if last[names].plain.rstrip(":") not in SUMS and (len(filled) > 1 or not apart):
            break
        roster.warnings.append(f"Row {last.number}, {quoted(' '.join(filled))}, was left out as a sum or remark.")
        rows.pop()
    return rows
