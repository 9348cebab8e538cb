import pytest

from tests.sheets.readers.samples import as_json, dnd5e, effect

SHEET = "Name,Law,Runes\nIlse,5,2"


def test_nothing_is_saved_until_the_preview_is_confirmed_with_its_corrections(player):
    preview = player.preview("characters", "Name,Int,Law,Runes\nIlse,0,5,2")
    assert b'name="s0-1" value="2"' in preview.content
    assert player.sheets() == {}
    assert player.confirm("characters", preview, **{"s0-0": "5", "s0-1": "+3", "i0": "1"}).status_code == 302
    assert player.sheets() == {"Ilse": {"Law": (5, 0), "Runes": (3, 0)}}
    assert player.list("characters/")[0]["intelligence"] == 1


def test_a_bad_correction_saves_nothing_and_loses_no_other(player):
    again = player.confirm("characters", player.preview("characters", SHEET), **{"s0-0": "999", "s0-1": "7"})
    assert (again.status_code, player.sheets()) == (400, {})
    assert "Ilse's Law must be" in again.context["complaints"][0]
    assert b'name="s0-1" value="7"' in again.content


def test_a_point_learned_while_the_preview_was_open_is_not_overwritten(gm):
    ilse = gm.upload("characters", SHEET).json()["results"][0]["id"]
    preview = gm.preview("characters", SHEET)
    gm.learn(ilse)
    again = gm.confirm("characters", preview, **{"s0-0": "5", "s0-1": "4"})
    assert "changed while you were looking" in again.context["complaints"][0]
    assert b'name="s0-0" value="6"' in again.content
    gm.confirm("characters", again, **{"s0-0": "6", "s0-1": "4"})
    assert gm.sheets()["Ilse"] == {"Law": (6, 1), "Runes": (4, 0)}


def test_confirming_twice_imports_once(player):
    preview = player.preview("characters", SHEET)
    assert [player.confirm("characters", preview, key="k").status_code for _ in range(2)] == [302, 302]
    assert len(player.list("log/")) == 1


def test_a_preview_serves_only_whoever_made_it(gm, player):
    assert player.confirm("characters", gm.preview("characters", SHEET)).status_code == 400
    assert gm.sheets() == {}


def test_a_bad_cell_is_shown_as_text_with_its_place(player):
    page = player.preview("characters", "Name,Law\nIlse,<b>5")
    assert page.status_code == 400
    assert "Row 2, column B (“Law”): “&lt;b&gt;5”" in page.content.decode()


@pytest.mark.parametrize(("what", "rows"), [("characters", 2), ("texts", 3)])
def test_each_template_imports_as_it_is(gm, what, rows):
    preview = gm.preview(what, gm.browser.get(gm.page(f"{what}/import/?template")).content)
    assert preview.context["preview"].warnings == []
    gm.confirm(what, preview)
    assert len(gm.list(f"{what}/")) == rows


def test_choosing_whom_to_update_shows_their_changes_before_saving(player):
    ilse = player.upload("characters", SHEET).json()["results"][0]["id"]
    again = player.confirm("characters", player.preview("characters", "Name,Law\nIlsa,6"), t0=ilse)
    assert (again.status_code, player.sheets()["Ilse"]["Law"]) == (200, (5, 0))
    assert player.confirm("characters", again, t0=ilse).status_code == 302
    assert player.sheets() == {"Ilse": {"Law": (6, 0), "Runes": (2, 0)}}


def test_of_two_namesakes_neither_is_updated_until_one_is_chosen(gm):
    _, second = (gm.post("characters/", name="Ilse")["id"] for _ in range(2))
    unchosen = gm.confirm("characters", gm.preview("characters", SHEET), t0="")
    assert "Say which one" in unchosen.context["complaints"][0]
    gm.confirm("characters", gm.confirm("characters", unchosen, t0=second), t0=second)
    assert [len(each["skills"]) for each in gm.list("characters/")] == [0, 2]


def test_a_column_that_is_switched_off_is_not_imported(player):
    player.confirm("characters", player.preview("characters", SHEET), skip="Law", **{"s0-0": "5", "s0-1": "3"})
    assert player.sheets() == {"Ilse": {"Runes": (3, 0)}}


def test_a_total_that_cannot_be_worked_out_is_typed_once_and_then_may_stay(player):
    actor = as_json(dnd5e(effects=[effect("Lore", "system.skills.arc.bonuses.check", "@scale.bard.lore")]))
    untyped = player.confirm("characters", player.preview("characters", actor), **{"s0-2": ""})
    assert (untyped.context["complaints"][0][:18], player.sheets()) == ("Type Ilse's Arcana", {})
    assert untyped.context["preview"].sheets[0].boxes[3].ranks == "6"
    player.confirm("characters", untyped, **{"s0-2": "12"})
    assert player.confirm("characters", player.preview("characters", actor), **{"s0-2": ""}).status_code == 302
    assert player.sheets()["Ilse"]["Arcana"] == (12, 6)
    player.upload("characters", as_json(dnd5e()))
    assert player.sheets()["Ilse"]["Arcana"] == (9, 6)


def test_only_a_gm_can_make_the_character_an_npc(gm, player):
    assert player.confirm("characters", player.preview("characters", SHEET), n0="on").status_code == 403
    gm.confirm("characters", gm.preview("characters", SHEET), n0="on")
    assert [(each["npc"], "skills" in each) for each in player.list("characters/")] == [(True, False)]
