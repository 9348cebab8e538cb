"""Each of the app's forms, used without JavaScript, does what it says."""

import pytest

from campaigns.models import Campaign
from tests.cast import Person, id_of
from tests.forms import form_at


@pytest.fixture
def ilse(game):
    return game.character(game.anna, downtime=100, Lore=3)


def member(game, name):
    return next(each for each in game.gm.list("members/") if each["username"] == name)


def test_a_player_makes_a_character_with_a_sheet(game):
    game.project(limit="skill", skills=["Lore"], secondary_skills=["Law"], less_intelligence=True, template=True)
    lines = {"skills_name": ["Lore", "Heal", ""], "skills_score": ["3", "", ""], "skills_ranks": ["1", "", ""]}
    form_at(game.anna, "characters/new/").save(name="Ilse", intelligence=2, **lines)
    [made] = game.gm.list("characters/")
    assert (made["name"], made["owner"], made["intelligence"], made["npc"]) == ("Ilse", "anna", 2, False)
    assert [(line["name"], line["score"], line["ranks"]) for line in made["skills"]] == [("Heal", 0, 0), ("Lore", 3, 1)]


def test_a_gm_makes_an_npc_and_hands_a_character_over(game, ilse):
    form_at(game.gm, "characters/new/?npc").save(name="Sage")
    form_at(game.gm, f"characters/{ilse}/edit/").save(owner="bert")
    assert [(each["owner"], each["npc"]) for each in game.gm.list("characters/")] == [("bert", False), ("gm", True)]


def test_emptying_a_skills_name_takes_it_off_the_sheet(game, ilse):
    form_at(game.anna, f"characters/{ilse}/edit/").save(skills_name=[""])
    assert game.sheet(ilse)["skills"] == []


def test_a_player_retires_a_character_and_the_gm_brings_them_back(game, ilse):
    for person, state in ((game.anna, "retired"), (game.gm, "active")):
        form_at(person, f"characters/{ilse}/state/").save()
        assert game.sheet(ilse)["state"] == state


def test_time_is_advanced_granted_and_spent(game, ilse):
    form_at(game.gm, "advance/").save(amount=7)
    form_at(game.gm, "advance/").save(amount=20, clock="stays")
    form_at(game.anna, "spend/").save(amount=4, note="Carousing")
    assert (game.sheet(ilse)["downtime"], game.gm.get("")["today"]) == (123, 7)


def test_a_check_is_rolled_and_its_result_is_on_the_next_page(game, ilse):
    form = form_at(game.gm, "check/")
    response = form.save(skill="Lore", die=100, modifier=-1, dice="00")
    assert "100 is over 2 (score 3, modifier -1)." in form.client.get(response.url).content.decode()


def test_a_text_is_made_studied_switched_and_duplicated(game, ilse):
    form_at(game.gm, "texts/new/").save(text_title="Marginalia", skills="Lore, Heal", die="points", points=3, cost=5)
    text = f"texts/{game.gm.list('texts/')[0]['id']}/"
    form_at(game.anna, f"{text}study/").save(skill="Heal", times=5)
    assert (game.skill(ilse, "Heal")["score"], game.sheet(ilse)["downtime"]) == (3, 85)
    for switch, field, value in (
        ("hide", "hidden", True),
        ("reveal", "hidden", False),
        ("archive", "archived", True),
        ("restore", "archived", False),
    ):
        form_at(game.gm, f"{text}switch/").save(switch=switch)
        assert game.gm.get(text)[field] is value
    form_at(game.gm, f"{text}duplicate/").save()
    assert [each["title"] for each in game.gm.list("texts/")] == ["Marginalia", "Marginalia (copy)"]


def test_lessons_are_offered_changed_attended_and_withdrawn(game, ilse):
    odo = game.character(game.bert)
    form_at(game.anna, "lessons/new/").save(skill="Lore", student=odo)
    lesson = f"lessons/{game.gm.list('lessons/')[0]['id']}/"
    form_at(game.anna, f"{lesson}edit/").save(count="")
    form_at(game.bert, f"{lesson}attend/").save()
    assert game.gm.get(lesson).items() >= {"teacher": ilse, "student": odo, "count": None, "given": 1}.items()
    form_at(game.bert, f"{lesson}withdraw/").save()
    assert game.gm.list("lessons/") == []


def test_the_table_is_closed_and_opened(game):
    for is_open in (False, True):
        form_at(game.gm, "settings/open/").save(rolls_open=is_open)
        assert game.gm.get("")["rolls_open"] is is_open


def test_a_link_takes_a_newcomer_to_their_first_character_until_it_is_revoked(game):
    form_at(game.gm, "invites/new/").save()
    invite = game.gm.list("invites/")[-1]
    assert Person("cora").browser().post(invite["url"]).url == game.gm.page("characters/new/")
    form_at(game.gm, f"invites/{invite['id']}/revoke/").save()
    assert Person("dirk").browser().post(invite["url"]).status_code == 404


