import pytest

from .samples import Read, coc7, effect, foundry_9, item


def skill(name, key, language="en", **system):
    return item("skill", name, flags={"CoC7": {"cocidFlag": {"id": f"i.skill.{key}", "lang": language}}}, **system)


@pytest.mark.parametrize("layout", [dict, foundry_9])
def test_a_total_is_the_base_plus_points_and_there_is_no_intelligence_modifier(layout):
    read = Read(layout(coc7()))
    assert (read.scores, read.ranks, read.intelligence) == ({"Library Use": 55}, {"Library Use": 35}, None)


@pytest.mark.parametrize(("base", "total"), [("05", 5), ("@EDU", 70), ("@DEX/2", 27), ("1/2*@DEX", 27), (None, 0)])
def test_a_base_may_be_a_formula_and_rounds_down(base, total):
    assert Read(coc7(item("skill", "Dodge", base=base))).scores["Dodge"] == total


@pytest.mark.parametrize("base", ["@INT", "1d6", "1/0", "9**9**9", "print(1)", "max()"])
def test_a_base_that_is_not_plain_arithmetic_has_to_be_typed(base):
    read = Read(coc7(item("skill", "Dodge", base=base)))
    assert read.unknown == {"Dodge": f"“the base chance {base}”"}


def test_the_newest_layout_does_not_count_the_base_twice():
    law = item("skill", "Law", base="5", adjustments={"base": 5, "experiencePackage": 10})
    assert Read(coc7(law)).scores["Law"] == 15


def test_translated_skills_get_their_english_names_and_blank_lines_are_dropped():
    actor = coc7(
        skill("Histoire", "history", "fr"),
        skill("Sciences (Chimie)", "science-chemistry", "fr"),
        skill("Language (Welsh)", "language-own", properties={"requiresname": True}),
        skill("Pilot (Any)", "pilot-any"),
        item("skill", "Latin", specialization="Language"),
    )
    names = ["Library Use", "History", "Science (Chemistry)", "Language (Welsh)", "Language (Latin)"]
    assert list(Read(actor).scores) == names


def test_a_skill_copied_from_another_keeps_its_own_name():
    assert list(Read(coc7(skill("Heraldry", "history"), skill("History", "history"))).scores)[1:] == [
        "Heraldry",
        "History",
    ]


@pytest.mark.parametrize("key", ["system.skills.Law.value", "system.skills.i.skill.law.system.value"])
def test_an_effect_finds_its_skill_by_name_or_id(key):
    assert Read(coc7(skill("Law", "law", base=5), effects=[effect("Clerk", key, "10")])).scores["Law"] == 15


def test_an_items_effect_counts_and_a_wildcard_reaches_a_whole_family():
    tongues = effect("Tongues", "system.skills.i.skill.language-*.system.value", "20")
    skills = skill("Language (Erse)", "language-erse", base=1), skill("Law", "law", base=5)
    read = Read(coc7(*skills, item("talent", effects=[tongues])))
    assert (read.scores["Language (Erse)"], read.scores["Law"]) == (21, 5)


def test_an_older_npc_keeps_each_total_as_a_value():
    read = Read(coc7(item("skill", "Occult", base=5, value="70")) | {"type": "npc"})
    assert (read.npc, read.scores["Occult"]) == (True, 70)
