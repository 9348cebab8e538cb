"""What an import would do. The preview shows this plan, and the action carries out the same one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Count

from campaigns.files import Problems, Unreadable, quoted
from campaigns.models import Character, Score, Skill, Text
from campaigns.models.fields import values_of
from campaigns.queries.characters import may_change_numbers, names_of
from campaigns.queries.log import not_voided
from campaigns.queries.skills import skill_name, suggested_skills
from campaigns.queries.texts import COLUMNS, text_view
from campaigns.queries.viewer import View, Viewer
from campaigns.rules.learned import reconcile
from campaigns.rules.sheets import skill_key
from yaosc_web.sheets.readers.book_lists import BookList, ReadText, read_book_list
from yaosc_web.sheets.readers.characters import Party, read_characters
from yaosc_web.sheets.readers.sheets import ReadCharacter, ReadSkill, name_key


@dataclass
class Line:
    """One skill. `present` is None if it is not on the sheet yet."""

    name: str
    in_file: int
    present: int | None
    present_ranks: int
    learned: int
    score: int
    ranks: int

    @property
    def changed(self) -> bool:
        return (self.score, self.ranks) != (self.present, self.present_ranks)


@dataclass
class SheetPlan:
    """`id` is None for a new character. `intelligence` and `npc` are what they will be."""

    id: int | None
    name: str
    npc: bool
    present_npc: bool
    intelligence: int
    present_intelligence: int
    lines: list[Line]

    @property
    def changes_numbers(self) -> bool:
        return self.intelligence != self.present_intelligence or any(line.changed for line in self.lines)

    @property
    def outcome(self) -> str:
        if self.id is None:
            return "created"
        return "updated" if self.changes_numbers or self.npc != self.present_npc else "unchanged"


@dataclass
class PartyPlan:
    source: str
    sheets: list[SheetPlan] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class TextPlan:
    """`values` holds only what would change."""

    id: int | None
    row: int
    title: str
    values: dict[str, Any]

    @property
    def outcome(self) -> str:
        return "created" if self.id is None else "updated" if self.values else "unchanged"


@dataclass(frozen=True)
class LibraryPlan:
    texts: list[TextPlan]
    warnings: list[str]


def party_in(viewer: Viewer, content: bytes) -> Party:
    # A skill that only a hidden text or an NPC has is a secret, which the way a column is read could give away.
    if viewer.is_gm:
        return read_characters(content, skills=[skill.name for skill in viewer.rows.all(Skill)])
    return read_characters(content, skills=suggested_skills(viewer))


def book_list_in(viewer: Viewer, content: bytes) -> BookList:
    viewer.require_gm()
    return read_book_list(
        content,
        skills=[skill.name for skill in viewer.rows.all(Skill)],
        characters=[(character.pk, character.name) for character in viewer.rows.all(Character)],
        time_unit=viewer.campaign.time_unit,
    )


def learned_points(viewer: Viewer) -> dict[tuple[int, str], int]:
    """The standing points from study and lessons, by character and skill, for the sheets in the viewer's hands."""
    characters = [
        each.pk for each in viewer.rows.all(Character) if viewer.may_act_for(each) and viewer.sees_sheet(each)
    ]
    gains = not_voided(viewer).filter(character_id__in=characters, kind__in=("study", "lesson"), gain=1)
    return {
        (who, skill_name(viewer, skill)): points
        for who, skill, points in gains.values_list("character", "skill").annotate(Count("pk"))
    }


def plan_party(viewer: Viewer, party: Party, *, learned: str = "keep") -> PartyPlan:
    plan = PartyPlan(party.source)
    points = learned_points(viewer)
    namesakes: dict[str, list[Character]] = defaultdict(list)
    for character in viewer.rows.all(Character):
        namesakes[name_key(character.name)].append(character)
    for read in party.characters:
        found = _match(viewer, read.name, namesakes[name_key(read.name)], plan.warnings)
        if found and not viewer.sees_sheet(found):
            raise PermissionDenied(f"{found.name} is an NPC, and only a GM can change an NPC's numbers.")
        sheet = _plan_sheet(viewer, read, found, points, learned)
        if sheet.npc != sheet.present_npc and not viewer.is_gm:
            raise PermissionDenied(f"The file marks {sheet.name} as an NPC, which only a GM can do.")
        if found and sheet.changes_numbers and not may_change_numbers(viewer, found):
            raise PermissionDenied(f"In this campaign the GM keeps {found.name}'s numbers. Give the file to the GM.")
        if sheet.present_npc and not sheet.npc:
            plan.warnings.append(f"The file makes {sheet.name} a player character, whose numbers every player sees.")
        plan.warnings += _about_learned_points(sheet)
        plan.sheets.append(sheet)
    # These are never cut short: one of them may be the only word of a learned point.
    plan.warnings += party.warnings
    return plan


