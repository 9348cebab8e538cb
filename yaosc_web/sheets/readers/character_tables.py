"""Characters from a table: a row for each character, a row for each skill, or a column for each character."""

import re
from collections.abc import Iterable
from dataclasses import replace

from campaigns.files import Problems, Unreadable, listed, quoted
from campaigns.rules.sheets import DOUBTFUL_MODIFIER, HIGHEST_ABILITY, skill_key, tidy_name
from campaigns.rules.sizes import LONGEST_NAME, LONGEST_SKILL, MOST_CHARACTERS, MOST_SKILLS_ON_A_SHEET
from yaosc_web.sheets.readers.cells import Cell, Column
from yaosc_web.sheets.readers.remarks import split_remark, words_in
from yaosc_web.sheets.readers.sheets import (
    INTELLIGENCE,
    MOST_TOTALS,
    RANKS,
    SCORES,
    ReadCharacter,
    ReadSkill,
    modifier_of,
    title_key,
)
from yaosc_web.sheets.readers.skill_names import bare_skill, sure_skills
from yaosc_web.sheets.readers.tables import Headings, Spreadsheet, SpreadsheetRow, heading_key

INTELLIGENCE_FIELDS = ("intelligence_modifier", "intelligence", "intelligence_score")
# In brackets, these make a column another figure than the one that it names: "Int (save)", "Insight (passive)".
ANOTHER_FIGURE = {"save", "saves", "saving", "dc", "passive", "prof", "proficient", "proficiency"}


def _with_remark(field: str, remark: str) -> str | None:
    words = words_in(remark)
    if words & ANOTHER_FIGURE or (field in ("character", "name") and words & {"player", "owner"}):
        return None
    if field in ("score", "bonus") and words & {"rank", "ranks"}:
        return "ranks"
    if field == "intelligence" and "score" in words:
        return "intelligence_score"
    if field == "intelligence" and words & {"mod", "modifier", "bonus"}:
        return "intelligence_modifier"
    return field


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
    with_remark=_with_remark,
    one_of=("character", "name", "skill"),
    wanted="A table needs a “Name” column and one for each skill, or the columns “Character”, “Skill” and “Score”.",
)
# A d20 game's modifiers stop at 10 and its scores at 30. From 8 to 10, a number could well be either.
LOW_ABILITY, HIGHEST_MODIFIER = 6, 10
ABILITIES = "strength, str, dexterity, dex, constitution, con, wisdom, wis, charisma, cha"
OTHER_FIGURES = (
    "id, no, nr, number, row, index, level, lvl, xp, exp, experience, hp, max hp, hit points, ac, armor class, "
    "armour class, speed, initiative, age, height, weight, gold, gp, money, proficiency, proficiency bonus, prof, "
    "prof bonus, passive perception, sanity, san, mp, luck, downtime, momentum, player, player name, owner, class, "
    "race, ancestry, occupation, state, status, notes, comments, remarks, date, session, ability, siz, size, app, pow, "
    "edu, cr, challenge, challenge rating, init, pb, bab, cmb, cmd, thac0, fort, fortitude, ref, reflex, will, build, "
    f"move, mov, hit dice, hd, inspiration, hero points, pp, sp, cp, ep, silver, copper, platinum, {ABILITIES}"
)
NOT_SKILLS = {heading_key(name + tail) for name in OTHER_FIGURES.split(",") for tail in ("", " mod", " modifier")}
# "Rope weight" is no skill, and nor then is "Rope length".
MEASURE_OF = re.compile(r"(.+?)[ _.:(-]+(weight|wt|cost|price|qty|quantity|count|charges|damage|save|dc|hp|slots)\)?")
RANKS_OF = re.compile(r"(.+?)[ _:([-]+ranks?[)\]]?", re.IGNORECASE)


