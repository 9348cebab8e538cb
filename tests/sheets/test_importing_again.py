"""Importing a character again: what was gained here is neither lost nor counted twice, and nothing is guessed."""

import pytest

from campaigns.models import Campaign
from tests.replay import disagreements
from tests.sheets.conftest import Importer, first, sheet
from tests.transfer.saga import download, upload
from yaosc_web.sheets.models import ImportedNumber


@pytest.fixture
def ilse(gm):
    """Imported at Law 13, and has since learned a point."""
    made = first(gm.upload("characters", sheet(13, 4)))["id"]
    gm.learn(made)
    yield made
    assert list(disagreements(Campaign.objects.get(pk=gm.campaign))) == []


def law(gm):
    return gm.sheets()["Ilse"]["Law"]


def award(gm, character, score):
    gm.patch(f"characters/{character}/", skills=[{"name": "Law", "score": score}])


@pytest.mark.parametrize("fields", [{}, {"learned": "add"}, {"learned": "included"}])
def test_a_number_that_has_not_changed_in_the_file_changes_nothing(gm, ilse, fields):
    award(gm, ilse, 17)
    assert first(gm.upload("characters", sheet(13, 4), **fields))["outcome"] == "unchanged"
    assert law(gm) == (17, 5)


@pytest.mark.parametrize("preview", [True, False])
def test_a_changed_number_with_points_from_here_needs_an_answer(gm, ilse, preview):
    reply = gm.upload("characters", sheet(14, 5), preview=preview)
    assert (reply.status_code, law(gm)) == (400, (14, 5))
    assert "Law (+1 here, and now 14 in the file)" in reply.json()["learned"][0]


@pytest.mark.parametrize(("answer", "now", "later"), [("add", (15, 6), (17, 7)), ("included", (14, 5), (15, 6))])
def test_the_answer_is_applied_once_and_remembered(gm, ilse, answer, now, later):
    for _ in range(2):
        first(gm.upload("characters", sheet(14, 5), learned=answer))
        assert law(gm) == now
    gm.learn(ilse)
    first(gm.upload("characters", sheet(15, 5)))
    assert law(gm) == later


def test_keep_takes_the_higher_and_is_not_remembered(gm, ilse):
    gm.learn(ilse)
    first(gm.upload("characters", sheet(14, 4), learned="keep"))
    assert law(gm) == (15, 6)
    assert gm.upload("characters", sheet(16, 4)).status_code == 400


def test_an_answer_is_for_one_character_only(gm, ilse):
    gm.learn(first(gm.upload("characters", "Name,Law\nBram,1"))["id"])
    first(gm.upload("characters", sheet(14, 4), learned="add"))
    assert gm.upload("characters", "Name,Law\nBram,2").status_code == 400


def test_an_answer_does_not_double_a_skill_that_was_written_in_by_hand(gm, ilse):
    first(gm.upload("characters", sheet(14, 4), learned="add"))
    gm.patch(f"characters/{ilse}/", skills=[{"name": "Runes", "score": 5}])
    assert gm.upload("characters", "Name,Runes\nIlse,5").status_code == 400


def test_intelligence_raised_here_is_asked_about_too(gm):
    made = first(gm.upload("characters", "Name,Int\nIlse,2"))["id"]
    gm.patch(f"characters/{made}/", intelligence=3)
    assert first(gm.upload("characters", "Name,Int\nIlse,2"))["intelligence"] == 3
    assert gm.upload("characters", "Name,Int\nIlse,3").status_code == 400
    assert first(gm.upload("characters", "Name,Int\nIlse,3", learned="add"))["intelligence"] == 4


@pytest.mark.parametrize("answer", ["add", "included"])
def test_voiding_an_import_lets_the_same_file_be_imported_afresh(gm, ilse, answer):
    first(gm.upload("characters", sheet(14, 4), learned=answer))
    gm.post(f"log/{gm.list('log/')[0]['id']}/void/")
    assert law(gm) == (14, 5)
    first(gm.upload("characters", sheet(14, 4), learned="add"))
    assert law(gm) == (15, 5)


