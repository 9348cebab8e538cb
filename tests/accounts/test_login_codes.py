"""A code for another device, and a GM's code for a lost phone."""

import copy
import logging

import pytest
from django.contrib.auth.hashers import make_password

from campaigns.models import Member, Receipt
from campaigns.rules.refusals import Refused
from tests.cast import Game
from tests.clocks import let_pass
from tests.newcomers import NEW_PASSWORD, Phone, gms_code, newcomer, with_code
from yaosc_web.accounts import codes
from yaosc_web.accounts.models import LoginCode, Token, User
from yaosc_web.accounts.passwords import reset_path, set_password
from yaosc_web.hosting.logs import SecretFreeFormatter
from yaosc_web.notices.discord import linking
from yaosc_web.notices.discord.models import DiscordUser


@pytest.fixture
def cass(game):
    return newcomer(game)


@pytest.fixture(params=["their own", "the GM's"])
def code(request, game, cass):
    return cass.device_code() if request.param == "their own" else gms_code(game.gm, cass)


def summaries(person):
    return [entry["summary"] for entry in person.list("log/")]


def test_a_code_works_once_however_it_is_typed(code):
    assert with_code(f" {code.lower().replace('-', ' ')}").user.username == "Cass"
    again = with_code(code)
    assert (again.user.is_anonymous, codes.WRONG_CODE in again.page.text) == (True, True)


def test_a_code_lasts_for_minutes(code, monkeypatch):
    let_pass(monkeypatch, minutes=codes.MINUTES + 1)
    assert with_code(code).user.is_anonymous


def test_opening_a_codes_link_spends_nothing_and_tells_nothing(code):
    phone = Phone()
    assert "Cass" not in phone.get(f"/code/{code}/").text
    assert phone.user.is_anonymous
    phone.submit(f"/code/{code}/")
    assert phone.user.username == "Cass"


@pytest.mark.parametrize("cookies", ["dropped", "kept"])
def test_a_double_tap_logs_in(game, code, cookies):
    phone = Phone()
    sent = phone.form_at(f"/code/{code}/")
    before = copy.deepcopy(phone.cookies)
    phone.post("/code/", sent)
    if cookies == "dropped":
        phone.cookies = before
    assert phone.post("/code/", sent, follow=True).status_code == 200
    assert phone.user.username == "Cass"
    assert len(game.gm.list("log/", kind="code_used")) <= 1


def test_setting_a_password_ends_a_code(cass, code):
    cass.submit("/accounts/password/", **NEW_PASSWORD)
    assert with_code(code).user.is_anonymous


def test_an_address_has_only_so_many_guesses(code):
    for _ in range(codes.WRONG_TRIES):
        assert with_code("AAAAA-AAAAA").page.status_code == 400
    assert with_code(code).page.status_code == 429
    assert with_code(code, REMOTE_ADDR="192.0.2.7").user.username == "Cass"


def test_right_codes_use_up_no_guesses(cass):
    for _ in range(codes.WRONG_TRIES + 1):
        assert with_code(cass.device_code()).user.username == "Cass"


@pytest.mark.parametrize("typed", ["", "-", "\0", "🐉" * 10, "A" * 500])
def test_nonsense_is_a_wrong_code(cass, typed):
    assert with_code(typed).page.status_code == 400


def test_another_device_leaves_the_first_logged_in_and_the_log_alone(game, cass):
    log = summaries(game.gm)
    assert with_code(cass.device_code()).user == cass.user
    assert summaries(game.gm) == log


def test_someone_with_a_password_can_add_a_device_too(game):
    phone = Phone()
    phone.force_login(game.gm.user)
    assert with_code(phone.device_code()).user == game.gm.user


def test_asking_twice_gives_one_code_and_one_entry(game, cass):
    assert (cass.device_code(), gms_code(game.gm, cass)) == (cass.device_code(), gms_code(game.gm, cass))
    assert (LoginCode.objects.count(), len(game.gm.list("log/", kind="code_made"))) == (2, 1)


def test_the_table_is_told_of_a_gms_code_but_not_what_it_is(game, cass):
    pages = game.gm.browser()
    page = pages.post(game.gm.page(f"members/{cass.member}/code/new/"), {"key": "a"}, follow=True)
    code = page.context["code"]["code"]
    assert "no-store" in page["Cache-Control"]
    assert cass.user.is_authenticated
    with_code(code)
    assert summaries(game.anna)[:2] == [
        "Cass came back in with a GM's code. Their other devices are logged out.",
        "gm made a code to let Cass back in.",
    ]
    assert code[:5] not in str([game.gm.list("log/"), list(Receipt.objects.values())])
    assert "has been used" in pages.get(page.request["PATH_INFO"]).text


