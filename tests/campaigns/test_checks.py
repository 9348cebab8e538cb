import pytest


@pytest.mark.parametrize(
    ("score", "modifier", "die", "face", "passed"),
    [(4, 0, 6, 4, True), (4, 0, 6, 5, False), (4, 1, 6, 5, True), (4, -4, 6, 1, False), (25, 0, 20, 20, True)],
)
def test_a_check_passes_at_or_under_score_plus_modifier_and_no_face_is_special(
    game, score, modifier, die, face, passed
):
    ilse = game.character(Lore=score)
    entry = game.gm.post("checks/", character=ilse, skill="lore", die=die, modifier=modifier, dice=[face])
    assert (entry["passed"], entry["dice"]) == (passed, [{"sides": die, "face": face}])


def test_a_check_rolls_a_d6_is_logged_and_changes_nothing(game):
    ilse = game.character(game.anna, downtime=0)
    before = game.sheet(ilse)
    entry = game.anna.post("checks/", character=ilse, skill="Never heard of")
    assert (entry["dice"][0]["sides"], entry["passed"], entry["entered"]) == (6, False, False)
    assert game.bert.list("log/")[0] == entry
    assert game.sheet(ilse) == before


def test_a_check_takes_the_dice_of_the_ladder_and_no_others(game):
    ilse = game.character()
    for die in (2, 3, 4, 6, 8, 10, 12, 20, 30, 100):
        game.gm.post("checks/", character=ilse, skill="Lore", die=die, dice=[die])
    assert "die" in game.gm.post("checks/", 400, character=ilse, skill="Lore", die=5)


def test_a_closed_table_stops_players_and_not_gms(game):
    ilse = game.character(game.anna)
    game.gm.patch("", rolls_open=False)
    assert game.anna.refused("checks/", character=ilse, skill="Lore") == "table_closed"
    game.gm.post("checks/", character=ilse, skill="Lore")


def test_an_npcs_check_shows_players_the_die_and_not_the_score(game):
    sage = game.character(name="Sage", npc=True, Lore=17)
    entry = game.gm.post("checks/", character=sage, skill="Lore", die=20, modifier=2, dice=[3])
    assert entry["summary"] == "Sage made a check of Lore. 3 is at or under 19 (score 17, modifier +2): passed."
    assert game.anna.list("log/")[0]["summary"] == "Sage made a check of Lore. 3 is at or under the target: passed."


@pytest.mark.parametrize(("last", "offered"), [(100, 100), (12, 6)])
def test_the_form_keeps_a_d100_from_the_last_check_but_no_other_die(game, last, offered):
    ilse = game.character(game.anna)
    game.gm.post("checks/", character=ilse, skill="Lore", die=last)
    assert game.anna.browser().get(game.anna.page("check/")).context["form"]["die"].value() == offered
