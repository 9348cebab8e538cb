"""Tell what kind of file holds the characters, by its contents and never by its name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from campaigns.files import Unreadable, check_size, decode, first_warnings, quoted
from yaosc_web.sheets.readers import character_tables, coc7, dnd5e, documents, pathbuilder, pf2e, tables, workbooks
from yaosc_web.sheets.readers.documents import Node
from yaosc_web.sheets.readers.foundry import is_npc, system_of
from yaosc_web.sheets.readers.pasted import unfenced
from yaosc_web.sheets.readers.sheets import ReadCharacter, check_character

GAMES: dict[str, tuple[str, Callable[[Node, list[str]], ReadCharacter]]] = {
    "dnd5e": ("a Foundry VTT actor for D&D 5e", dnd5e.read),
    "pf2e": ("a Foundry VTT actor for Pathfinder 2e", pf2e.read),
    "coc7": ("a Foundry VTT actor for Call of Cthulhu 7", coc7.read),
}


@dataclass(frozen=True)
class Party:
    """The characters read from a file. With `is_table`, its skill columns were guessed, and may need switching off."""

    source: str
    characters: list[ReadCharacter]
    warnings: list[str]
    is_table: bool = False


def read_characters(content: bytes, *, skills: Iterable[str] = ()) -> Party:
    """Read the characters in a file. `skills` are the campaign's, which help to tell skills from other columns."""
    check_size(len(content))
    warnings: list[str] = []
    if workbooks.is_workbook(content):
        table = tables.from_workbook(content, character_tables.HEADINGS, warnings)
    elif re.match(r"\s*(\{|\[\s*[]{[]|//)", text := unfenced(decode(content, warnings), warnings)):
        source, character = _read_export(documents.parse(text), warnings)
        check_character(character)
        return Party(source, [character], first_warnings(warnings))
    else:
        table = tables.from_text(text, character_tables.HEADINGS, warnings)
    characters = character_tables.read(table, skills, warnings)
    return Party("a table", characters, first_warnings(warnings), is_table=True)


def _read_export(document: Node, warnings: list[str]) -> tuple[str, ReadCharacter]:
    if document["success"].value is False:
        raise Unreadable("This is Pathbuilder's error message, not a character. Export the character again.")
    if (beyond := document["data"] or document["character"] or document)["stats"] and beyond["modifiers"]:
        raise Unreadable(
            "This is a D&D Beyond file, which cannot be read here. Type the skills' totals into the spreadsheet "
            "template, or bring the character into Foundry VTT and export it from there."
        )
    build = (document["build"] or document).unspaced()
    if build["proficiencies"] and build["abilities"]:
        return "a Pathbuilder 2e export", pathbuilder.read(build, warnings)
    if not (system_of(document).members() and document["type"]):
        raise Unreadable(
            "This JSON is neither a Foundry VTT actor (right-click the actor, then “Export Data”) "
            "nor a Pathbuilder 2e character (“Export JSON”)."
        )
    if (kind := document["type"].text()) != "character" and not is_npc(document):
        raise Unreadable(f"This Foundry export is of type {quoted(kind)}. Only characters and NPCs can be imported.")
    game = (document["_stats.systemId"] or document["flags.exportSource.system"]).text() or _game_by_shape(document)
    if game.lower() not in GAMES:
        raise Unreadable(
            f"This Foundry actor is for {quoted(game) if game else 'an unknown game'}. Only dnd5e, pf2e and CoC7 "
            "actors can be imported; for another game, put the totals in a table."
        )
    source, read = GAMES[game.lower()]
    character = read(document, warnings)
    character.npc = is_npc(document) or None
    return source, character


def _game_by_shape(actor: Node) -> str:
    system = system_of(actor)
    if system["characteristics.edu"]:
        return "coc7"
    if system["skills.his"] and system["skills.inv"]:
        return "dnd5e"
    if system["details.keyability"] or system["resources.heroPoints"] or system["pfs"] or system["saves.fortitude"]:
        return "pf2e"
    return ""
