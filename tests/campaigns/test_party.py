"""The Party page, and characters' comings and goings."""

import pytest

from tests.cast import Game, Person
from tests.forms import form_at
from yaosc_web.accounts.actions import delete_account

pytestmark = pytest.mark.django_db


def page(person, path=""):
    return " ".join(person.browser().get(person.page(path), follow=True).text.split())


def test_party_holds_the_people_and_only_a_gm_has_setup():
    game = Game()
    for path in ("characters/", "settings/"):
        party = page(game.anna, path)
        assert all(words in party for words in ("<b>bert</b>", "Leave", "House rules", "The party"))
        assert not any(words in party for words in (">People<", ">Setup<", "Open links"))
    assert "Open links" in page(game.gm, "characters/")
    assert "<b>bert</b>" not in page(game.gm, "settings/")


def test_a_member_who_opens_a_dead_invite_lands_in_the_campaign_and_gains_nothing():
    game = Game()
    for role in ("player", "gm"):
        invite = game.gm.post("invites/", role=role)
        game.gm.patch(f"invites/{invite['id']}/", revoked=True)
        link, browser = f"/join/{invite['code']}/", game.anna.browser()
        assert browser.get(link).url == browser.post(link).url == game.anna.page()
        assert Person(f"not a {role}").browser().get(link).status_code == 404
    assert game.anna.get("")["role"] == "player"


def test_a_declined_character_is_explained_and_the_next_one_gets_the_starting_downtime():
    game = Game(sheet_control="gm", starting_downtime=30)
    first = game.character(game.anna, downtime=0, Lore=99)
    assert f"characters/{first}/decline/" in page(game.gm)
    form, stale = (form_at(game.gm, f"characters/{first}/decline/") for _ in range(2))
    form.save(note="Too clever by half")
    assert "no longer waiting" in stale.fail(409).complaints
    assert not [need for need in game.gm.list("needs/") if need["kind"] == "approval"]
    home = game.anna.browser().get("/").text
    assert all(words in home for words in ("gm declined Ilse", "Too clever by half"))
    later = [game.character(game.anna, name, downtime=0) for name in ("Odo", "Pell")]
    assert [game.sheet(each)["downtime"] for each in later] == [30, 0]


def test_the_log_names_whom_a_character_was_handed_to_until_their_account_is_deleted():
    game = Game()
    game.gm.patch(f"characters/{game.character(game.anna)}/", owner="bert")
    assert game.anna.list("log/")[0]["summary"] == "gm handed Ilse to bert."
    delete_account(user=game.bert.user)
    assert "bert" not in str(game.anna.list("log/"))


def test_a_score_with_no_skill_is_asked_about_but_an_emptied_name_takes_its_skill_off():
    game = Game()
    back = form_at(game.anna, "characters/new/").fail(name="Ilse", skills_name=["Lore", ""], skills_score=["3", "7"])
    assert "Which skill is the 7 for?" in back.complaints
    assert back.values.getlist("skills_score")[:2] == ["3", "7"]
    ilse = game.character(game.anna, Law=2, Lore=5)
    form = form_at(game.anna, f"characters/{ilse}/edit/")
    assert "the 9 for?" in form.fail(skills_name=["", "Lore", ""], skills_score=["2", "5", "9"]).complaints
    form.save(skills_name=["", "Lore"], skills_score=["2", "5"])
    assert [line["name"] for line in game.sheet(ilse)["skills"]] == ["Lore"]


def test_an_npcs_offer_has_no_end_unless_one_is_given_and_a_player_characters_is_one_lesson():
    game = Game()
    ilse, sage = game.character(game.anna, Lore=5), game.character(name="Sage", npc=True, Lore=9)
    for person, query in ((game.gm, ""), (game.gm, f"?teacher={ilse}"), (game.anna, "")):
        form_at(person, f"lessons/new/{query}").save(skill="Lore")
    offers = sorted((each["id"], each["teacher"], each["count"]) for each in game.gm.list("lessons/"))
    assert [each[1:] for each in offers] == [(sage, None), (ilse, 1), (ilse, 1)]


def test_a_teacher_sees_their_offers_and_the_lessons_given():
    game = Game()
    ilse, odo = game.character(game.anna, Lore=5), game.character(game.bert, "Odo", Lore=2)
    offer = game.anna.post("lessons/", teacher=ilse, skill="Lore", die=6, count=1)["id"]
    lesson = game.gm.post(f"lessons/{offer}/attend/", character=odo, dice=[1, 1])
    shown = page(game.anna, f"characters/{ilse}/")
    assert all(words in shown for words in ("Teaching", "no lessons left", "1 given", "1 lesson · Lore +1"))
    game.void(lesson)
    assert game.anna.get(f"characters/{ilse}/journal/")["students"] == []


def test_a_teachers_offers_go_while_they_are_retired():
    game = Game()
    sage, odo = game.character(name="Sage", npc=True, Lore=9), game.character(game.bert, "Odo", Lore=2)
    game.gm.post("lessons/", teacher=sage, skill="Lore", die=6)
    for state, offers in (("retired", 0), ("active", 1)):
        game.gm.patch(f"characters/{sage}/", state=state)
        assert len(game.bert.list("lessons/")) == len(game.bert.list(f"characters/{odo}/options/")) == offers


def test_a_players_new_sheet_lists_the_skills_in_use_and_keeps_those_with_a_number():
    game = Game()
    game.project(skills=["Athletics", "Persuasion"])
    form = form_at(game.anna, "characters/new/")
    assert form.values.getlist("skills_name")[:3] == ["Athletics", "Persuasion", ""]
    form.save(name="Grog", skills_score=["3", "", "", "", ""])
    assert [(line["name"], line["score"]) for line in game.gm.list("characters/")[0]["skills"]] == [("Athletics", 3)]


def test_a_character_who_was_declined_is_not_in_the_recap():
    game = Game(sheet_control="gm")
    grog, _ = (game.anna.post("characters/", name=name)["id"] for name in ("Grog", "Pike"))
    form_at(game.gm, f"characters/{grog}/decline/").save()
    recap = game.gm.get("recap/")["markdown"]
    assert ("Grog" in recap, "Pike" in recap) == (False, True)
