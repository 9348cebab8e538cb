"""What an account with no password may do, and how it is led to one."""

import copy
import io
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.utils import timezone

from campaigns.actions.campaign import create_campaign
from campaigns.actions.invites import accept_invite
from campaigns.models import Member
from campaigns.rules.refusals import Refused
from tests.cast import Game
from tests.clocks import let_pass
from tests.newcomers import NEW_PASSWORD, gms_code, invite_path, newcomer, with_code
from yaosc_web.accounts.models import Token, User
from yaosc_web.accounts.tokens import issue_token
from yaosc_web.play.demo import make_demo
from yaosc_web.transfer.importing import import_campaign

CAMPAIGN_FILE = Path(__file__).parent.parent / "fixtures/1.1.0/campaign.json"


@pytest.fixture
def cass(game):
    return newcomer(game)


def places(user):
    return list(Member.objects.filter(user=user).order_by("pk").values_list("role", flat=True))


def set_a_password(phone, page):
    """From the page that asks for one, to wherever that leads."""
    return phone.submit(f"{page.request['PATH_INFO']}?{page.request['QUERY_STRING']}", **NEW_PASSWORD)


ROADS = {
    "starting": lambda game, user: create_campaign(user=user, values={"name": "Mine"}),
    "the demo": lambda game, user: make_demo(user),
    "importing": lambda game, user: import_campaign(user=user, file=io.BytesIO(CAMPAIGN_FILE.read_bytes())),
    "a GM's invite": lambda game, user: accept_invite(user=user, code=game.gm.post("invites/", role="gm")["code"]),
    "a second table": lambda game, user: accept_invite(user=user, code=Game("other").gm.post("invites/")["code"]),
    "a token": lambda game, user: issue_token(user=user, name="Bot"),
}


@pytest.mark.parametrize("road", ROADS)
def test_the_actions_themselves_ask_for_a_password(game, cass, road):
    with pytest.raises(Refused) as refusal:
        ROADS[road](game, cass.user)
    assert (refusal.value.code, places(cass.user), Token.objects.count()) == ("needs_password", ["player"], 0)


def test_leaving_the_first_table_opens_no_second(game, cass):
    """The first table's GM may still be logged in as them."""
    game.gm.delete(f"members/{cass.member}/")
    cass.submit("/accounts/", invite_path(Game("other")))
    assert places(cass.user) == []


@pytest.mark.parametrize("values", [{"role": "gm"}, {"is_owner": True}])
def test_a_gm_cannot_promote_them_and_is_told_what_to_do(game, cass, values):
    refusal = game.gm.patch(f"members/{cass.member}/", 409, **values)
    assert (refusal["code"], "Ask them to set one" in refusal["detail"]) == ("needs_password", True)
    page = game.gm.page(f"members/{cass.member}/{'role' if 'role' in values else 'pass-on'}/")
    assert game.gm.browser().post(page, values).status_code == 409
    cass.submit("/accounts/password/", **NEW_PASSWORD)
    assert game.gm.patch(f"members/{cass.member}/", **values)["role"] == "gm"


def test_the_hosts_commands_give_them_no_campaign(cass):
    with pytest.raises(CommandError, match="password"):
        call_command("import_campaign", str(CAMPAIGN_FILE), "cass")


def test_an_account_that_the_host_has_just_made_can_be_given_a_campaign(db):
    call_command("reset_link", "dara", "--create", stdout=io.StringIO(), stderr=io.StringIO())
    call_command("import_campaign", str(CAMPAIGN_FILE), "dara", stdout=io.StringIO())
    assert places(User.objects.get()) == ["gm"]


@pytest.mark.parametrize("address", ["/campaigns/new/", "/campaigns/import/", "/accounts/email/"])
def test_a_page_that_needs_a_password_asks_for_one_and_carries_on(cass, address):
    page = cass.get(address, follow=True)
    assert "You need a password to" in page.text
    assert set_a_password(cass, page).request["PATH_INFO"] == address


def test_the_demo_asks_for_a_password_and_returns_to_its_button(cass):
    assert "Make a demo campaign" in set_a_password(cass, cass.submit("/", "/campaigns/demo/")).text


@pytest.mark.parametrize(("table", "role", "after"), [("own", "gm", ["gm"]), ("other", "player", ["player"] * 2)])
def test_an_invite_asks_for_a_password_and_carries_on(game, cass, table, role, after):
    link = invite_path(game if table == "own" else Game("other"), role=role, max_uses=1)
    assert f"/accounts/password/?next={link}" in cass.submit(link).text
    assert "Join as Cass" in cass.submit(f"/accounts/password/?next={link}", **NEW_PASSWORD).text
    cass.submit(link)
    assert places(cass.user) == after


def test_the_account_page_makes_no_token(cass):
    assert "Set a password first" in cass.submit("/accounts/", name="Bot").text
    assert not Token.objects.exists()


def test_a_first_password_puts_out_a_gm_who_had_come_in_as_them(game, cass):
    gms_own_phone = with_code(gms_code(game.gm, cass))
    players = with_code(gms_own_phone.device_code())
    players.submit("/accounts/password/?next=https://elsewhere.example/", **NEW_PASSWORD)
    assert (gms_own_phone.user.is_anonymous, players.user.has_usable_password()) == (True, True)


@pytest.mark.parametrize("cookies", ["dropped", "kept"])
def test_a_double_tap_sets_a_first_password_and_keeps_the_login(cass, cookies):
    sent = cass.form_at("/accounts/password/") | NEW_PASSWORD
    before = copy.deepcopy(cass.cookies)
    cass.post("/accounts/password/", sent)
    if cookies == "dropped":
        cass.cookies = before
    assert "Your password is set" in cass.post("/accounts/password/", sent, follow=True).text


def test_a_second_password_needs_the_first(cass):
    cass.submit("/accounts/password/", **NEW_PASSWORD)
    stored = cass.user.password
    cass.submit("/accounts/password/", new_password1="another one again", new_password2="another one again")
    assert cass.user.password == stored


def test_logging_out_warns_first(cass):
    assert "Log out without a password?" in cass.submit("/accounts/", "/accounts/logout/").text
    assert cass.user.is_authenticated
    cass.submit("/accounts/logout/sure/", "/accounts/logout/")
    assert cass.user.is_anonymous


@pytest.mark.parametrize("address", ["/accounts/login/", "/code/"])
def test_logging_in_as_someone_else_warns_first(cass, address):
    assert "with no password, and this would end that" in cass.get(address).text


def test_an_account_is_deleted_with_a_word(cass):
    assert "nothing was deleted" in cass.submit("/accounts/delete/", word="no").text
    assert "Your account is deleted" in cass.submit("/accounts/delete/", word="delete").text
    assert not User.objects.filter(username="Cass").exists()


def test_a_login_lasts_as_long_as_they_keep_coming(game, cass, monkeypatch):
    for _ in range(3):
        let_pass(monkeypatch, days=300)
        assert cass.get(game.gm.page()).cookies["sessionid"]["max-age"] == 365 * 24 * 3600
        assert (Session.objects.get().expire_date - timezone.now()).days == 364
        assert "sessionid" not in cass.get(game.gm.page()).cookies
    let_pass(monkeypatch, days=366)
    assert cass.get(game.gm.page()).status_code == 302