def _match(viewer: Viewer, name: str, namesakes: Sequence[Character], warnings: list[str]) -> Character | None:
    own = [character for character in namesakes if viewer.may_act_for(character)]
    own = [character for character in own if character.state != "retired"] or own
    if len(own) > 1:
        raise Unreadable(f"More than one character here is called {quoted(name)}. Rename one, then import again.")
    if namesakes and not own:
        warnings.append(f"Someone else has a character called {quoted(name)}, so yours is a second one of that name.")
    if own and own[0].state == "retired":
        warnings.append(f"{own[0].name} is retired, and stays so.")
    return own[0] if own else None


def _plan_sheet(
    viewer: Viewer, read: ReadCharacter, found: Character | None, points: dict[tuple[int, str], int], choice: str
) -> SheetPlan:
    present = found or Character(name=read.name)
    rows = (
        {skill_key(skill_name(viewer, row.skill_id)): row for row in viewer.rows.under(found, Score)} if found else {}
    )
    lines = []
    for skill in read.skills:
        row = rows.get(skill_key(skill.name)) or Score()
        name = skill_name(viewer, row.skill_id) or skill.name
        lines.append(_plan_line(name, skill, row, points.get((present.pk, name), 0), choice))
    return SheetPlan(
        id=present.pk,
        name=present.name,
        npc=present.npc if read.npc is None else read.npc,
        present_npc=present.npc,
        intelligence=present.intelligence if read.intelligence is None else read.intelligence,
        present_intelligence=present.intelligence,
        lines=lines,
    )


def _plan_line(name: str, skill: ReadSkill, row: Score, learned: int, choice: str) -> Line:
    score = reconcile(in_file=skill.score, present=row.score, learned=learned, choice=choice)
    ranks = row.ranks
    if skill.ranks is not None:
        ranks = reconcile(in_file=skill.ranks, present=row.ranks, learned=learned, choice=choice)
    return Line(name, skill.score, row.score if row.on_sheet else None, row.ranks, learned, score, ranks)


def _about_learned_points(sheet: SheetPlan) -> list[str]:
    """Every skill in which something was learned here is spoken of, since no file can settle what became of it."""
    sentences = []
    for line in sheet.lines:
        if not line.learned:
            continue
        kept = line.score - line.in_file
        opening = f"{sheet.name} learned {line.learned} point{'s' * (line.learned > 1)} of {line.name} here."
        if kept == line.learned:
            sentences.append(f"{opening} The file says {line.in_file}, so the score is {line.score}.")
        else:
            held = "that" if not kept else f"{line.learned - kept} of them"
            sentences.append(
                f"{opening} The file's {line.in_file} is taken to include {held}, so the score is {line.score}. "
                f"If it does not, the score should be {line.in_file + line.learned}."
            )
    return sentences


def plan_library(viewer: Viewer, book_list: BookList) -> LibraryPlan:
    viewer.require_gm()
    shelf: dict[str, list[Text]] = defaultdict(list)
    for text in viewer.rows.all(Text):
        shelf[name_key(text.title)].append(text)
    plans, warnings, problems = [], [], Problems()
    for read in book_list.texts:
        same = shelf[name_key(read.title)]
        same = [text for text in same if not text.archived] or same
        with problems.gathered():
            if len(same) > 1:
                raise Unreadable(f"Row {read.row}: more than one text here is called {quoted(read.title)}. Rename one.")
            plans.append(_plan_text(viewer, read, same[0] if same else None))
            if same and same[0].archived:
                warnings.append(f"{quoted(read.title)} has been put away, and stays so.")
            if same and plans[-1].values.get("hidden") is False:
                warnings.append(f"The file shows players {quoted(read.title)}, which was hidden.")
    problems.settle()
    return LibraryPlan(plans, warnings + book_list.warnings)


def _plan_text(viewer: Viewer, read: ReadText, text: Text | None) -> TextPlan:
    values = {
        name: value
        for name, value in read.fields.items()
        if not (text and _same(dict(text_view(viewer, text))[name], value))
    }
    return TextPlan(text.pk if text else None, read.row, text.title if text else read.title, values)


def _same(present: Any, wanted: Any) -> bool:
    if isinstance(wanted, list):
        return {skill_key(str(each)) for each in present} == {skill_key(str(each)) for each in wanted}
    return bool(present == wanted)


def planned_character_view(sheet: SheetPlan) -> View:
    skills = [values_of(line, ("name", "score", "ranks")) for line in sheet.lines]
    return {**values_of(sheet, ("id", "name", "npc", "intelligence", "outcome")), "skills": skills}


def planned_text_view(viewer: Viewer, plan: TextPlan) -> View:
    """The text as it would be, with the names of the settings that would change."""
    settings = values_of(viewer.rows.one(Text, plan.id), COLUMNS) if plan.id else {"title": plan.title}
    if {"die", "points"} & plan.values.keys():
        settings |= {"die": None, "points": None}
    text = Text(pk=plan.id, **settings | {name: value for name, value in plan.values.items() if name in COLUMNS})
    view = {**text_view(viewer, text), **plan.values}
    return view | {
        "holder_names": names_of(viewer, view["holders"]),
        "outcome": plan.outcome,
        "changed": [name.replace("gm_", "GM ") for name in plan.values],
    }