def test_the_preview_of_undoing_an_import_lists_only_what_is_on_the_sheet(gm, ilse):
    first(gm.upload("characters", sheet(14, 4), learned="add"))
    preview = gm.browser.get(f"/campaigns/{gm.campaign}/log/{gm.list('log/')[0]['id']}/void/")
    assert [each["figure"] for each in preview.context["extra"]["effects"]] == ["score"]


def test_a_lessons_point_is_from_here_and_a_voided_one_is_not(gm):
    ilse, sage = (each["id"] for each in gm.upload("characters", "Name,Law\nIlse,5\nSage,12").json()["results"])
    offer = gm.post("lessons/", teacher=sage, student=ilse, skill="Law", die=12, cost=0)
    gm.post(f"lessons/{offer['id']}/attend/", dice=[1, 1])
    gm.post(f"log/{gm.learn(ilse)['id']}/void/")
    ImportedNumber.objects.all().delete()
    gm.upload("characters", "Name,Law\nIlse,7\nSage,13", learned="add")
    assert gm.sheets() == {"Ilse": {"Law": (8, 1)}, "Sage": {"Law": (13, 0)}}


def test_a_sheet_imported_before_there_was_a_memory_finds_its_points_in_the_log(gm, ilse):
    award(gm, ilse, 16)
    ImportedNumber.objects.all().delete()
    assert first(gm.upload("characters", sheet(13, 4), preview=True))["outcome"] == "unchanged"
    assert gm.upload("characters", sheet(14, 4)).status_code == 400
    first(gm.upload("characters", sheet(14, 4), learned="add"))
    assert law(gm) == (17, 5)


def test_a_skill_taken_off_stays_off_until_the_file_changes_it(gm, ilse):
    gm.patch(f"characters/{ilse}/", skills=[{"name": "Law", "remove": True}])
    first(gm.upload("characters", sheet(13, 4)))
    assert gm.sheets() == {"Ilse": {}}
    first(gm.upload("characters", sheet(14, 4)))
    assert law(gm) == (14, 4)


def test_the_memory_travels_with_an_exported_campaign(gm, ilse):
    first(gm.upload("characters", sheet(14, 4), learned="add"))
    gm.person.campaign = upload(gm.person, download(gm.person))["id"]
    moved = Importer(gm.person)
    assert first(moved.upload("characters", sheet(14, 4)))["outcome"] == "unchanged"
    first(moved.upload("characters", sheet(15, 4)))
    assert law(moved) == (16, 5)


def test_the_page_asks_with_nothing_chosen_and_saves_nothing_without_an_answer(gm, ilse):
    preview = gm.preview("characters", sheet(14, 4))
    page = preview.content.decode()
    assert ("(Law 15)" in page, "(Law 14)" in page, "checked" in page) == (True, True, False)
    again = gm.confirm("characters", preview, **{"s0-0": ""})
    assert (again.status_code, law(gm)) == (400, (14, 5))
    gm.confirm("characters", again, a0="add", **{"s0-0": ""})
    assert law(gm) == (15, 5)


def test_a_correction_outlasts_the_same_file(gm):
    gm.confirm("characters", gm.preview("characters", sheet(5)), **{"s0-0": "7"})
    assert first(gm.upload("characters", sheet(5)))["outcome"] == "unchanged"
    assert law(gm) == (7, 0)


def rename(gm, *names):
    [law] = [each["id"] for each in gm.list("skills/") if each["name"] == "Law"]
    for name in names:
        gm.patch(f"skills/{law}/", name=name)


def test_a_file_with_a_skills_old_name_updates_the_renamed_skill(gm, ilse):
    rename(gm, "Statutes", "Customs")
    assert first(gm.upload("characters", sheet(13, 4)))["outcome"] == "unchanged"
    gm.upload("characters", sheet(14, 5), learned="add")
    assert gm.sheets()["Ilse"] == {"Customs": (15, 6)}
    assert first(gm.upload("texts", "Title,Skills,Points\nTome,LAW,10"))["outcome"] == "unchanged"


def test_a_file_with_both_the_old_name_and_the_new_has_two_skills(gm, ilse):
    rename(gm, "Customs")
    gm.upload("characters", "Name,Law,Customs\nIlse,2,13")
    assert gm.sheets()["Ilse"] == {"Customs": (14, 5), "Law": (2, 0)}


