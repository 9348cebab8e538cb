import pytest


def balances(game, *characters):
    return [game.sheet(character)["downtime"] for character in characters]


def test_advancing_gives_time_to_active_player_characters_only(game):
    active, retired, pending = (game.character(game.anna, downtime=0) for _ in range(3))
    npc = game.character(npc=True)
    game.gm.patch(f"characters/{retired}/", state="retired")
    game.gm.patch(f"characters/{pending}/", state="pending")
    assert game.gm.get("")["today"] == 0
    assert game.gm.post("advance/", amount=7, note="Winter")["note"] == "Winter"
    assert balances(game, active, retired, pending, npc) == [7, 0, 0, 0]
    assert game.anna.get("")["today"] == 7


def test_an_advance_fills_to_the_cap_and_takes_nothing_from_a_balance_above_it(game):
    game.gm.patch("", downtime_cap=10)
    party = [game.character(downtime=amount) for amount in (0, 8, 50)]
    game.gm.post("advance/", amount=5)
    assert balances(game, *party) == [5, 10, 50]


def test_a_cap_of_0_is_a_cap_and_null_lifts_it(game):
    ilse = game.character(downtime=0)
    for cap, balance in ((0, 0), (None, 5)):
        game.gm.patch("", downtime_cap=cap)
        game.gm.post("advance/", amount=5)
        assert balances(game, ilse) == [balance]


def test_only_a_gm_advances_and_only_forwards(game):
    game.anna.post("advance/", 403, amount=1)
    for amount in (0, -1):
        assert "amount" in game.gm.post("advance/", 400, amount=amount)
    assert "today" in game.gm.patch("", today=50)
    assert game.gm.get("")["today"] == 0


def test_a_grant_goes_once_to_each_of_those_chosen_and_leaves_the_clock(game):
    ilse, odo, wren = (game.character(downtime=0) for _ in range(3))
    game.gm.post("downtime/", characters=[ilse, odo], amount=4)
    assert "characters" in game.gm.post("downtime/", 400, characters=[ilse, ilse], amount=4)
    assert "characters" in game.gm.post("downtime/", 400, characters=[], amount=4)
    assert (balances(game, ilse, odo, wren), game.gm.get("")["today"]) == ([4, 4, 0], 0)


def test_a_player_spends_their_own_and_grants_nothing(game):
    ilse = game.character(game.anna, downtime=5)
    game.anna.post("downtime/", 403, characters=[ilse], amount=1)
    game.bert.post("downtime/", 403, characters=[ilse], amount=-1)
    assert game.anna.post("downtime/", characters=[ilse], amount=-5)["summary"] == "Ilse spent 5 days of downtime."
    assert balances(game, ilse) == [0]


def test_a_spend_that_one_cannot_afford_takes_nothing_from_any(game):
    rich, poor = game.character(downtime=9), game.character(downtime=2)
    assert game.gm.refused("downtime/", characters=[rich, poor], amount=-3) == "no_downtime"
    assert balances(game, rich, poor) == [9, 2]


def test_a_retired_character_gains_no_time(game):
    ilse = game.character(downtime=0)
    game.gm.patch(f"characters/{ilse}/", state="retired")
    assert game.gm.refused("downtime/", characters=[ilse], amount=1) == "not_active"


@pytest.mark.parametrize(
    ("unit", "amount", "words"), [("weeks", 1, "1 week "), ("watches", 1, "1 watch "), ("moons", 2, "2 moons ")]
)
def test_time_is_told_in_the_campaigns_unit(game, unit, amount, words):
    game.gm.patch("", time_unit=unit)
    assert game.gm.post("advance/", amount=amount)["summary"].startswith(words)


def test_study_lessons_and_research_spend_from_the_one_balance(game):
    game.gm.patch("", study_cost=3)
    ilse, sage = game.character(game.anna, downtime=7), game.character(npc=True, Lore=9)
    lesson = game.gm.post("lessons/", teacher=sage, skill="Lore", die=6)["id"]
    project = game.project()
    game.anna.post(f"{game.text()}study/", character=ilse)
    game.anna.post(f"lessons/{lesson}/attend/", character=ilse)
    game.anna.post(f"{project}attempts/", character=ilse)
    assert balances(game, ilse) == [0]
    assert game.anna.refused(f"{project}attempts/", character=ilse) == "no_downtime"
