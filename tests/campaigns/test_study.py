import pytest

from tests.cast import id_of


def study(game, text, character, *faces, **more):
    return game.gm.post(f"{text}study/", character=character, dice=list(faces), **more)


def refusal(game, text, character):
    return game.gm.refused(f"{text}study/", character=character)


@pytest.mark.parametrize(
    ("score", "die", "face", "rise"),
    [(0, 4, 1, 1), (0, 4, 2, 0), (1, 20, 1, 1), (1, 20, 2, 0), (3, 4, 3, 1), (3, 4, 4, 0), (-5, 4, 1, 1)],
)
def test_at_or_under_the_target_score_and_ranks_rise(game, score, die, face, rise):
    ilse = game.character(downtime=30, Lore=score)
    assert study(game, game.text(die=die), ilse, face)["learned"] == bool(rise)
    line = game.skill(ilse)
    assert (line["score"], line["ranks"], game.sheet(ilse)["downtime"]) == (score + rise, rise, 0)


@pytest.mark.parametrize(
    ("beginner_die", "die", "beginner", "may_start"),
    [
        (4, 4, None, True),
        (4, 6, None, False),
        (6, 6, None, True),
        (0, 2, None, False),
        (4, 20, True, True),
        (4, 4, False, False),
    ],
)
def test_someone_who_knows_nothing_starts_only_with_a_beginners_text(game, beginner_die, die, beginner, may_start):
    game.gm.patch("", beginner_die=beginner_die)
    text, ilse = game.text(die=die, beginner=beginner), game.character()
    if may_start:
        assert study(game, text, ilse, 1)["learned"]
    else:
        assert refusal(game, text, ilse) == "too_hard"


@pytest.mark.parametrize(("die", "ceiling", "top"), [(4, None, 4), (12, 4, 4), (6, 12, 12), (100, 200, 200)])
def test_a_text_raises_a_score_to_its_ceiling_and_no_further(game, die, ceiling, top):
    text, ilse = game.text(die=die, ceiling=ceiling), game.character(Lore=top - 1)
    study(game, text, ilse, 1)
    assert (game.skill(ilse)["score"], refusal(game, text, ilse)) == (top, "at_ceiling")


def test_points_come_without_a_roll_for_each_character_and_skill(game):
    text, ilse, odo = game.text(points=2, skills=["Lore", "Heal"]), game.character(Lore=50), game.character()
    for _ in range(2):
        entry = game.gm.post(f"{text}study/", character=ilse, skill="Lore")
        assert (entry["dice"], entry["entered"], entry["learned"]) == ([], False, True)
    assert game.gm.refused(f"{text}study/", character=ilse, skill="Lore") == "text_exhausted"
    game.gm.post(f"{text}study/", character=ilse, skill="heal ")
    game.gm.post(f"{text}study/", character=odo, skill="Lore")
    assert [game.skill(ilse)["score"], game.skill(ilse, "Heal")["score"], game.skill(odo)["score"]] == [52, 1, 1]
    assert "dice" in game.gm.post(f"{text}study/", 400, character=odo, skill="Lore", dice=[1])


def test_points_stop_at_a_set_ceiling_and_at_200(game):
    assert refusal(game, game.text(points=3, ceiling=5), game.character(Lore=5)) == "at_ceiling"
    assert refusal(game, game.text(points=3), game.character(Lore=200)) == "at_ceiling"


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({}, "die"),
        ({"die": 4, "points": 1}, "die"),
        ({"die": 5}, "die"),
        ({"points": 0}, "points"),
        ({"points": 11}, "points"),
        ({"die": 4, "skills": []}, "skills"),
        ({"die": 4, "holders": [10**9]}, "holders"),
    ],
)
def test_a_text_has_a_skill_and_either_a_ladder_die_or_1_to_10_points(game, values, field):
    assert field in game.gm.post("texts/", 400, **{"title": "Odd", "skills": ["Lore"], **values})


def test_giving_a_text_points_takes_its_die_away(game):
    text = game.gm.patch(game.text(), points=2)
    assert (text["die"], text["points"]) == (None, 2)


def test_a_text_with_several_skills_must_be_told_which(game):
    text, ilse = game.text(skills=["Lore", "Heal"]), game.character()
    assert "skill" in game.gm.post(f"{text}study/", 400, character=ilse)
    assert "skill" in game.gm.post(f"{text}study/", 400, character=ilse, skill="Swim")