def test_a_name_that_a_skill_had_while_it_was_secret_cannot_be_guessed_by_importing(game, gm, player):
    game.text(skills=["Law"], hidden=True)
    rename(gm, "Customs")
    player.upload("characters", "Name,Customs\nIlse,1"), player.upload("characters", "Name,Law\nIlse,2")
    assert player.sheets()["Ilse"] == {"Customs": (1, 0), "Law": (2, 0)}


@pytest.mark.parametrize("who", ["gm", "player"])
def test_a_new_character_or_book_with_a_skills_old_name_makes_no_second_skill(request, gm, ilse, who):
    rename(gm, "Statutes", "Customs")
    reply = request.getfixturevalue(who).upload("characters", "Name,LAW\nOdo,3")
    assert reply.json()["warnings"] == ["LAW is now called Customs, and is saved under that name."]
    assert first(gm.upload("texts", 'Title,Skills,Die\nNew,"Law, Statutes",d6'))["skills"] == ["Customs"]
    assert (gm.sheets()["Odo"], len(gm.list("skills/"))) == ({"Customs": (3, 0)}, 1)


def test_a_column_that_is_a_skill_only_in_this_campaign_is_still_read_once_renamed(game, gm):
    game.character(Luck=1)
    gm.patch(f"skills/{gm.list('skills/')[0]['id']}/", name="Fortune")
    gm.upload("characters", "Name,Luck,Law\nOdo,3,1")
    assert gm.sheets()["Odo"]["Fortune"] == (3, 0)


def test_a_file_with_two_skills_that_were_merged_does_not_split_them_again(gm):
    table = "Name,Law,Customs\nIlse,5,{}"
    gm.learn(first(gm.upload("characters", table.format(2)))["id"])
    customs, law = (each["id"] for each in gm.list("skills/"))
    gm.post(f"skills/{law}/merge/", into=customs)
    assert first(gm.upload("characters", table.format(2)))["outcome"] == "unchanged"
    gm.upload("characters", table.format(7), learned="add")
    assert gm.sheets() == {"Ilse": {"Customs": (8, 1)}}
    assert list(disagreements(Campaign.objects.get(pk=gm.campaign))) == []


def test_a_character_who_was_renamed_here_is_still_found_by_their_files_name(game, gm, player):
    ilse = first(player.upload("characters", sheet(1)))["id"]
    player.patch(f"characters/{ilse}/", name="Ilse the Grey")
    assert [first(each.upload("characters", sheet(2)))["id"] for each in (player, gm)] == [ilse, ilse]
    assert Importer(game.bert).upload("characters", sheet(3), preview=True).json()["warnings"] == []
    both = gm.upload("characters", "Name,Law\nIlse,1\nIlse the Grey,2", preview=True).json()["results"]
    assert [each["id"] for each in both] == [None, ilse]
    game.character(game.anna, "Ilse")
    assert "More than one" in player.upload("characters", sheet(4)).json()["character"][0]


def test_the_character_whom_a_file_was_said_to_mean_is_remembered(game, player):
    grey = game.character(game.anna, "The Grey")
    player.upload("characters", sheet(1), character=grey)
    assert first(player.upload("characters", sheet(2)))["id"] == grey


@pytest.mark.parametrize("states", [["retired"], ["active", "retired"]], ids=["declined", "retired"])
def test_a_player_may_import_afresh_under_the_name_of_a_character_who_is_out_of_their_hands(gm, player, states):
    gm.patch("", sheet_control="gm")
    old = first(player.upload("characters", sheet(99)))["id"]
    for state in states:
        gm.patch(f"characters/{old}/", state=state)
    reply = player.upload("characters", sheet(9))
    assert (first(reply)["outcome"], first(reply)["state"], reply.json()["warnings"]) == ("created", "pending", [])


def test_each_character_that_a_gm_imports_gets_the_starting_downtime(gm):
    gm.patch("", starting_downtime=12)
    assert [each["downtime"] for each in gm.upload("characters", "Name,Law\nA,1\nB,2").json()["results"]] == [12, 12]
