"""A browser shows only the second tap's reply. The first's cookies may or may not have reached it by then."""

import copy
import re

import pytest
from django.contrib.auth import get_user
from django.test import Client

from tests.cast import Person
from tests.clocks import let_pass
from tests.servers import PASSWORD
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import TRIES_FOR_A_NAME, reset_path, set_password
from yaosc_web.accounts.tokens import issue_token

NEW = "a different phrase"
CHOICE = {"new_password1": NEW, "new_password2": NEW}
HIDDEN_FIELD = re.compile(r'<input (?:type="hidden"|hidden) name="(\w+)"[^>]* value="([^"]*)"')
BRIN = {"username": "brin", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def browser(db):
    return Client(enforce_csrf_checks=True)


@pytest.fixture(params=["first reply dropped", "first reply's cookies kept"])
def double_tap(request, browser):
    def tap(address, action=None, **typed):
        page = browser.get(address, follow=True)
        action = action or page.request["PATH_INFO"]
        fields = dict(HIDDEN_FIELD.findall(page.text)) | typed
        before = copy.deepcopy(browser.cookies)
        assert browser.post(action, fields).status_code == 302
        if request.param == "first reply dropped":
            browser.cookies = before
        landed = browser.post(action, fields, follow=True)
        assert (landed.status_code, bool(landed.redirect_chain)) == (200, True)
        return landed

    return tap


def test_sign_up_logs_in_and_goes_on(browser, double_tap):
    assert double_tap("/accounts/signup/?next=/accounts/", **BRIN).request["PATH_INFO"] == "/accounts/"
    assert get_user(browser) == User.objects.get()


def test_the_first_sign_up_of_a_closed_site_logs_in(browser, double_tap, settings):
    settings.INVITE_ONLY = True
    double_tap("/accounts/signup/", **BRIN)
    assert get_user(browser).username == "brin"


@pytest.mark.parametrize("role", ["player", "gm"])
def test_sign_up_with_a_link_for_one_person_reaches_the_campaign(browser, double_tap, settings, game, role):
    settings.INVITE_ONLY = True
    link = f"/join/{game.gm.post('invites/', role=role, max_uses=1)['code']}/"
    assert double_tap(f"/accounts/signup/?next={link}", **BRIN).request["PATH_INFO"] == game.gm.page()
    assert get_user(browser).username == "brin"


@pytest.mark.parametrize("role", ["player", "gm"])
def test_joining_with_a_link_for_one_person_reaches_the_campaign(browser, double_tap, game, role):
    browser.force_login(Person("cass").user)
    link = f"/join/{game.gm.post('invites/', role=role, max_uses=1)['code']}/"
    assert double_tap(link).request["PATH_INFO"].startswith(game.gm.page())
    assert game.gm.list("invites/")[-1]["uses"] == 1


def test_a_spent_gms_link_promotes_nobody(game):
    accept = f"/api/v1/invites/{game.gm.post('invites/', role='gm', max_uses=1)['code']}/accept/"
    game.anna.post(accept)
    game.bert.post(accept, 404)


def test_log_in_goes_on(browser, double_tap, ada):
    landed = double_tap("/accounts/login/?next=/accounts/", username="Ada", password=PASSWORD)
    assert (landed.request["PATH_INFO"], get_user(browser)) == ("/accounts/", ada)


def test_log_out_logs_out(browser, double_tap, ada):
    browser.force_login(ada)
    double_tap("/accounts/", "/accounts/logout/")
    assert get_user(browser).is_anonymous


def test_a_reset_logs_in(browser, double_tap, ada):
    assert "Your new password is set" in double_tap(reset_path(ada), **CHOICE).text
    assert get_user(browser) == ada


def test_a_change_of_password_keeps_the_login(browser, double_tap, ada):
    browser.force_login(ada)
    assert "Your password is changed" in double_tap("/accounts/password/", password=PASSWORD, **CHOICE).text
    assert get_user(browser) == ada


def test_two_changes_that_overlap_give_the_same_login(ada):
    first, second = User.objects.get(), User.objects.get()
    for user in (first, second):
        set_password(user=user, password=NEW)
    assert first.get_session_auth_hash() == User.objects.get().get_session_auth_hash()


def test_deleting_an_account_says_that_it_is_deleted(browser, double_tap, ada):
    browser.force_login(ada)
    assert "Your account is deleted" in double_tap("/accounts/delete/", password=PASSWORD).text
    assert not User.objects.exists()


def test_an_expired_login_is_not_told_that_its_account_is_deleted(client, ada):
    assert "/login/" in client.post("/accounts/delete/", {"username": "ada", "password": PASSWORD}).url


def test_revoke_revokes_one_token(browser, double_tap, ada):
    browser.force_login(ada)
    (first, _), (second, _) = (issue_token(user=ada, name=name) for name in ("Dice bot", "Calendar"))
    assert "no longer works" in double_tap("/accounts/", f"/accounts/tokens/{first.pk}/revoke/").text
    assert list(ada.tokens.all()) == [second]


def test_a_taken_name_lets_in_nobody_without_its_password_and_gives_no_more_guesses(client, ada):
    for password in [NEW] * TRIES_FOR_A_NAME + [PASSWORD]:
        page = client.post("/accounts/signup/", {"username": "ada", "password1": password, "password2": password})
        assert "already exists" in page.text
    assert get_user(client).is_anonymous


def test_wanting_an_old_accounts_name_locks_nobody_out(client, ada, monkeypatch):
    let_pass(monkeypatch, minutes=2)
    for _ in range(TRIES_FOR_A_NAME):
        client.post("/accounts/signup/", {**BRIN, "username": "ada", "password1": NEW})
    assert client.post("/accounts/login/", {"username": "ada", "password": PASSWORD}).status_code == 302


def test_a_stale_login_form_for_someone_else_is_still_refused(browser, ada):
    browser.force_login(ada)
    assert browser.post("/accounts/login/", {"username": "brin", "password": PASSWORD}).status_code == 403
