import pytest

from .samples import Read, dnd5e, effect, foundry_9, item

LUCK = effect("Luck", "system.bonuses.abilities.check", "+1")


@pytest.mark.parametrize("layout", [dict, foundry_9])
def test_a_total_is_the_modifier_plus_proficiency_from_all_class_levels(layout):
    read = Read(layout(dnd5e()))
    skills = ("Arcana", "History", "Investigation", "Nature", "Stealth")
    assert [read.scores[skill] for skill in skills] == [9, 6, 4, 3, -1]
    assert [read.ranks[skill] for skill in skills] == [6, 3, 1, 0, 0]
    assert (read.intelligence, read.warnings) == (3, "")


def test_a_skill_uses_the_ability_chosen_on_the_sheet():
    actor = dnd5e()
    actor["system"]["skills"]["nat"]["ability"] = "wis"
    assert Read(actor).scores["Nature"] == 2


def test_plain_bonuses_add_up_and_dice_are_warned_of():
    actor = dnd5e()
    actor["system"]["bonuses"] = {"abilities": {"check": "1d4", "skill": "+1"}}
    actor["system"]["abilities"]["int"]["bonuses"] = {"check": "2"}
    actor["system"]["skills"]["arc"]["bonuses"] = {"check": "max(1, @abilities.wis.mod)[order]"}
    read = Read(actor)
    assert (read.scores["Arcana"], read.scores["Stealth"], read.ranks["Arcana"]) == (14, 0, 6)
    assert "1d4" in read.warnings.partition("depend on dice")[2]


@pytest.mark.parametrize(
    ("state", "nature"),
    [
        ({"equipped": True}, 4),
        ({"equipped": False}, 3),
        ({"equipped": True, "attunement": "required", "attuned": True}, 4),
        ({"equipped": True, "attunement": "required", "attuned": False}, 3),
    ],
)
def test_an_items_effect_counts_only_when_it_is_worn_and_attuned(state, nature):
    assert Read(dnd5e(item("equipment", effects=[LUCK], **state))).scores["Nature"] == nature


@pytest.mark.parametrize(("version", "attunement", "nature"), [("2.4.1", 2, 4), ("2.4.1", 1, 3), ("5.1.0", 2, 4)])
def test_an_effect_copied_from_an_item_to_the_actor_counts_once(version, attunement, nature):
    stone = item("equipment", "Stone", effects=[LUCK], equipped=True, attunement=attunement)
    actor = dnd5e(stone, effects=[LUCK | {"origin": "Actor.a.Item.Stone"}], version=version)
    assert Read(actor).scores["Nature"] == nature


def test_effects_that_are_off_or_wear_off_do_not_count():
    read = Read(dnd5e(effects=[LUCK | {"disabled": True}, LUCK | {"name": "Potion", "duration": {"seconds": 60}}]))
    assert read.scores["Nature"] == 3
    assert read.warnings == "Left out, because they soon wear off: “Potion”."


def test_effects_change_an_ability_in_foundrys_order_of_modes():
    key = "system.abilities.int.value"
    read = Read(dnd5e(effects=[effect("Headband", key, "19", mode=4), effect("Tome", key, "2")]))
    assert (read.intelligence, read.scores["Arcana"]) == (4, 10)


def test_foundry_14_keeps_changes_under_system_and_names_their_modes():
    changes = [{"key": "system.skills.nat.value", "type": "upgrade", "value": 1}]
    assert Read(dnd5e(effects=[{"name": "Study", "system": {"changes": changes}}])).scores["Nature"] == 6


def test_jack_of_all_trades_rounds_down_and_remarkable_athlete_up():
    actor = dnd5e(effects=[effect("Jack", "flags.dnd5e.jackOfAllTrades", "true", mode=5)])
    actor["flags"] = {"dnd5e": {"jackOfAllTrades": False, "remarkableAthlete": True}}
    ranks = Read(actor).ranks
    assert (ranks["Nature"], ranks["Athletics"], ranks["History"]) == (1, 2, 3)


def test_remarkable_athlete_adds_nothing_under_the_2024_rules():
    fighter = item("class", "Fighter", levels=1, source={"rules": "2024"})
    read = Read(dnd5e(fighter, effects=[effect("Athlete", "flags.dnd5e.remarkableAthlete", "true", mode=5)]))
    assert (read.scores["Athletics"], read.warnings) == (0, "")


def test_from_version_3_the_actors_own_effect_counts_though_its_item_is_not_worn():
    actor = dnd5e(item("equipment", "Stone", equipped=False), effects=[LUCK | {"origin": "Actor.a.Item.Stone"}])
    assert Read(actor).scores["Nature"] == 4


def test_tools_are_skills_that_get_no_bonus_meant_for_skills():
    actor = dnd5e()
    actor["system"]["tools"] = {"herb": {"value": 1, "ability": "wis"}, "alchemist": {"value": 2}}
    actor["system"]["bonuses"] = {"abilities": {"check": "1", "skill": "5"}}
    scores = Read(actor).scores
    assert (scores["Herbalism Kit"], scores["Alchemist's Supplies"], len(scores)) == (6, 10, 20)


def test_an_older_sheet_keeps_training_on_the_tool():
    assert Read(dnd5e(item("tool", "Lute", proficient=True, ability="cha"), version="2.0.0")).scores["Lute"] == 3


def test_only_the_totals_that_rest_on_an_unknown_formula_have_to_be_typed():
    effects = [
        effect("Lore", "system.skills.arc.bonuses.check", "@scale.bard.lore"),
        effect("Oath", "system.abilities.str.value", "@x"),
    ]
    assert Read(dnd5e(effects=effects)).unknown == {"Arcana": "“Lore”", "Athletics": "“Oath”"}


def test_an_npcs_proficiency_comes_from_its_challenge_rating():
    actor = dnd5e() | {"type": "npc", "items": []}
    actor["system"]["details"] = {"cr": 9}
    read = Read(actor)
    assert (read.npc, read.scores["History"], read.warnings) == (True, 7, "")


@pytest.mark.parametrize("layout", [dict, foundry_9])
def test_an_older_sheet_lists_its_tools_among_the_traits(layout):
    carried = [item("tool", "Lute", proficient=2, ability="cha"), item("tool", "Drum", proficient=0, ability="wis")]
    actor = dnd5e(*carried, item("tool", "Astrolabe", proficient=1), version="2.0.0")
    listed = {"value": ["herb", "lute", "drum", "game"], "custom": "smith’s tools; Abacus"}
    actor["system"]["traits"] = {"toolProf": listed}
    read = Read(layout(actor))
    tools = {name: (read.scores[name], read.ranks[name]) for name in list(read.scores)[18:]}
    assert tools == {"Herbalism Kit": (6, 3), "Lute": (6, 6), "Drum": (5, 3), "Smith's Tools": (6, 3)}
    assert "left out: “Abacus”, “Astrolabe”, “Gaming Sets”." in read.warnings


def test_a_newer_sheets_tools_overrule_a_list_left_among_the_traits():
    actor = dnd5e()
    actor["system"] |= {"tools": {"herb": {"value": 0}}, "traits": {"toolProf": {"value": ["herb"]}}}
    assert Read(actor).ranks["Herbalism Kit"] == 0