def test_a_co_gms_link_is_for_one_person_unless_told_otherwise(game):
    form_at(game.gm, "invites/new/").save(role="gm")
    assert game.gm.list("invites/")[-1].items() >= {"role": "gm", "max_uses": 1}.items()


def test_members_are_promoted_removed_and_given_the_campaign(game):
    anna, bert, gm = (f"members/{member(game, name)['id']}/" for name in ("anna", "bert", "gm"))
    form_at(game.gm, f"{anna}role/").save(role="gm")
    form_at(game.anna, f"{bert}remove/").save()
    form_at(game.gm, f"{anna}pass-on/").save()
    form_at(game.gm, f"{gm}remove/").save()
    assert [(each["username"], each["is_owner"]) for each in game.anna.list("members/")] == [("anna", True)]


def test_only_the_owner_deletes_a_campaign_and_only_by_typing_its_name(game, ilse):
    cora = game.join("cora", "gm")
    assert cora.browser().post(cora.page("settings/delete/"), {"name": "Saltmarket"}).status_code == 403
    form = form_at(game.gm, "settings/delete/").fail(name="Saltmarsh")
    assert Campaign.objects.exists()
    form.save(name="Saltmarket")
    assert not Campaign.objects.exists()


def test_a_cascade_takes_back_only_what_the_gm_was_shown(game, ilse):
    study = f"{game.text(points=5, cost=1)}study/"
    first, _ = (game.gm.post(study, character=ilse) for _ in range(2))
    form = form_at(game.gm, f"log/{first['id']}/void/")
    assert "Lore rises to 5" in form.html
    game.gm.post(study, character=ilse)
    form = form.fail(409, reason="Wrong book")
    assert ("Lore rises to 6" in form.html, game.skill(ilse)["score"]) == (True, 6)
    form.save()
    assert (game.skill(ilse)["score"], game.gm.get(f"log/{first['id']}/")["void_reason"]) == (3, "Wrong book")


def test_a_form_sent_twice_gives_time_once(game, ilse):
    for clock in ("moves", "stays"):
        form = form_at(game.gm, "advance/")
        form.save(amount=5, clock=clock)
        form.save(amount=5, clock=clock)
    assert game.sheet(ilse)["downtime"] == 110


def test_a_player_may_not_send_dice_that_the_form_did_not_ask_for(game, ilse):
    path = game.anna.page(f"texts/{id_of(game.text())}/study/")
    assert game.anna.browser().post(path, {"character": ilse, "dice": "1"}).status_code == 403
    assert game.sheet(ilse)["downtime"] == 100


@pytest.mark.parametrize(
    ("path", "kept", "bad", "label"),
    [
        ("advance/", {"note": "Winter"}, {"amount": "0"}, "How many days"),
        ("advance/", {"note": "Winter", "clock": "stays"}, {"amount": "9" * 30}, "How many days"),
        ("check/", {"skill": "Lore"}, {"dice": "21"}, "Dice rolled at the table"),
        ("check/", {"skill": "Lore"}, {"modifier": "lots"}, "Modifier"),
        ("characters/new/", {"name": "Odo", "skills_name": "Lore"}, {"skills_score": "201"}, "Skills"),
        ("texts/new/", {"text_title": "Runes", "skills": "Lore"}, {"ceiling": "999"}, "Teaches up to a score of"),
        ("texts/new/", {"text_title": "Runes", "skills": "Lore", "die": "points"}, {"points": "11"}, "Points"),
        ("lessons/new/", {"skill": "Lore"}, {"count": "0"}, "How many lessons"),
        ("settings/rules/", {"name": "Renamed"}, {"study_cost": "-1"}, "Downtime that a period"),
        ("invites/new/", {"role": "gm"}, {"days": "9" * 30}, "Days until the link expires"),
    ],
)
def test_invalid_input_names_its_field_keeps_what_was_typed_and_saves_nothing(game, ilse, path, kept, bad, label):
    before = game.gm.get("")
    form = form_at(game.gm, path).fail(**kept, **bad)
    assert form.complaints.startswith(label)
    assert {name: form.values.getlist(name)[0] for name in kept | bad} == kept | bad
    assert game.gm.get("") == before


def test_two_gms_who_both_let_the_week_pass_pass_one_and_a_grant_does_not_mind(game):
    odo = game.character(game.anna, "Odo", downtime=0)
    first, second, grant = (form_at(game.gm, path) for path in ("advance/", "advance/", f"advance/?to={odo}"))
    assert first.save(amount="7").url == first.save(amount="7").url
    again = second.fail(409, amount="7")
    assert "It is now day 7" in again.complaints
    grant.save(amount="1")
    assert (game.gm.get("")["today"], game.sheet(odo)["downtime"]) == (7, 8)
    again.save()
    assert game.gm.get("")["today"] == 14
