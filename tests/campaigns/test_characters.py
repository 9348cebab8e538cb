import pytest

from tests.forms import form_at


def test_a_new_character_is_active_and_the_callers(game):
    made = game.anna.post("characters/", name="Ilse", intelligence=2, skills=[{"name": "Lore", "score": 3}])
    assert made == {
        **{"id": made["id"], "name": "Ilse", "npc": False, "state": "active", "owner": "anna"},
        **{"intelligence": 2, "downtime": 0, "skills": [{"name": "Lore", "score": 3, "ranks": 0, "momentum": 0}]},
        **{"owner_name": "anna", "away": False, "away_until": None, "work": None, "set_aside": 0, "tab": []},
    }
    assert {**game.bert.get(f"characters/{made['id']}/"), "tab": []} == made


def test_a_skill_is_one_skill_whatever_its_case_or_outer_spaces(game):
    game.character(game.anna, Lore=1)
    odo = game.bert.post("characters/", name="Odo", skills=[{"name": "  lORE ", "score": 4}])
    assert [line["name"] for line in odo["skills"]] == ["Lore"]
    assert "skills" in game.bert.post("characters/", 400, name="Twice", skills=[{"name": "a"}, {"name": "A "}])


@pytest.mark.parametrize(("score", "status"), [(-21, 400), (-20, 201), (200, 201), (201, 400), (1.5, 400)])
def test_a_score_is_a_whole_number_from_minus_20_to_200(game, score, status):
    game.anna.post("characters/", status, name="Ilse", skills=[{"name": "Lore", "score": score}])
    assert len(game.gm.list("characters/")) == (status == 201)


def test_a_patch_changes_only_the_skills_and_figures_that_it_names(game):
    ilse = game.character(game.anna, Lore=3, Heal=5)
    game.anna.patch(f"characters/{ilse}/", skills=[{"name": "lore", "ranks": 2}, {"name": "Swim", "score": 0}])
    lines = [(line["name"], line["score"], line["ranks"]) for line in game.sheet(ilse)["skills"]]
    assert lines == [("Heal", 5, 0), ("Lore", 3, 2), ("Swim", 0, 0)]


def test_a_skill_can_be_taken_off_a_sheet(game):
    ilse = game.character(game.anna, Lore=3)
    assert game.anna.patch(f"characters/{ilse}/", skills=[{"name": "Lore", "remove": True}])["skills"] == []


def test_every_change_of_a_number_is_logged_for_the_table(game):
    ilse = game.character(game.anna, Lore=3)
    game.anna.patch(f"characters/{ilse}/", intelligence=4, skills=[{"name": "Lore", "score": 9, "ranks": 1}])
    assert [entry["summary"] for entry in game.bert.list("log/", kind="edit")] == [
        "anna changed Ilse's Lore. Score 3 → 9. Ranks 0 → 1.",
        "anna changed Ilse's Intelligence. Modifier 0 → 4.",
    ]


def test_sending_back_what_was_read_changes_and_logs_nothing(game):
    ilse = game.character(game.anna, Lore=3)
    sheet, log = game.sheet(ilse), game.gm.list("log/")
    assert game.anna.patch(f"characters/{ilse}/", **sheet) == sheet
    assert game.gm.list("log/") == log


def test_downtime_and_momentum_cannot_be_written(game):
    ilse = game.character(game.anna, downtime=5, Lore=3)
    sheet = game.anna.patch(f"characters/{ilse}/", downtime=99, skills=[{"name": "Lore", "momentum": 9}])
    assert (sheet["downtime"], sheet["skills"][0]["momentum"]) == (5, 0)


def test_a_player_changes_only_their_own(game):
    game.bert.patch(f"characters/{game.character(game.anna)}/", 403, name="Mine")


def test_a_player_may_retire_their_own_and_only_a_gm_brings_them_back(game):
    path = f"characters/{game.character(game.anna)}/"
    assert game.anna.patch(path, state="retired")["state"] == "retired"
    game.anna.patch(path, 403, state="active")
    game.anna.patch(path, 403, state="pending")
    assert game.gm.patch(path, state="active")["state"] == "active"


@pytest.mark.parametrize("values", [{"npc": True}, {"owner": "bert"}, {"owner": None}, {"owner": "nobody"}])
def test_only_gms_set_npc_or_owner(game, values):
    game.anna.post("characters/", 403, name="Ilse", **values)
    game.anna.patch(f"characters/{game.character(game.anna)}/", 403, **values)


def test_a_character_handed_over_answers_to_the_new_player(game):
    ilse = game.character(game.anna)
    assert "owner" in game.gm.patch(f"characters/{ilse}/", 400, owner="a stranger")
    assert game.gm.patch(f"characters/{ilse}/", owner="bert")["owner"] == "bert"
    game.anna.post("checks/", 403, character=ilse, skill="Lore")
    game.bert.post("checks/", character=ilse, skill="Lore")


