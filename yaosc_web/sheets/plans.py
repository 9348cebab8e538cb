"""What importing characters would do. The preview shows this plan, and the action carries out the same one."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.entries.sheets import never_played
from campaigns.files import quoted
from campaigns.models import Character, Score
from campaigns.queries.characters import known_characters, may_change_numbers
from campaigns.queries.skills import names_in_files, skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key
from campaigns.rules.words import and_list
from yaosc_web.sheets.learned import Number
from yaosc_web.sheets.memory import Memory, names_last_imported, present_names, renaming_warnings
from yaosc_web.sheets.readers.characters import Party, read_characters
from yaosc_web.sheets.readers.sheets import RANKS, SCORES, ReadCharacter, ReadSkill, best_of_each, title_key

INTELLIGENCE = "Intelligence modifier"
ImportOutcome = Literal["created", "updated", "unchanged"]


@dataclass
class SkillPlan:
    """What importing one skill, or Intelligence, would do.

    `unknown` says why its total has to be typed in. Until it is, the line stays as it is.
    """

    name: str
    score: Number
    ranks: Number | None = None
    unknown: str = ""
    is_skill: bool = True
    present_ranks: int = 0
    typed: int | None = None

    @property
    def figure(self) -> str:
        return "score" if self.is_skill else "intelligence"

    @property
    def numbers(self) -> dict[str, Number]:
        """The numbers to import, by figure."""
        if self.unknown and self.typed is None:
            return {}
        score = self.score
        if self.unknown and self.typed is not None:
            score = replace(score, in_file=self.typed - score.from_here)
        return {self.figure: score} | ({"ranks": self.ranks} if self.ranks else {})

    @property
    def changed_in_file(self) -> bool:
        return any(number.changed_in_file for number in self.numbers.values())

    @property
    def in_question(self) -> dict[str, Number]:
        numbers = {} if self.unknown else self.numbers
        return {figure: number for figure, number in numbers.items() if number.in_question}

    @property
    def question(self) -> tuple[str, str, Number]:
        """The first number in question: what to call it, and its figure."""
        figure, number = next(iter(self.in_question.items()))
        return self.name + " ranks" * (figure == "ranks"), figure, number

    def changes(self, answer: str) -> dict[str, int]:
        """The figures to write. A skill that was taken off the sheet stays off until the file changes it."""
        numbers, answer = self.numbers, "add" if self.unknown else answer
        values = {name: each.settled(answer, RANKS if name == "ranks" else SCORES) for name, each in numbers.items()}
        arrives = not self.score.on_sheet and (self.changed_in_file or not self.score.imported_before)
        if arrives:
            values = {figure: number.in_file for figure, number in numbers.items()}
        if self.typed is not None:
            values[self.figure] = self.typed
        return {figure: value for figure, value in values.items() if arrives or value != numbers[figure].present}

    def result(self, answer: str) -> tuple[int, int]:
        """The total and the ranks, as they would then be."""
        changes = self.changes(answer)
        return changes.get(self.figure, self.score.present), changes.get("ranks", self.present_ranks)


@dataclass
class SheetPlan:
    """What importing one character would do.

    `id` is None for a new one, or while several `namesakes` could be meant.
    """

    id: int | None
    name: str
    name_in_file: str
    npc: bool
    present_npc: bool
    lines: list[SkillPlan]
    answer: str = ""
    namesakes: bool = False

    @property
    def in_question(self) -> list[SkillPlan]:
        return [line for line in self.lines if line.in_question]

    @property
    def unknown(self) -> list[str]:
        return [line.name for line in self.lines if line.unknown]

    @property
    def changes_numbers(self) -> bool:
        return any(line.changed_in_file or line.changes(self.answer) for line in self.lines)

    @property
    def outcome(self) -> ImportOutcome:
        if self.id is None:
            return "created"
        return "updated" if self.changes_numbers or self.npc != self.present_npc else "unchanged"


@dataclass
class PartyPlan:
    source: str
    sheets: list[SheetPlan]
    warnings: list[str]

    def leave_out(self, names: Collection[str]) -> None:
        """Drop skills or characters from the plan, by their names in the file."""
        keys = set(map(title_key, names))
        self.sheets = [sheet for sheet in self.sheets if title_key(sheet.name_in_file) not in keys]
        for sheet in self.sheets:
            sheet.lines = [line for line in sheet.lines if title_key(line.name) not in keys]

    def require_rights(self, viewer: Viewer) -> None:
        for sheet in (sheet for sheet in self.sheets if sheet.id and sheet.changes_numbers):
            if not may_change_numbers(viewer, viewer.rows.one(Character, sheet.id)):
                raise PermissionDenied(f"In this campaign the GM keeps {sheet.name}'s numbers. Give them the file.")

    def require_no_guess(self) -> None:
        if not self.sheets:
            raise ValidationError({"skip": "Every character in the file is left out."})
        for sheet in self.sheets:
            if sheet.namesakes:
                message = f"More than one character here is called {quoted(sheet.name)}. Say which one to update."
                raise ValidationError({"character": message})
        updated = [sheet.id for sheet in self.sheets if sheet.id]
        if len(set(updated)) < len(updated):
            raise ValidationError({"character": "Two characters in the file would update the same one here."})
        if self.questions:
            raise ValidationError({"learned": self.questions})

    @property
    def questions(self) -> list[str]:
        return [_question(sheet) for sheet in self.sheets if sheet.in_question and not sheet.answer]


def _question(sheet: SheetPlan) -> str:
    questions = (line.question for line in sheet.in_question)
    points = [f"{name} ({each.from_here:+} here, and now {each.in_file} in the file)" for name, _, each in questions]
    return f"Say whether {sheet.name}'s file includes the points from here in {and_list(points)}."


def party_in(viewer: Viewer, content: bytes) -> Party:
    # Only the skills that the viewer knows of: the way that a column is read could give a secret one away.
    return read_characters(content, skills=names_in_files(viewer))


def updatable(viewer: Viewer) -> list[Character]:
    return [each for each in viewer.rows.all(Character) if viewer.may_act_for(each) and viewer.sees_sheet(each)]


def _by_name(viewer: Viewer, party: Party) -> dict[str, list[Character]]:
    """The characters that each name in the file may mean. One who was renamed here also matches their imported name."""
    by_name: dict[str, list[Character]] = defaultdict(list)
    in_file, imported_as = {title_key(each.name) for each in party.characters}, names_last_imported(viewer)
    for character in known_characters(viewer):
        key = title_key(character.name)
        if key not in in_file and character.pk in imported_as and viewer.may_act_for(character):
            key = title_key(imported_as[character.pk])
        if key in in_file and not _is_done_with(viewer, character):
            by_name[key].append(character)
    return by_name


def _is_done_with(viewer: Viewer, character: Character) -> bool:
    """Whether a file with this character's name should make a new one: they were never approved, or are
    retired and locked.
    """
    return never_played(character) or (character.state == "retired" and not may_change_numbers(viewer, character))


def plan_party(viewer: Viewer, party: Party, targets: Mapping[int, int | None]) -> PartyPlan:
    """Plan an import. `targets` says whom to update, by position in the file, with None for a new character.

    Any character that it leaves out is matched by name.
    """
    warnings: list[str] = []
    by_name = _by_name(viewer, party)
    allowed = {character.pk: character for character in updatable(viewer)}
    matches: list[list[Character]] = []
    for place, read in enumerate(party.characters):
        if read.npc and not viewer.is_gm:
            raise PermissionDenied(f"The file marks {read.name} as an NPC, which only a GM can import.")
        if place not in targets:
            # An exported NPC is never taken for a player's character of the same name. A table may convert one.
            namesakes = [each for each in by_name[title_key(read.name)] if each.npc or party.is_table or not read.npc]
            matches.append(_match(viewer, read.name, namesakes, warnings))
        elif (target := targets[place]) and target not in allowed:
            raise ValidationError({"character": "That is not a character whose numbers you may import."})
        else:
            matches.append([allowed[target]] if target else [])
    found = [each[0] for each in matches if len(each) == 1]
    memory = Memory(viewer, found)
    in_file = {skill_key(skill.name) for read in party.characters for skill in read.skills}
    sheets = []
    for read, candidates in zip(party.characters, matches, strict=True):
        character = candidates[0] if len(candidates) == 1 else Character(name=read.name)
        skills = _under_present_names(viewer, read, character, in_file, warnings)
        sheets.append(_plan_sheet(viewer, replace(read, skills=skills), character, memory))
        sheets[-1].namesakes = len(candidates) > 1
    warnings += [f"{each.name} is retired, and stays so." for each in found if each.state == "retired"]
    for sheet in sheets:
        if sheet.id and sheet.npc != sheet.present_npc:
            kind = "an NPC" if sheet.npc else "a player character, whose numbers every player sees"
            warnings.append(f"The file makes {sheet.name} {kind}.")
    return PartyPlan(party.source, sheets, [*dict.fromkeys(warnings), *party.warnings])


def _match(viewer: Viewer, name: str, namesakes: Sequence[Character], warnings: list[str]) -> list[Character]:
    own = [character for character in namesakes if viewer.may_act_for(character)]
    own = [character for character in own if character.state != "retired"] or own
    if namesakes and not own:
        warnings.append(f"Someone else has a character called {quoted(name)}, so yours is a second one of that name.")
    if len(own) == 1 and not viewer.sees_sheet(own[0]):
        raise PermissionDenied(f"{own[0].name} is an NPC, and only a GM can change an NPC's numbers.")
    return own


def _under_present_names(
    viewer: Viewer, read: ReadCharacter, character: Character, in_file: Collection[str], warnings: list[str]
) -> list[ReadSkill]:
    """A character's skills from the file, under their present names.

    A file that has both a skill's old name and its new one has two skills, unless they have been merged here.
    """
    written = [skill.name for skill in read.skills]
    names = present_names(viewer, written, (row.skill_id for row in viewer.rows.under(character, Score)), in_file)
    warnings += renaming_warnings(written, names)
    return best_of_each([replace(skill, name=name) for skill, name in zip(read.skills, names, strict=True)], warnings)


def _plan_sheet(viewer: Viewer, read: ReadCharacter, character: Character, memory: Memory) -> SheetPlan:
    rows = {skill_key(skill_name(viewer, row.skill_id)): row for row in viewer.rows.under(character, Score)}
    lines = [_plan_line(viewer, skill, rows.get(skill_key(skill.name), Score()), memory) for skill in read.skills]
    if read.intelligence is not None:
        number = memory.number(character, "intelligence", read.intelligence)
        lines.insert(0, SkillPlan(INTELLIGENCE, number, unknown=read.intelligence_unknown, is_skill=False))
    npc = character.npc if read.npc is None else read.npc
    sheet = SheetPlan(character.pk, character.name, read.name, npc, character.npc, lines)
    # The last answer was not about a skill that is new to the file, whose whole score may have been written in here.
    if all(line.score.imported_before for line in sheet.in_question):
        sheet.answer = memory.answers.get(character.pk, "")
    return sheet


def _plan_line(viewer: Viewer, skill: ReadSkill, row: Score, memory: Memory) -> SkillPlan:
    name = skill_name(viewer, row.skill_id) if row.on_sheet else skill.name
    ranks = None if skill.ranks is None else memory.number(row, "ranks", skill.ranks)
    return SkillPlan(name, memory.number(row, "score", skill.score), ranks, skill.unknown, present_ranks=row.ranks)
