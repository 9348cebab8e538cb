"""Telling the formats apart, and files that are not what they should be."""

import contextlib
import copy

import pytest

from campaigns.files import MOST_BYTES, TooLarge, Unreadable
from yaosc_web.sheets.readers.characters import read_characters

from .samples import Read, as_json, coc7, dnd5e, effect, item, pathbuilder, pf2e


@pytest.mark.parametrize("actor", [dnd5e(), pf2e(), coc7()])
def test_an_actor_that_does_not_name_its_game_is_known_by_its_shape(actor):
    assert Read(actor | {"_stats": None}).scores == Read(actor).scores


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (as_json(dnd5e() | {"type": "vehicle"}), "“vehicle”"),
        (as_json({"data": {"stats": [{"id": 1}], "modifiers": {"race": []}}}), "D&D Beyond.*spreadsheet"),
        (as_json(dnd5e() | {"_stats": {"systemId": "swade"}}), "“swade”"),
        (as_json(dnd5e())[:-9], "cut short"),
        (as_json({"success": False}), "error message"),
        (as_json([dnd5e()]), "neither"),
        (as_json(pathbuilder(level="high")), "“build.level” is “high”"),
        (as_json(pathbuilder(name="x" * 101)), "100 characters"),
        (as_json(coc7(item("skill", "Law", base=201))), "comes to 201"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"a":' + b"9" * 10_000 + b"}", "too long a number"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a CSV, xlsx or JSON"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_characters(content)


def test_a_file_over_the_limit_is_too_large():
    with pytest.raises(TooLarge):
        read_characters(b" " * (MOST_BYTES + 1))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


RULES = [
    {"key": "ChoiceSet", "flag": "a", "selection": "arcana"},
    {"key": "FlatModifier", "selector": "{item|flags.pf2e.rulesSelections.a}", "value": {"brackets": [{"value": 1}]}},
    {"key": "ActiveEffectLike", "mode": "add", "path": "system.skills.arcana.rank", "value": 1},
]


@pytest.mark.parametrize(
    "document",
    [
        dnd5e(item("feat", effects=[effect("A", "system.abilities.int.value", "2", priority=1)])),
        pf2e(item("feat", rules=RULES), item("lore", "Sailing", proficient={"value": 1})),
        coc7(effects=[effect("A", "system.skills.Library Use.value", "2")]),
        pathbuilder(mods={"Arcana": {"Item Bonus": 1}}),
    ],
    ids=["dnd5e", "pf2e", "coc7", "pathbuilder"],
)
def test_a_wrong_value_anywhere_gives_a_sound_sheet_or_a_refusal(document):
    document = copy.deepcopy(document)
    for holder, key in list(places(document)):
        original = holder[key]
        for holder[key] in (None, True, -1, 10**400, float("nan"), "x\0\ud800", [[]], {"value": {}}):
            with contextlib.suppress(Unreadable):
                (character,) = read_characters(as_json(document)).characters
                assert character.name.isprintable()
                assert all(skill.name.isprintable() and -20 <= skill.score <= 200 for skill in character.skills)
        holder[key] = original


def test_an_export_may_be_pasted_between_fences():
    pasted = b"Here she is:\n```json\n" + as_json(pathbuilder()) + b"\n```\nHave fun!"
    assert read_characters(pasted) == read_characters(as_json(pathbuilder()))
