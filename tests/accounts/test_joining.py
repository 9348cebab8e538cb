"""From an invite to a first roll, with no password."""

import copy
import json

import pytest
from django.contrib.sessions.models import Session

from campaigns.actions import invites
from campaigns.models import Campaign, Character, Invite
from tests.cast import PASSWORD, Game, Person
from tests.clocks import let_pass
from tests.newcomers import FIELD, NEW_PASSWORD, Phone, invite_path, newcomer
from tests.transfer.saga import download, exported, upload
from yaosc_web.accounts.models import User


def names(game):
    return [member["name"] for member in game.gm.list("members/")]


def asked_for(game):
    page = Phone().get(invite_path(game))
    return page.context["skills"], set(page.context["form"].fields)


def test_one_form_makes_the_account_and_a_character_who_can_roll(game):
    game.gm.patch("", starting_downtime=30)
    project = game.project(skills=["Lore"], cost=1)
    phone = newcomer(game, skills_name=["Lore", "Runes"], skills_score=["4", ""])
    [wren] = game.gm.list("characters/")
    assert (wren["name"], wren["owner"], wren["downtime"]) == ("Wren", "Cass", 30)
    assert [(line["name"], line["score"]) for line in wren["skills"]] == [("Lore", 4)]
    assert not phone.user.has_usable_password()
    phone.submit(game.gm.page(), game.gm.page(f"{project}attempt/"), character=wren["id"], agreed=[])
    assert [game.gm.list("log/")[0][name] for name in ("kind", "actor")] == ["attempt", "Cass"]


def test_joining_needs_no_other_invitation_on_a_closed_site(game, settings):
    settings.INVITE_ONLY = True
    assert not newcomer(game).user.is_host


def test_the_screen_asks_only_for_what_the_campaign_openly_uses(game):
    assert asked_for(game) == ([], {"name", "character"})
    game.character(game.anna, Cooking=3)
    game.character(name="Pellam", npc=True, Poisons=9)
    game.text(skills=["Necromancy"], hidden=True)
    game.project(skills=["Treason"], draft=True, limit="intelligence")
    game.project(skills=["Spying"], private=True)
    assert asked_for(game) == ([], {"name", "character"})
    game.text(skills=["Runes"])
    game.project(skills=["Lore"], limit="intelligence")
    assert asked_for(game) == (["Lore", "Runes"], {"name", "character", "skills", "intelligence"})


def test_a_character_waits_where_the_gm_approves_them(game):
    game.gm.patch("", sheet_control="gm")
    assert "The GM looks over each new character" in Phone().get(invite_path(game)).text
    newcomer(game)
    assert [each["state"] for each in game.gm.list("characters/")] == ["pending"]


def test_someone_can_join_with_no_character_and_ask_for_one(game):
    game.gm.post("characters/", name="Stray", owner=None)
    assert "Is one of these yours?" in newcomer(game, character="").get(game.gm.page()).text


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"name": " "}, "required"),
        ({"name": "\u200b"}, "A name has 1 to 40 characters"),
        ({"name": "x" * 41}, "40"),
        ({"name": " ANNA\u200b"}, "already called"),
        ({"skills_score": "900"}, "a score is from"),
        ({"character": ""}, "Whose numbers are these?"),
    ],
)
def test_a_refused_form_keeps_what_was_typed_and_leaves_nothing_behind(game, typed, complaint):
    sent = {"name": "Cass", "character": "Wren", "skills_name": "Lore", "skills_score": "4"} | typed
    page = Phone().submit(invite_path(game, max_uses=1), **sent)
    assert (page.status_code, complaint in page.text) == (400, True)
    assert f'value="{sent["skills_score"]}"' in page.text
    assert (User.objects.count(), Character.objects.count(), Invite.objects.last().uses) == (3, 0, 0)


def test_fetching_a_link_spends_nothing_and_stores_nothing(game):
    link = invite_path(game, max_uses=1)
    assert [Phone().get(link).status_code, Phone().head(link).status_code] == [200, 200]
    assert (Invite.objects.last().uses, Session.objects.count(), User.objects.count()) == (0, 0, 3)


def test_a_gms_link_makes_no_account_without_a_password(game):
    link = invite_path(game, role="gm")
    phone = Phone()
    assert "Make an account" in phone.submit("/code/", link, name="Cass", character="Wren").text
    assert User.objects.count() == 3