def test_the_cost_follows_the_campaigns_unless_set_and_may_be_0(game):
    ilse, usual, free = game.character(downtime=7), game.text(), game.text(cost=0)
    game.gm.patch("", study_cost=7)
    study(game, usual, ilse, 4)
    study(game, free, ilse, 4)
    assert refusal(game, usual, ilse) == "no_downtime"


def test_a_fee_is_stamped_on_the_entry_as_it_then_stood(game):
    text = game.text(fee="25 gp")
    study(game, text, game.character(), 4)
    game.gm.patch(text, fee="1 cp")
    assert game.anna.list("log/")[0]["fee"] == "25 gp"


def test_an_npc_studies_free_and_its_score_is_not_told(game):
    study(game, game.text(die=20), game.character(name="Sage", npc=True, Lore=13), 2)
    assert game.anna.list("log/")[0]["summary"].endswith("2 is at or under the target: Lore rises.")


def test_players_know_nothing_of_a_hidden_text_or_of_study_in_it(game):
    text, ilse = game.text(hidden=True, gm_notes="Cursed"), game.character(game.anna)
    entry = study(game, text, ilse, 1)
    assert game.anna.list("texts/") == game.anna.list("log/", kind="study") == []
    game.anna.get(text, 404)
    game.anna.patch(text, 404, title="Mine")
    game.anna.post(f"{text}study/", 404, character=ilse)
    game.gm.patch(text, hidden=False)
    assert game.anna.list("log/")[0]["id"] == entry["id"]
    assert "gm_notes" not in game.anna.get(text)


def test_refusals_come_in_order_and_cost_nothing(game):
    ilse, other = game.character(game.anna, downtime=29), game.character()
    text = game.text(die=6, ceiling=0, holders=[other])
    game.gm.patch(f"characters/{ilse}/", state="retired")
    game.gm.patch("", rolls_open=False)
    for code, path, remedy in (
        ("table_closed", "", {"rolls_open": True}),
        ("not_active", f"characters/{ilse}/", {"state": "active"}),
        ("not_holder", text, {"holders": [ilse]}),
        ("at_ceiling", text, {"ceiling": None}),
        ("too_hard", text, {"beginner": True}),
        ("no_downtime", text, {"cost": 29}),
    ):
        assert game.anna.refused(f"{text}study/", character=ilse) == code
        game.gm.patch(path, **remedy)
    assert game.gm.list("log/", kind="study") == []
    game.anna.post(f"{text}study/", character=ilse)


def test_the_ceiling_is_named_before_a_text_is_exhausted(game):
    text, ilse = game.text(points=1, ceiling=1), game.character()
    study(game, text, ilse)
    assert refusal(game, text, ilse) == "at_ceiling"


def test_an_archived_text_cannot_be_studied_until_brought_back(game):
    text, ilse = game.text(archived=True), game.character()
    assert refusal(game, text, ilse) == "archived"
    game.gm.patch(text, archived=False)
    study(game, text, ilse, 1)


def test_a_run_makes_one_entry_a_period_and_keeps_them_when_it_is_stopped(game):
    ilse = game.character(game.anna, downtime=95)
    run = game.anna.post(f"{game.text(points=10)}study/run/", character=ilse, times=5)
    assert (len(run["results"]), run["refusal"]["code"]) == (3, "no_downtime")
    assert (game.skill(ilse)["score"], game.sheet(ilse)["downtime"]) == (3, 5)


def test_a_run_that_cannot_start_is_a_plain_refusal(game):
    assert game.gm.refused(f"{game.text()}study/run/", character=game.character(downtime=0), times=5) == "no_downtime"


def test_a_duplicate_is_hidden_and_leaves_its_holders_behind_in_another_campaign(game):
    text = game.text(die=8, fee="1 gp", holders=[game.character()])
    original, copy = game.gm.get(text), game.gm.post(f"{text}duplicate/")
    assert copy == {**original, "id": copy["id"], "title": "A Primer (copy)", "hidden": True}
    elsewhere = game.gm.post("/api/v1/campaigns/", name="Other")["id"]
    assert game.gm.post(f"{text}duplicate/", campaign=elsewhere)["holders"] == []
    assert len(game.gm.list(f"/api/v1/campaigns/{elsewhere}/texts/")) == 1
    game.gm.get(f"/api/v1/campaigns/{elsewhere}/texts/{id_of(text)}/", 404)


def test_a_player_cannot_copy_a_text_into_a_campaign_of_their_own(game):
    own = game.anna.post("/api/v1/campaigns/", name="Mine")["id"]
    game.anna.post(f"{game.text()}duplicate/", 403, campaign=own)
    game.gm.post(f"{game.text()}duplicate/", 404, campaign=own)
