"""Small files in each format, built in code so that a test shows the one thing that it changes."""

import io
import json

import openpyxl

from yaosc_web.sheets.readers.characters import read_characters


def as_json(document):
    return json.dumps(document).encode()


def workbook(rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


class Read:
    """One character's export, read."""

    def __init__(self, document):
        party = read_characters(as_json(document))
        (character,) = party.characters
        self.intelligence = character.intelligence
        self.scores = {skill.name: skill.score for skill in character.skills}
        self.ranks = {skill.name: skill.ranks for skill in character.skills}
        self.unknown = {skill.name: skill.unknown for skill in character.skills if skill.unknown}
        self.npc = character.npc
        self.warnings = " ".join(party.warnings)


def item(kind, name="Thing", effects=(), flags=None, **system):
    return {"_id": name, "type": kind, "name": name, "system": system, "effects": list(effects), "flags": flags or {}}


def effect(name, key, value, mode=2, **more):
    return {"name": name, "transfer": True, "changes": [{"key": key, "mode": mode, "value": value}], **more}


def actor(game, version, system, items, effects=()):
    return {
        "name": "Ilse",
        "type": "character",
        "_stats": {"systemId": game, "systemVersion": version},
        "system": system,
        "items": items,
        "effects": list(effects),
    }


def foundry_9(document):
    """The same actor as Foundry 9 saved it."""
    old = json.loads(json.dumps(document).replace('"system', '"data'))
    old["flags"] = {"exportSource": {"system": document["_stats"]["systemId"]}}
    del old["_stats"]
    return old


def dnd5e(*items, effects=(), version="5.1.0"):
    """Level 5 (proficiency +3), Int +3, Wis +2, Dex -1."""
    scores = {"str": 10, "dex": 9, "con": 10, "int": 17, "wis": 14, "cha": 10}
    system = {
        "abilities": {ability: {"value": score} for ability, score in scores.items()},
        "attributes": {"prof": 2},
        "skills": {"arc": {"value": 2}, "his": {"value": 1}, "inv": {"value": 0.5}, "nat": {"value": 0}},
    }
    classes = [item("class", "Wizard", levels=3), item("class", "Rogue", levels=2)]
    return actor("dnd5e", version, system, [*classes, *items], effects)


def pf2e(*items, level=1):
    """At level 1: Int +4, Wis +1, Dex +2, Str 0 (a flaw and a boost)."""
    later = ["int", "wis", "con", "cha"]
    system = {
        "details": {"level": {"value": level}, "keyability": {"value": "str"}},
        "abilities": None,
        "skills": {"arcana": {"rank": 2}},
        "build": {"attributes": {"boosts": {"1": ["int", "dex", "str", "con"], "5": later, "10": later}}},
    }
    boosts = {"0": {"value": ["dex"]}, "1": {"value": ["int", "con"], "selected": "int"}}
    origins = [
        item("ancestry", boosts=boosts, flaws={"0": {"value": ["str"]}}),
        item("background", boosts={"0": {"value": ["int"]}, "1": {"value": ["wis", "cha"], "selected": "wis"}}),
        item("class", keyAbility={"value": ["int"], "selected": None}, trainedSkills={"value": ["religion"]}),
    ]
    return actor("pf2e", "7.2.0", system, [*origins, *items])


def coc7(*items, effects=()):
    system = {"characteristics": {"edu": {"value": 70}, "dex": {"value": 55}, "int": {"value": None}}}
    library = item("skill", "Library Use", base=20, value=99, adjustments={"personal": 10, "occupation": "25"})
    return actor("CoC7", "7.1", system, [library, *items], effects)


def pathbuilder(**changes):
    build = {
        "name": "Ilse",
        "level": 3,
        "abilities": {"str": 8, "dex": 10, "con": 10, "int": 19, "wis": 12, "cha": 10, "breakdown": {}},
        "proficiencies": {"arcana": 4, "nature ": 2, "will": 4},
        "lores": [["Sailing", 2]],
    }
    return {"success": True, "build": build | changes}