@pytest.mark.parametrize("most", [1, None])
@pytest.mark.parametrize("cookies", ["dropped", "kept"])
def test_a_double_tap_joins_once_and_logs_in(game, most, cookies):
    phone, link = Phone(), invite_path(game, max_uses=most)
    sent = phone.form_at(link) | {"name": "Cass", "character": "Wren"}
    before = copy.deepcopy(phone.cookies)
    phone.post(link, sent)
    if cookies == "dropped":
        phone.cookies = before
    assert phone.post(link, sent, follow=True).request["PATH_INFO"] == game.gm.page()
    assert (phone.user.username, names(game)[3:], Character.objects.count()) == ("Cass", ["Cass"], 1)


@pytest.fixture
def reply_lost(game):
    phone, link = Phone(), invite_path(game, max_uses=1)
    sent = phone.form_at(link) | {"name": "Cass", "character": "Wren"}
    before = copy.deepcopy(phone.cookies)
    phone.post(link, sent)
    phone.cookies = before
    return phone, link


def test_after_a_lost_reply_the_link_carries_on_but_only_in_that_browser(game, reply_lost):
    phone, link = reply_lost
    other = Phone()
    assert other.submit("/code/", link, name="Cass", character="Wren").status_code == 404
    assert other.user.is_anonymous
    assert "You have joined, Cass" in phone.get(link).text
    assert phone.submit(link).request["PATH_INFO"] == game.gm.page()


def test_a_form_that_is_edited_after_a_lost_reply_says_which_was_kept(game, reply_lost):
    phone, link = reply_lost
    Invite.objects.update(max_uses=None)
    assert "with what you sent first" in phone.submit(link, name="Cassie", character="Robin").text
    assert names(game)[3:] == ["Cass"]


def test_a_lost_reply_lets_nobody_in_much_later(reply_lost, monkeypatch):
    phone, link = reply_lost
    let_pass(monkeypatch, hours=2)
    assert (phone.submit("/code/", link).status_code, phone.user.is_anonymous) == (404, True)


def test_the_next_person_at_a_shared_computer_joins_as_themselves(game):
    phone, link = Phone(), invite_path(game)
    for name in ("Cass", "Dara"):
        phone.submit(link, name=name, character=f"{name}'s own")
        assert phone.user.username == name
        phone.submit("/accounts/logout/sure/", "/accounts/logout/")


def test_deleting_one_annas_account_leaves_the_others_name_in_her_log(db):
    games = Game("a"), Game("b")
    first, _ = phones = [newcomer(game, "Anna") for game in games]
    for game, phone in zip(games, phones, strict=True):
        game.gm.patch(f"characters/{game.character()}/", owner=phone.user.username)
        game.gm.post(f"members/{phone.member}/code/")
    first.submit("/accounts/delete/", word="Delete")
    assert ["Anna" in json.dumps(exported(game.gm)) for game in games] == [False, True]


def test_a_second_anna_at_one_table_is_asked_whether_she_is_the_first(game):
    page = Phone().submit(invite_path(game), name="Anna", character="Wren")
    assert "log in with a code" in page.text
    assert newcomer(game, "Anna  B.").user.username == "AnnaB"
    assert names(game)[-1] == "Anna B."


def test_an_account_that_joins_a_table_with_its_name_is_numbered_and_can_be_renamed(game):
    cass = Person("cass")
    newcomer(game, "Cass")
    cass.post(f"/api/v1/invites/{game.gm.post('invites/')['code']}/accept/")
    assert names(game)[3:] == ["Cass", "cass 2"]
    member = f"members/{game.gm.list('members/')[-1]['id']}/"
    assert "already called" in game.gm.patch(member, 400, name="CASS")["name"][0]
    game.anna.patch(member, 403, name="Fool")
    game.gm.browser().post(game.gm.page(f"{member}name/"), {"name": "Tall Cass"})
    assert names(game)[-1] == "Tall Cass"


@pytest.mark.parametrize(("name", "username"), [("🐉", "player"), ("=1+1 <b>", "1+1b"), ("Ｋim Lee", "KimLee")])
def test_any_name_gives_a_username_that_logs_in_once_there_is_a_password(game, name, username):
    phone = newcomer(game, name)
    assert f"log in as {username}." in phone.submit("/accounts/password/", **NEW_PASSWORD).text
    other = Phone()
    other.submit("/accounts/login/", username=username.upper(), password=NEW_PASSWORD["new_password1"])
    assert other.user == phone.user
    assert "<b> added" not in other.get(game.gm.page("log/")).text
    assert b",=1" not in download(game.gm, "log/csv/")


