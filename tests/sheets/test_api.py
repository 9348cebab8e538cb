import pytest

from campaigns.actions import characters
from campaigns.models import Skill
from tests.sheets.conftest import first, sheet
from tests.sheets.readers.samples import as_json, dnd5e, effect, workbook
from yaosc_web.sheets.readers import workbooks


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


def test_a_renamed_character_is_updated_when_named_by_id(gm, player):
    ilse = first(player.upload("characters", sheet(5)))["id"]
    assert first(player.upload("characters", "Name,Law\nIlse the Wise,6", character=ilse))["id"] == ilse
    assert player.sheets() == {"Ilse": {"Law": (6, 0)}}
    theirs = first(gm.upload("characters", "Name,Law\nBram,1"))["id"]
    for content, whom in ((sheet(9), theirs), (sheet(9), 10**9), ("Name,Law\nA,1\nB,2", ilse)):
        assert "character" in player.upload("characters", content, character=whom).json()


def test_a_column_can_be_left_out(player):
    first(player.upload("characters", "Name,Law,Torches\nIlse,5,3\nMule,1,9", skip=["torches", "Mule"]))
    assert player.sheets() == {"Ilse": {"Law": (5, 0)}}


def test_a_total_that_cannot_be_worked_out_is_named_and_not_guessed(player):
    actor = dnd5e(effects=[effect("Lore", "system.skills.arc.bonuses.check", "@scale.bard.lore")])
    assert first(player.upload("characters", as_json(actor)))["unknown"] == ["Arcana"]
    assert "Arcana" not in player.sheets()["Ilse"]


@pytest.mark.parametrize(("kind", "fields"), [("npc", {}), ("character", {"npc": True})])
def test_a_gms_npc_is_never_shown_nor_taken_for_a_players_namesake(gm, player, kind, fields):
    theirs = first(player.upload("characters", sheet(5)))["id"]
    for arcana in (1, 2):
        actor = dnd5e() | {"type": kind}
        actor["system"]["skills"]["arc"]["value"] = arcana
        made = first(gm.upload("characters", as_json(actor), **fields))
        assert (made["npc"], made["id"] != theirs) == (True, True)
    assert "Arcana" not in str([player.list("characters/"), player.list("log/")])
    assert player.upload("characters", as_json(actor), **fields).status_code == 403


def test_a_player_cannot_reach_another_players_character_by_name(gm, player):
    theirs = first(gm.upload("characters", sheet(5)))
    reply = player.upload("characters", sheet(9))
    assert first(reply)["id"] != theirs["id"]
    assert "Someone else" in reply.json()["warnings"][0]
    assert "More than one character" in gm.upload("characters", sheet(1)).json()["character"][0]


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


def test_holders_of_everyone_opens_a_text_that_had_holders(gm):
    gm.upload("characters", sheet(5))
    assert first(gm.upload("texts", "title,skills,die,holders\nCodex,Law,d6,Ilse"))["holders"]
    reply = gm.upload("texts", "title,skills,die,holders\nCodex,Law,d6,Everyone")
    assert (first(reply)["holders"], "lets everyone" in reply.json()["warnings"][0]) == ([], True)
