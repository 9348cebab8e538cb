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


def test_the_key_ability_that_was_picked_wins_over_the_one_that_the_class_lists():
    actor = pf2e()
    actor["items"][2]["system"]["keyAbility"] = {"value": ["dex"], "selected": "int"}
    assert Read(actor).intelligence == 4


@pytest.mark.parametrize(("forced", "arcana"), [(True, 6), (False, 9)])
def test_a_rule_offers_another_ability_or_forces_it(forced, arcana):
    rule = bonus(None, "ability", ability="wis", force=forced)
    assert Read(pf2e(item("feat", rules=[rule]))).scores["Arcana"] == arcana


@pytest.mark.parametrize(
    "value", ["@actor.level", "match(when(lte(@actor.level,6),1),when(gte(@actor.level,7),@actor.level))"]
)
def test_improvisation_raises_only_untrained_skills(value):
    read = Read(pf2e(item("feat", rules=[bonus(value, "proficiency", selector="skill-check")]), level=7))
    assert (read.scores["Society"], read.scores["Arcana"]) == (11, 15)


@pytest.mark.parametrize(("level", "arcana"), [(1, 9), (2, 12)])
def test_a_bonus_may_wait_for_a_level(level, arcana):
    rule = bonus(2, predicate=[{"gte": ["self:level", 2]}])
    assert Read(pf2e(item("feat", rules=[rule]), level=level)).scores["Arcana"] == arcana


@pytest.mark.parametrize("rule", [bonus("@item.badge.value"), bonus(1, predicate=[{"not": "feat:other"}])])
def test_a_lasting_bonus_that_cannot_be_worked_out_has_to_be_typed(rule):
    assert Read(pf2e(item("feat", "Knack", rules=[rule]))).unknown == {"Arcana": "“Knack”"}


@pytest.mark.parametrize(("strength", "traits", "totals"), [(3, [], (-2, 0)), (0, [], (0, 2)), (0, ["noisy"], (0, 0))])
def test_armour_hinders_whoever_is_too_weak_for_it(strength, traits, totals):
    scores = Read(pf2e(item("armor", checkPenalty=-2, strength=strength, traits={"value": traits}))).scores
    assert (scores["Athletics"], scores["Stealth"]) == totals


def test_an_npcs_totals_are_read_as_they_stand():
    actor = pf2e(item("lore", "Sailing Lore", mod={"value": 9}), item("lore", "Nature", mod={"value": 4}))
    actor["system"] |= {"skills": {"arcana": {"base": 12}}, "abilities": {"int": {"mod": 3}}}
    read = Read(actor | {"type": "npc"})
    assert (read.npc, read.intelligence, read.scores) == (True, 3, {"Arcana": 12, "Sailing Lore": 9, "Nature": 4})


def test_pathbuilder_keys_that_pasting_broke_are_mended():
    assert Read(pathbuilder(proficiencies={"natu re": 2})).scores["Nature"] == 6


def test_pathbuilder_esoteric_lore_comes_from_charisma():
    assert Read(pathbuilder(lores=[["Esoteric", 4]], specials=["Esoteric Lore"])).scores["Esoteric Lore"] == 7


def test_pathbuilder_improvisation_is_typed_only_where_the_editions_differ():
    feats = [["Untrained Improvisation", None, "General Feat", 3]]
    assert [Read(pathbuilder(level=level, feats=feats)).scores["Society"] for level in (3, 4, 7)] == [5, 6, 11]
    unknown = Read(pathbuilder(level=5, feats=feats)).unknown
    assert ("Society" in unknown, "Arcana" in unknown) == (True, False)