def test_one_link_opens_only_so_many_accounts_even_if_they_leave(game, monkeypatch, settings):
    monkeypatch.setattr(invites, "MOST_NEW_ACCOUNTS", 2)
    settings.INVITE_ONLY, link = True, invite_path(game)
    for _ in range(2):
        Phone().submit(link, name="Cass")
        game.gm.delete(f"members/{game.gm.list('members/')[-1]['id']}/")
    assert "2 people have joined with this link" in Phone().submit(link, name="Cass").text
    signing_up = {"username": "dara", "password1": PASSWORD, "password2": PASSWORD}
    assert "2 people have joined" in Phone().submit(f"/accounts/signup/?next={link}", **signing_up).text
    assert User.objects.count() == 5
    Person("dara").post(f"/api/v1/invites/{link.split('/')[2]}/accept/")


def test_a_campaign_whose_storage_is_full_opens_no_account(game, settings):
    link, settings.STORAGE_LIMIT = invite_path(game), 1000
    Campaign.objects.update(size=1001)
    assert "Nothing was saved" in Phone().submit(link, name="Cass").text
    assert User.objects.count() == 3


def test_two_tables_can_each_have_an_anna(db):
    first, second = Game("a"), Game("b")
    phones = [newcomer(game, "Anna") for game in (first, second)]
    assert [phone.user.username for phone in phones] == ["Anna", "Anna2"]
    member = second.gm.list("members/")[-1]
    assert (member["name"], member["username"]) == ("Anna", "Anna2")
    assert second.gm.list("log/")[0]["summary"].startswith("Anna added Wren")
    assert second.gm.patch(f"characters/{second.character()}/", owner="Anna2")["owner_name"] == "Anna"
    assert second.gm.list("log/")[0]["summary"].startswith("bgm handed Ilse to Anna")
    assert [row["player"] for row in exported(second.gm)["characters"]] == ["Anna", "Anna"]
    assert b"Anna2" not in download(second.gm, "log/csv/")
    pages = [second.gm.browser().get(second.gm.page(path)).text for path in ("", "characters/", "log/")]
    pages.append(second.gm.browser().get(second.gm.page(f"characters/{Character.objects.last().pk}/")).text)
    assert [("Anna" in page, "Anna2" in page) for page in pages] == [(True, False)] * 4


def test_after_an_import_the_second_anna_is_known_by_her_name(game):
    Person("Åsa")
    newcomer(game, "Åsa")
    game.gm.campaign = upload(game.gm, exported(game.gm))["id"]
    phone = newcomer(game, "åsa", character="")
    assert (
        'class="primary"' in phone.get(game.gm.page()).text.partition("Played by Åsa before")[2].partition("</li>")[0]
    )


def test_a_gm_can_remind_a_player_of_their_username(game):
    phone = newcomer(game, "Cass Lee")
    phone.submit("/accounts/password/", **NEW_PASSWORD)
    pages = [person.browser().get(game.gm.page("characters/")).text for person in (game.gm, game.anna)]
    assert ["logs in as CassLee" in page for page in pages] == [True, False]


def test_deleting_the_second_annas_account_takes_her_name_out_of_an_imported_copy(game):
    Person("Åsa")
    phone = newcomer(game, "Åsa")
    game.gm.campaign = upload(game.gm, exported(game.gm))["id"]
    phone.submit("/accounts/delete/", word="delete")
    assert "Åsa" not in str(exported(game.gm))


def test_someone_invited_to_the_demo_has_time_to_roll(game):
    game.gm.campaign = game.gm.post("/api/v1/campaigns/demo/")["id"]
    newcomer(game, character="Sable")
    time = {each["name"]: each["downtime"] for each in game.gm.list("characters/")}
    assert (time["Sable"], time["Wren"]) == (30, 21)


def test_a_second_anna_who_has_an_account_is_told_her_name_at_the_table(game):
    phone = newcomer(Game("other"), name="Anna")
    phone.submit("/accounts/password/", **NEW_PASSWORD)
    assert "so here you are Anna 2" in phone.submit(invite_path(game)).text
    assert "so here you are" not in phone.submit(invite_path(Game("third"))).text


def test_a_removed_player_is_told_why_the_same_link_now_needs_a_password(game):
    phone = newcomer(game)
    game.gm.delete(f"members/{phone.member}/")
    assert "or one that you have left" in phone.get(invite_path(game)).text


@pytest.mark.parametrize("then", [14, 2])
def test_a_newcomer_is_asked_about_what_looks_like_an_intelligence_score(game, then):
    game.project(limit="intelligence")
    phone, path = Phone(), invite_path(game)
    typed = phone.form_at(path) | {"name": "Cass", "character": "Wren", "intelligence": 14}
    asked = phone.post(path, typed)
    assert ("ability score of 14 gives +2" in asked.text, game.gm.list("characters/")) == (True, [])
    phone.post(path, typed | dict(FIELD.findall(asked.text)) | {"intelligence": then})
    assert [each["intelligence"] for each in game.gm.list("characters/")] == [then]
