import pytest

from .samples import Read, foundry_9, item, pathbuilder, pf2e


def bonus(value, kind="item", **more):
    return {"key": "FlatModifier", "selector": "arcana", "type": kind, "value": value, **more}


def test_modifiers_are_rebuilt_from_boosts_and_level_counts_only_when_trained():
    read = Read(pf2e())
    skills = ("Arcana", "Religion", "Nature", "Stealth", "Athletics")
    assert [read.scores[skill] for skill in skills] == [9, 4, 1, 2, 0]
    assert [read.ranks[skill] for skill in skills] == [5, 3, 0, 0, 0]
    assert read.warnings == ""


@pytest.mark.parametrize(("level", "intelligence"), [(4, 4), (5, 4), (10, 5)])
def test_a_boost_from_plus_four_upward_is_half_a_point(level, intelligence):
    assert Read(pf2e(level=level)).intelligence == intelligence


def test_alternate_ancestry_boosts_replace_both_boosts_and_flaws():
    actor = pf2e()
    actor["items"][0]["system"] |= {"alternateAncestryBoosts": ["str", "wis"], "voluntary": {"flaws": ["dex"]}}
    read = Read(actor)
    assert (read.intelligence, read.scores["Athletics"], read.scores["Stealth"]) == (3, 2, 0)


def test_a_sheet_filled_in_by_hand_ignores_boosts():
    actor = pf2e()
    actor["system"]["abilities"] = {"int": {"mod": 2}}
    assert Read(actor).scores["Arcana"] == 7


def test_old_sheets_have_scores_beside_stale_modifiers_and_three_letter_skills():
    actor = pf2e()
    actor["system"] |= {"abilities": {"int": {"value": 16, "mod": 0}}, "skills": {"occ": {"rank": 1}}}
    assert Read(foundry_9(actor)).scores["Occultism"] == 6


@pytest.mark.parametrize(("level", "ranks"), [(4, 6), (5, 9)])
def test_a_rule_trains_the_skill_that_the_player_chose(level, ranks):
    rules = [
        {"key": "ChoiceSet", "selection": "society"},
        {
            "key": "ActiveEffectLike",
            "mode": "upgrade",
            "path": "system.skills.{item|flags.pf2e.rulesSelections.skilledHuman}.rank",
            "value": "ternary(gte(@actor.level,5),2,1)",
        },
    ]
    assert Read(pf2e(item("heritage", slug="skilled-human", rules=rules), level=level)).ranks["Society"] == ranks


def test_bonuses_of_one_type_do_not_stack():
    rules = [bonus(1), bonus({"brackets": [{"end": 4, "value": 2}]}), bonus(1, "status"), bonus(-1, "untyped")]
    read = Read(pf2e(item("feat", rules=rules)))
    assert (read.scores["Arcana"], read.ranks["Arcana"]) == (11, 5)


@pytest.mark.parametrize(("invested", "arcana", "intelligence"), [(True, 11, 5), (False, 9, 4)])
def test_an_invested_item_works_only_once_invested(invested, arcana, intelligence):
    diadem = item(
        "equipment",
        rules=[bonus(1)],
        apex={"attribute": "int", "selected": True},
        traits={"value": ["invested"]},
        equipped={"carryType": "worn", "invested": invested},
    )
    read = Read(pf2e(diadem))
    assert (read.scores["Arcana"], read.intelligence) == (arcana, intelligence)


def test_conditional_and_passing_bonuses_are_named_and_not_counted():
    read = Read(pf2e(item("feat", "Knack", rules=[bonus(2, predicate=["x"])]), item("effect", "Ale", rules=[bonus(1)])))
    assert read.scores["Arcana"] == 9
    assert "“Knack”" in read.warnings
    assert "“Ale”" in read.warnings


def test_a_backgrounds_lore_is_added_unless_the_sheet_has_it():
    actor = pf2e()
    actor["items"][1]["system"]["trainedSkills"] = {"lore": ["Sailing Lore"]}
    assert Read(actor).scores["Sailing Lore"] == 7
    actor["items"].append(item("lore", "Sailing", proficient={"value": 2}))
    assert Read(actor).scores["Sailing Lore"] == 9


def test_pathbuilder_proficiencies_are_already_doubled():
    read = Read(pathbuilder())
    assert [read.scores[skill] for skill in ("Arcana", "Nature", "Sailing Lore", "Athletics")] == [11, 6, 9, -1]
    assert (read.intelligence, read.ranks["Arcana"], "Will" in read.scores) == (4, 7, False)


def test_pathbuilder_item_bonuses_count_and_others_are_warned_of():
    read = Read(pathbuilder(mods={"Arcana": {"Item Bonus": 1, "Status Bonus": 2}}))
    assert read.scores["Arcana"] == 12
    assert "Status Bonus" in read.warnings