def test_a_gm_who_taps_their_own_link_spends_nothing_and_logs_nobody_out(game, cass):
    code, laptop = gms_code(game.gm, cass), Phone()
    laptop.force_login(game.gm.user)
    assert "You are logged in as gm, and this would end that" in laptop.get(f"/code/{code}/").text
    assert "You made this code for a player" in laptop.submit(f"/code/{code}/").text
    assert (laptop.user, cass.user.username) == (game.gm.user, "Cass")
    assert with_code(code).user.username == "Cass"


def test_a_gms_code_closes_every_other_way_in(game, cass):
    user, tablet = cass.user, with_code(cass.device_code())
    unspent = [cass.device_code(), gms_code(game.join("cogm", "gm"), cass)]
    User.objects.filter(pk=user.pk).update(email="thief@example.org")
    DiscordUser.objects.create(user=user, discord_id="1" * 18)
    hosts_link = reset_path(User.objects.get(pk=user.pk))

    new_phone = with_code(gms_code(game.gm, cass))
    assert new_phone.get(game.gm.page()).status_code == 200
    assert [old.get(game.gm.page()).status_code for old in (cass, tablet)] == [302, 302]
    assert [with_code(code).user.is_anonymous for code in unspent] == [True, True]
    assert (new_phone.user.email, DiscordUser.objects.count()) == ("", 0)
    assert "no longer works" in Phone().get(hosts_link, follow=True).text


def test_a_lost_phone_cannot_send_its_old_code_again(game, cass):
    tablet = Phone()
    sent = tablet.form_at(f"/code/{cass.device_code()}/")
    before = copy.deepcopy(tablet.cookies)
    tablet.post("/code/", sent)
    with_code(gms_code(game.gm, cass))
    tablet.cookies = before
    assert tablet.post("/code/", sent).status_code == 400


def test_a_request_already_under_way_from_the_lost_phone_opens_no_way_in(game, cass, settings):
    settings.DISCORD_PUBLIC_KEY = bytes(32)
    as_it_set_out = cass.user
    with_code(gms_code(game.gm, cass))
    with pytest.raises(Refused, match="logged out"):
        set_password(user=as_it_set_out, password="the thief's own")
    with pytest.raises(Refused, match="logged out"):
        codes.make_device_code(user=as_it_set_out)
    with pytest.raises(Refused, match="logged out"):
        linking.make_code(as_it_set_out)


# Most of these cannot be brought about through the site, which asks for a password first.
CHANGES = {
    "a password": lambda game, user: User.objects.filter(pk=user.pk).update(password=make_password("a long one")),
    "a GM's role": lambda game, user: Member.objects.filter(user=user).update(role="gm"),
    "another campaign": lambda game, user: Member.objects.create(user=user, campaign_id=Game("other").id),
    "another campaign instead": lambda game, user: Member.objects.filter(user=user).update(campaign=Game("other").id),
    "no campaign": lambda game, user: Member.objects.filter(user=user).delete(),
    "a token": lambda game, user: Token.objects.create(user=user, digest="0"),
    "the host's flag": lambda game, user: User.objects.filter(pk=user.pk).update(is_host=True),
    "a closed account": lambda game, user: User.objects.filter(pk=user.pk).update(is_active=False),
    "a maker who is no longer a GM": lambda game, user: Member.objects.filter(name="cogm").update(role="player"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_gms_code_is_checked_when_it_is_used(game, cass, change):
    user, code = cass.user, gms_code(game.join("cogm", "gm"), cass)
    CHANGES[change](game, user)
    stored = User.objects.get(pk=user.pk).password
    assert with_code(code).user.is_anonymous
    assert (User.objects.get(pk=user.pk).password, game.gm.list("log/", kind="code_used")) == (stored, [])


def test_only_a_gm_makes_a_code_and_only_for_someone_with_no_password(game, cass):
    members = game.gm.list("members/")
    assert [member["has_password"] for member in members] == [True, True, True, False]
    assert "has_password" not in game.anna.list("members/")[-1]
    assert game.gm.refused(f"members/{members[1]['id']}/code/") == "has_password"
    game.anna.post(f"members/{cass.member}/code/", 403)
    Game("other").gm.post(f"members/{cass.member}/code/", 404)
    assert game.gm.browser().get(game.gm.page("characters/")).text.count("Let back in") == 1


def test_a_gm_is_never_shown_the_code_that_a_player_made(game, cass):
    code = cass.device_code()
    assert code not in game.gm.browser().get(game.gm.page(f"members/{cass.member}/code/")).text


def test_a_code_is_hidden_in_the_servers_log(cass):
    record = logging.makeLogRecord({"msg": f"Error at /code/{cass.device_code()}/ in /code/yaosc_web/urls.py"})
    assert SecretFreeFormatter().format(record) == "Error at /code/[hidden]/ in /code/yaosc_web/urls.py"
