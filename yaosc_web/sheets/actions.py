"""Bringing in sheets and book lists. Each import is one transaction, so it is all or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from campaigns.actions.characters import create_character, update_character
from campaigns.actions.table import Table
from campaigns.actions.texts import create_text, update_text
from campaigns.files import Unreadable, quoted
from campaigns.models import Character, Text
from yaosc_web.sheets.plans import LibraryPlan, PartyPlan


@contextmanager
def _about(place: str) -> Iterator[None]:
    """An action names the field that it turns down. In a file, that is not enough to find it."""
    try:
        yield
    except ValidationError as error:
        raise Unreadable(*(f"{place}: {message}" for message in dict.fromkeys(error.messages))) from error


def import_party(table: Table, *, plan: PartyPlan) -> list[Character]:
    """Carry out a plan that was made at this same table. Skills that the file does not name stay as they are."""
    note = f"Imported from {plan.source}."
    characters = []
    for sheet in plan.sheets:
        skills = [{"name": line.name, "score": line.score, "ranks": line.ranks} for line in sheet.lines if line.changed]
        values = {"npc": sheet.npc, "intelligence": sheet.intelligence, "skills": skills}
        with _about(quoted(sheet.name)):
            if sheet.id is None:
                characters.append(create_character(table, values={"name": sheet.name, **values}, note=note))
            else:
                characters.append(update_character(table, character_id=sheet.id, values=values, note=note))
    return characters


def import_library(table: Table, *, plan: LibraryPlan) -> list[Text]:
    """Carry out a plan that was made at this same table."""
    texts = []
    for text in plan.texts:
        with _about(f"Row {text.row}, {quoted(text.title)}"):
            if text.id is None:
                texts.append(create_text(table, values={"title": text.title, **text.values}))
            else:
                texts.append(update_text(table, text_id=text.id, values=text.values))
    return texts
