import pytest

from campaigns.actions import characters
from campaigns.models import Skill
from tests.sheets.readers.samples import as_json, dnd5e, workbook
from yaosc_web.sheets.readers import workbooks


def sheet(score, ranks=0):
    return f"Name,Law,Law ranks\nIlse,{score},{ranks}"


def first(reply):
    assert reply.status_code == 201, reply.content
    return reply.json()["results"][0]


def test_an_export_makes_a_character_for_whoever_sent_it(player):
    made = first(player.upload("characters", as_json(dnd5e())))
    assert (made["owner"], made["intelligence"], made["outcome"], len(made["skills"])) == ("anna", 3, "created", 18)
    assert player.sheets()["Ilse"]["Arcana"] == (9, 6)


def test_importing_again_updates_logs_each_change_and_leaves_the_rest(player):
    made = first(player.upload("characters", "Name,Int,Law,Law ranks,Runes,Tea\nIlse,2,5,3,1,4"))
    again = first(player.upload("characters", "Name,law,Runes,Maps\nILSE,6,1,2"))
    assert (again["id"], again["intelligence"], again["outcome"]) == (made["id"], 2, "updated")
    assert player.sheets() == {"Ilse": {"Law": (6, 3), "Runes": (1, 0), "Tea": (4, 0), "Maps": (2, 0)}}
    assert first(player.upload("characters", "Name,Law\nIlse,6"))["outcome"] == "unchanged"
    log = player.list("log/")
    assert [entry["kind"] for entry in log] == ["edit", "edit", "character"]
    assert "5 → 6" in log[1]["summary"]


@pytest.mark.parametrize(
    ("choice", "in_file", "score"),
    [("keep", 5, 7), ("keep", 6, 7), ("keep", 7, 7), ("keep", 9, 9), ("keep", 3, 5), ("add", 6, 8), ("included", 5, 5)],
)
def test_points_learned_here_are_counted_once_and_always_spoken_of(gm, choice, in_file, score):
    ilse = first(gm.upload("characters", sheet(5, 5)))["id"]
    gm.learn(ilse)
    gm.learn(ilse)
    for _ in range(2):
        reply = gm.upload("characters", sheet(in_file, in_file), learned=choice)
        assert gm.sheets()["Ilse"]["Law"] == (score, score)
        assert "learned 2 points of Law here" in reply.json()["warnings"][0]


def test_a_point_from_a_lesson_is_kept_and_a_voided_one_is_not(gm):
    ilse, sage = (each["id"] for each in gm.upload("characters", "Name,Law\nIlse,5\nSage,12").json()["results"])
    offer = gm.post("lessons/", teacher=sage, student=ilse, skill="Law", die=12, cost=0)
    gm.post(f"lessons/{offer['id']}/attend/", dice=[1, 1])
    gm.post(f"log/{gm.learn(ilse)['id']}/void/")
    gm.upload("characters", "Name,Law\nIlse,5\nSage,12", learned="add")
    assert gm.sheets() == {"Ilse": {"Law": (6, 1)}, "Sage": {"Law": (12, 0)}}


def test_a_player_cannot_reach_another_players_character_by_name(gm, player):
    theirs = first(gm.upload("characters", sheet(5)))
    reply = player.upload("characters", sheet(9))
    assert first(reply)["id"] != theirs["id"]
    assert "Someone else" in reply.json()["warnings"][0]
    assert "More than one character" in gm.upload("characters", sheet(1)).json()["file"][0]


@pytest.mark.parametrize("preview", [True, False])
def test_where_the_gm_keeps_sheets_a_player_imports_only_until_approval(gm, player, preview):
    gm.patch("", sheet_control="gm")
    assert first(player.upload("characters", sheet(5)))["state"] == "pending"
    ilse = first(player.upload("characters", sheet(6)))["id"]
    gm.patch(f"characters/{ilse}/", state="active")
    assert player.upload("characters", sheet(7), preview=preview).status_code == 403
    assert gm.sheets()["Ilse"]["Law"] == (6, 0)
    assert first(gm.upload("characters", sheet(7)))["owner"] == "anna"


def test_a_player_learns_nothing_of_an_npcs_numbers_and_makes_no_npc(gm, player):
    gm.post("characters/", name="Ilse", npc=True, owner="anna", skills=[{"name": "Law", "score": 5}])
    assert [player.upload("characters", sheet(score), preview=True).status_code for score in (5, 6)] == [403, 403]
    assert player.upload("characters", "Name,NPC,Law\nBram,yes,1").status_code == 403


def test_a_failure_halfway_leaves_nothing_behind(gm, monkeypatch):
    monkeypatch.setattr(characters, "MOST_CHARACTERS", 1)
    reply = gm.upload("characters", "Name,Law\nIlse,5\nBram,6")
    assert (reply.status_code, reply.json()["file"][0][:6]) == (400, "“Bram”")
    assert (gm.sheets(), gm.list("log/"), Skill.objects.count()) == ({}, [], 0)


def test_a_preview_saves_nothing(gm):
    assert first(gm.upload("characters", sheet(5), preview=True))["id"] is None
    assert first(gm.upload("texts", "title,skills,die\nA,Law,d6", preview=True))["die"] == 6
    assert (gm.sheets(), gm.list("texts/"), Skill.objects.count()) == ({}, [], 0)


def test_a_workbook_that_unpacks_past_the_limit_is_a_413(gm, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 1000)
    assert gm.upload("texts", workbook([["title"]])).status_code == 413


def test_only_a_gm_imports_texts(player):
    assert player.upload("texts", "title,skills,die\nA,Law,d6").status_code == 403
    assert player.preview("texts", "title,skills,die\nA,Law,d6").status_code == 403


def test_a_book_list_imported_again_updates_and_an_empty_cell_reveals_nothing(gm):
    ilse = first(gm.upload("characters", sheet(5)))["id"]
    made = first(gm.upload("texts", "title,skills,die,hidden,holders,gm notes\nCodex,law,d6,yes,Ilse,fake"))
    again = "title,skills,points,hidden,holders\nCODEX,LAW,3,,"
    assert first(gm.upload("texts", again, preview=True))["die"] is None
    assert [first(gm.upload("texts", again))["outcome"] for _ in range(2)] == ["updated", "unchanged"]
    (text,) = gm.list("texts/")
    kept = {"id": made["id"], "skills": ["Law"], "hidden": True, "holders": [ilse], "gm_notes": "fake"}
    assert text == text | kept | {"die": None, "points": 3}