class Roster:
    """Collects the characters as the rows are read. A figure may be repeated, but not contradicted."""

    def __init__(self, campaign_skills: Iterable[str], warnings: list[str]) -> None:
        self.own_skills = {skill_key(name) for name in campaign_skills}
        self.sure_skills = sure_skills(self.own_skills)
        self.warnings = warnings
        self.characters: dict[str, ReadCharacter] = {}
        self.left_out: list[str] = []
        self.other_abilities: list[Cell] = []
        self._intelligence: list[tuple[ReadCharacter, Cell, str | None]] = []
        self._figures: dict[tuple[str, str, str], tuple[object, int]] = {}

    def character(self, cell: Cell) -> ReadCharacter:
        name = cell.name(LONGEST_NAME)
        character = self.characters.setdefault(title_key(name), ReadCharacter(name))
        if len(self.characters) > MOST_CHARACTERS:
            raise cell.wrong(f"is past the limit of {MOST_CHARACTERS} characters.")
        return character

    def is_other_figure(self, name: str) -> bool:
        before, remark = split_remark(name)
        key = heading_key(name)
        other = key in NOT_SKILLS or not key or _measured(name) or key.startswith("passive")
        by_remark = heading_key(before) in NOT_SKILLS or words_in(remark) & ANOTHER_FIGURE
        return bool(other or by_remark) and skill_key(name) not in self.own_skills

    def leave_out(self, name: str, cells: Iterable[Cell]) -> None:
        self.left_out.append(name)
        if skill_key(name) in ABILITIES.split(", "):
            self.other_abilities += cells

    def add_skill(self, character: ReadCharacter, name: str, score: Cell, ranks: Cell) -> None:
        name, total, training = bare_skill(name, self.sure_skills), score.whole(*SCORES), ranks.whole(*RANKS)
        if total is None:
            if training:
                raise score.wrong("must hold a score, since the skill has ranks.")
        elif self._is_new((character.name, "skill", skill_key(name)), (total, training), score):
            if len(character.skills) == MOST_SKILLS_ON_A_SHEET:
                raise score.wrong(f"is past the limit of {MOST_SKILLS_ON_A_SHEET} skills for one character.")
            character.skills.append(ReadSkill(name, total, training))

    def add_npc(self, character: ReadCharacter, cell: Cell) -> None:
        if cell and self._is_new((character.name, "npc", ""), cell.tick(), cell):
            character.npc = cell.tick()

    def add_intelligence(self, character: ReadCharacter, cell: Cell, field: str | None = None) -> None:
        if both := re.fullmatch(r"[0-9]+ ?\(([+-]?[0-9]+)\)", cell.plain):
            cell, field = replace(cell, text=both[1]), "intelligence_modifier"
        if cell.whole(*INTELLIGENCE) is not None:
            self._intelligence.append((character, cell, field or cell.column.field))

    def settle_intelligence(self) -> None:
        """Decide whether a plain "Intelligence" column holds scores or modifiers, from all the
        abilities, and apply it.
        """
        plain = [cell for _, cell, field in self._intelligence if field == "intelligence"]
        signed = any(cell.plain[0] in "+-0" for cell in plain)
        others = [int(cell.plain) for cell in self.other_abilities if cell.plain.isdecimal()]
        highest = max([0, *(cell.whole(*INTELLIGENCE) or 0 for cell in plain)])
        scores = not signed and max([highest, *others]) > HIGHEST_MODIFIER and highest >= LOW_ABILITY
        for character, cell, field in self._intelligence:
            number = cell.whole(*INTELLIGENCE) or 0
            if field == "intelligence" and scores and highest > HIGHEST_ABILITY:
                self.warnings.append("Intelligence holds percentages, which give no modifier, and was left out.")
                continue
            if field == "intelligence_score" or (field == "intelligence" and scores):
                number = modifier_of(cell.whole(1, 50) or 0)
                self.warnings.append("Intelligence scores were turned into modifiers as d20 games do: 14 is +2.")
            elif field == "intelligence" and number >= DOUBTFUL_MODIFIER and not cell.plain.startswith("+"):
                character.intelligence_unknown = f"whether {number} is an ability score or a modifier"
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
    roster.settle_intelligence()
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
    rows = table.without_footer(who, roster.warnings)
    ranks = {
        skill_key(bare_skill(match[1], roster.sure_skills)): column
        for column in table.columns
        if (match := RANKS_OF.fullmatch(column.heading[:200]))
    }
    things = tuple(f"{thing} " for column in table.columns if (thing := _measured(column.heading)))
    skills = []
    for column in table.columns:
        if column in (who, intelligence, npc):
            continue
        key = skill_key(bare_skill(column.heading, roster.sure_skills))
        if (column.field and key not in roster.own_skills) or roster.is_other_figure(column.heading):
            roster.leave_out(column.heading, (row[column] for row in rows))
        elif column in ranks.values():
            continue
        elif title_key(key) in roster.sure_skills or (not f"{key} ".startswith(things) and _holds_scores(column, rows)):
            skills.append((table.heading_row[column].name(LONGEST_SKILL), column, ranks.get(key)))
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