def test_under_gm_control_a_character_is_the_players_until_approved_and_the_gms_after(game):
    game.gm.patch("", sheet_control="gm")
    ilse = game.character(game.anna, downtime=0, Lore=3)
    path = f"characters/{ilse}/"
    assert game.anna.patch(path, skills=[{"name": "Lore", "score": 4}])["state"] == "pending"
    assert game.anna.refused("checks/", character=ilse, skill="Lore") == "not_active"
    game.anna.patch(path, 403, state="active")
    game.gm.patch(path, state="active")
    for numbers in ({"intelligence": 1}, {"skills": [{"name": "Lore", "ranks": 1}]}, {"skills": [{"name": "New"}]}):
        game.anna.patch(path, 403, **numbers)
    game.anna.patch(path, name="Ilse Marrow", state="retired")
    game.anna.patch(path, 403, intelligence=1)
    assert game.gm.patch(path, intelligence=1)["intelligence"] == 1
    assert game.sheet(game.character())["state"] == "active"


def test_players_are_not_shown_an_npcs_numbers_or_their_changes(game):
    sage = game.character(name="Sage", npc=True, intelligence=4, Secrets=17)
    game.gm.patch(f"characters/{sage}/", skills=[{"name": "Secrets", "score": 18}])
    public = {"id", "name", "npc", "state", "away", "away_until", "owner", "owner_name"}
    assert set(game.anna.get(f"characters/{sage}/")) == public
    assert [entry["summary"] for entry in game.anna.list("log/")] == ["gm added Sage."]


def test_only_a_players_first_character_gets_the_starting_downtime(game):
    game.gm.patch("", starting_downtime=12)
    made = [game.character(player, downtime=0) for player in (game.anna, game.anna, game.bert)]
    assert [game.sheet(each)["downtime"] for each in made] == [12, 0, 12]


def test_every_player_character_that_a_gm_makes_to_hand_out_gets_the_starting_downtime(game):
    game.gm.patch("", starting_downtime=12)
    kinds = [{"npc": True}, {}, {}, {"owner": None}, {"owner": "anna"}, {"owner": "anna"}]
    assert [game.gm.post("characters/", name="Ilse", **each)["downtime"] for each in kinds] == [0, 12, 12, 12, 12, 0]


def test_a_character_who_is_withdrawn_before_approval_does_not_use_up_the_starting_downtime(game):
    game.gm.patch("", starting_downtime=12, sheet_control="gm")
    withdrawn = game.character(game.anna, downtime=0)
    game.anna.patch(f"characters/{withdrawn}/", state="retired"), game.anna.patch(f"characters/{withdrawn}/", name="X")
    played = game.character(game.anna, downtime=0)
    game.gm.patch(f"characters/{played}/", state="active"), game.anna.patch(f"characters/{played}/", state="retired")
    assert [game.sheet(each)["downtime"] for each in (played, game.character(game.anna, downtime=0))] == [12, 0]


@pytest.mark.parametrize("who", ["anna", "gm"])
def test_the_starting_downtime_passes_once_to_a_character_who_was_made_before_the_first_was_given_up(game, who):
    game.gm.patch("", starting_downtime=12, sheet_control="gm")
    first, *later = (game.character(game.anna, downtime=0) for _ in range(3))
    for person, state in ((getattr(game, who), "retired"), (game.gm, "pending"), (game.gm, "retired")):
        person.patch(f"characters/{first}/", state=state)
    assert [game.sheet(each)["downtime"] for each in later] == [12, 0]


def test_a_sheet_holds_200_skills(game):
    lines = [{"name": f"Skill {number}"} for number in range(401)]
    assert "skills" in game.anna.post("characters/", 400, name="Ilse", skills=lines)
    ilse = game.anna.post("characters/", name="Ilse", skills=lines[:200])["id"]
    assert "200" in game.anna.patch(f"characters/{ilse}/", 400, skills=[lines[200]])["skills"][0]


@pytest.mark.parametrize("next_is_made", ["before declining", "before the return", "after the return"])
def test_a_player_has_the_starting_downtime_once_though_a_declined_character_is_brought_back(game, next_is_made):
    game.gm.patch("", sheet_control="gm", starting_downtime=30)
    made = [game.character(game.anna, downtime=0)]
    for moment, state in (("before declining", "retired"), ("before the return", "active"), ("after the return", "")):
        if moment == next_is_made:
            made.append(game.character(game.anna, "Wren", downtime=0))
        if state:
            game.gm.patch(f"characters/{made[0]}/", state=state)
    assert [game.sheet(each)["downtime"] for each in made] == ([30, 0] if "after" in next_is_made else [0, 30])


def test_the_table_is_not_told_that_someone_who_retired_while_away_is_back(week):
    week.gm.patch(week.ILSE, away=True, away_until=5)
    week.gm.patch(week.ILSE, state="retired")
    # With nothing to foretell, one press is enough.
    form_at(week.gm, "advance/").save(amount=7, who="none")
    assert "came_back" not in [each["kind"] for each in week.anna.list("log/")]
    assert week.gm.patch(week.ILSE, state="active")["away"] is False
