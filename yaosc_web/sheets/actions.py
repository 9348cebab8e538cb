"""Bringing in sheets and book lists. Each import is one transaction, so it is all or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from campaigns.actions.characters import create_character, update_character
from campaigns.actions.input import Values, skill_for
from campaigns.actions.texts import create_text, update_text
from campaigns.actions.writer import Writer
from campaigns.entries.sheets import SheetEdited
from campaigns.files import Unreadable, quoted
from campaigns.models import Character, Text
from yaosc_web.sheets.book_plans import LibraryPlan
from yaosc_web.sheets.memory import NOTE, Memory
from yaosc_web.sheets.models import ImportAnswer, ImportedName, ImportedNumber
from yaosc_web.sheets.plans import PartyPlan, SheetPlan, SkillPlan


@contextmanager
def _about(place: str) -> Iterator[None]:
    """Turn a ValidationError into `Unreadable`, saying which place in the file it is about."""
    try:
        yield
    except ValidationError as error:
        raise Unreadable(*(f"{place}: {message}" for message in dict.fromkeys(error.messages))) from error


def import_party(writer: Writer, *, plan: PartyPlan) -> list[Character]:
    """Carry out a plan that was made with this same writer. Skills that the file does not name stay as they are."""
    plan.require_rights(writer.viewer)
    plan.require_no_guess()
    characters = []
    for sheet in plan.sheets:
        with _about(quoted(sheet.name)):
            characters.append((_update if sheet.id else _create)(writer, sheet, f"{NOTE}{plan.source}."))
    names = (
        ImportedName(character=character, name=sheet.name_in_file)
        for character, sheet in zip(characters, plan.sheets, strict=True)
    )
    ImportedName.objects.bulk_create(names, update_conflicts=True, unique_fields=["character"], update_fields=["name"])
    return characters


def _values(lines: list[SkillPlan], answer: str) -> Values:
    skills, intelligence = [], {}
    for line in lines:
        if not line.is_skill:
            intelligence = line.changes(answer)
        elif changes := line.changes(answer):
            skills.append({"name": line.name, "as_written": True, **changes})
    return {"skills": skills, **intelligence}


def _skill_id(writer: Writer, line: SkillPlan) -> int | None:
    return skill_for(writer, line.name, as_written=True).pk if line.is_skill else None


def _create(writer: Writer, sheet: SheetPlan, note: str) -> Character:
    values = {"name": sheet.name, "npc": sheet.npc, **_values(sheet.lines, sheet.answer)}
    character = create_character(writer, values=values, note=note)
    ImportedNumber.objects.bulk_create(
        ImportedNumber(character=character, skill_id=_skill_id(writer, line), figure=figure, first=number.in_file)
        for line in sheet.lines
        for figure, number in line.numbers.items()
    )
    return character


def _update(writer: Writer, sheet: SheetPlan, note: str) -> Character:
    # This comes first, so that players never see an NPC's new numbers as a player character's.
    character = update_character(writer, character_id=sheet.id or 0, values={"npc": sheet.npc}, note=note)
    remembered = Memory(writer.viewer, [character]).rows
    for line in (line for line in sheet.lines if line.numbers):
        skill_id, changes = _skill_id(writer, line), line.changes(sheet.answer)
        for figure, number in line.numbers.items():
            row = remembered.get((character.pk, skill_id, figure))
            if row is None:
                writer.save(
                    row := ImportedNumber(character=character, skill_id=skill_id, figure=figure, first=number.last)
                )
            writer.add(row, "moved", number.in_file - number.last)
        if changes:
            update_character(writer, character_id=character.pk, values=_values([line], sheet.answer), note=note)
        elif line.changed_in_file:
            stays = f"Stays at {line.score.present}, though the file has changed."
            writer.log(SheetEdited([], stays), character=character, skill_id=skill_id, note=note)
    if sheet.in_question and sheet.answer != "keep":
        ImportAnswer.objects.update_or_create(character=character, defaults={"included": sheet.answer == "included"})
    return character


def import_library(writer: Writer, *, plan: LibraryPlan) -> list[Text]:
    """Carry out a plan that was made with this same writer."""
    texts = []
    for text in plan.texts:
        title = text.result["title"]
        with _about(f"Row {text.row}, {quoted(title)}"):
            if text.id is None:
                texts.append(create_text(writer, values={"title": title, **text.values}))
            else:
                texts.append(update_text(writer, text_id=text.id, values=text.values))
    return texts