def _measured(heading: str) -> str:
    match = MEASURE_OF.fullmatch(skill_key(heading[:200]))
    return match[1] if match else ""


def _holds_scores(column: Column, rows: list[SpreadsheetRow]) -> bool:
    """Whether a column holds scores: at least half of it is numbers, and none is a fraction or too large.

    A word among the numbers is then a mistake to report.
    """
    cells = [row[column] for row in rows if row[column]]
    numbers = [cell for cell in cells if cell.is_number()]
    return 0 < len(cells) <= 2 * len(numbers) and not any(cell.is_quantity(*SCORES) for cell in numbers)


def _refuse_without_skills(table: Spreadsheet, first: SpreadsheetRow, who: Column) -> None:
    examples = [first[column] for column in table.columns if column != who and not column.field and first[column]]
    words = [cell for cell in examples if not cell.is_number() or cell.is_quantity(*SCORES)]
    if words:
        raise words[0].wrong(f"is not a score, and no other column holds a skill's scores. {HEADINGS.wanted}")
    raise Unreadable(f"No heading in row {table.heading_row.number} names a skill. {HEADINGS.wanted}")


def _row_for_each_skill(table: Spreadsheet, roster: Roster, who: Column, skill: Column, score: Column) -> None:
    intelligence, npc, ranks = _intelligence_column(table), table.column("npc"), table.column("ranks")
    used = (who, skill, score, ranks, intelligence, npc)
    for column in table.columns:
        if column not in used:
            roster.leave_out(column.heading, (row[column] for row in table.rows))
    if score == ranks:
        roster.warnings.append("The table has ranks and no “Score” column, so each score is the same as its ranks.")
    problems = Problems()
    owner = None
    for row in table.without_footer(who, roster.warnings):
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
            elif split_remark(row[skill].text)[1] and roster.is_other_figure(row[skill].text):
                roster.left_out.append(row[skill].text)
            elif row[skill].text or row[score]:
                name = row[skill].name(LONGEST_SKILL)
                roster.add_skill(character, name, row[score], row[ranks])
                if not row[score]:
                    roster.warnings.append(f"Row {row.number} has no score for {quoted(name)}, and was left out.")
    problems.settle()


def _column_for_each_character(table: Spreadsheet, roster: Roster, skill: Column) -> None:
    rows = table.without_footer(skill, roster.warnings)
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
            roster.leave_out(name, (row[column] for _, column in party))
            continue
        with problems.gathered():
            for character, column in party:
                if field in INTELLIGENCE_FIELDS:
                    roster.add_intelligence(character, row[column], field)
                elif field == "npc":
                    roster.add_npc(character, row[column])
                elif row[column]:
                    roster.add_skill(character, row[skill].name(LONGEST_SKILL), row[column], row[None])
    problems.settle()


def _intelligence_column(table: Spreadsheet) -> Column | None:
    return next((column for field in INTELLIGENCE_FIELDS if (column := table.column(field))), None)
