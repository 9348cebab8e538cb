"""The first account of a site, which is its host's."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured, PermissionDenied, ValidationError
from django.db import connection

from tests.servers import PASSWORD
from yaosc_web.accounts import actions
from yaosc_web.accounts.admission import TRIES_AT_THE_CODE, WRONG_CODE, signup_path, stored_setup_code
from yaosc_web.accounts.models import User
from yaosc_web.hosting import environment
from yaosc_web.hosting.logs import SecretFreeFormatter

pytestmark = pytest.mark.django_db
BASE64 = "+B0jrphAPOY7pg92/AN0c9MN4yecczLMdwnx4OkG+1KU="


@pytest.fixture
def public(settings):
    settings.PUBLIC_URL, settings.BEHIND_TLS_PROXY, settings.INVITE_ONLY = "https://testserver", True, True


def sign_up(client, username="morgan", address="127.0.0.1", **more):
    fields = {"username": username, "password1": PASSWORD, "password2": PASSWORD, **more}
    return client.post("/accounts/signup/", fields, REMOTE_ADDR=address)


def hosts():
    return dict(User.objects.values_list("username", "is_host"))


def test_at_home_the_first_account_needs_no_code_and_alone_is_the_host(client):
    assert "Set-up code" not in client.get("/accounts/signup/").text
    sign_up(client)
    client.logout()
    sign_up(client, "brin")
    assert hosts() == {"morgan": True, "brin": False}


@pytest.mark.parametrize("invite_only", [True, False])
@pytest.mark.parametrize("code", ["", " - ", "abcd-efgh-jkmn-pqrs-tuvw", "ü" * 5000])
def test_on_a_public_site_the_first_account_is_refused_without_the_code(client, public, settings, invite_only, code):
    settings.INVITE_ONLY = invite_only
    page = sign_up(client, code=code)
    assert list(page.context["form"].errors) == ["code"]
    assert stored_setup_code() not in page.text
    with pytest.raises(ValidationError, match=WRONG_CODE):
        actions.sign_up(user=User(username="morgan"), next_url="", code=code)
    assert hosts() == {}


def test_the_printed_link_fills_in_the_code_which_opens_one_account(client, public):
    code = stored_setup_code()
    assert f'value="{code}"' in client.get(signup_path(code)).text
    assert sign_up(client, code=code).status_code == 302
    client.logout()
    assert sign_up(client, "brin", code=code).status_code == 403
    assert hosts() == {"morgan": True}


def test_a_second_tap_on_the_first_sign_up_logs_in(client, public):
    code = stored_setup_code()
    sign_up(client, code=code)
    client.logout()
    assert sign_up(client, code=code).url == "/"


def test_a_typed_code_may_have_capitals_and_spaces(client, public):
    assert sign_up(client, code=stored_setup_code().upper().replace("-", " ")).status_code == 302


@pytest.mark.parametrize("in_link", [BASE64, quote(BASE64, safe="")])
def test_the_hosts_own_code_alone_works_however_it_is_pasted_into_the_link(client, settings, in_link):
    settings.SETUP_CODE = BASE64
    assert WRONG_CODE in sign_up(client, code=stored_setup_code()).text
    form = client.get(f"/accounts/signup/?code={in_link}").context["form"]
    assert sign_up(client, code=form["code"].value()).status_code == 302


@pytest.mark.parametrize("weak", ["secret", "+ - + - + - + -"])
def test_a_code_that_could_be_guessed_stops_the_start(weak):
    with pytest.raises(ImproperlyConfigured, match="YAOSC_SETUP_CODE"):
        environment.setup_code(weak)


def test_guessing_the_code_is_paused_for_that_address_alone(client, public):
    assert {sign_up(client, code="guess").status_code for _ in range(TRIES_AT_THE_CODE)} == {200}
    assert sign_up(client, code=stored_setup_code()).status_code == 429
    assert sign_up(client, address="203.0.113.7", code=stored_setup_code()).status_code == 302


def test_a_site_whose_accounts_have_all_gone_needs_a_new_code(client, public):
    printed = stored_setup_code()
    sign_up(client, code=printed)
    client.post("/accounts/delete/", {"password": PASSWORD})
    assert WRONG_CODE in sign_up(client, "stranger", code=printed).text
    sign_up(client, "brin", code=stored_setup_code())
    assert hosts() == {"brin": True}


@pytest.mark.parametrize("line", ["GET /accounts/signup/?code=SECRET", "/login/?next=/signup/%3Fcode%3DSECRET"])
def test_a_code_is_hidden_in_the_log(line):
    assert "SECRET" not in SecretFreeFormatter().format(logging.makeLogRecord({"msg": line}))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("invite_only", "accounts"), [(True, 1), (False, 4)])
def test_of_those_who_race_for_the_first_account_one_is_the_host(public, settings, invite_only, accounts):
    settings.INVITE_ONLY, settings.SETUP_CODE = invite_only, BASE64
    start = threading.Barrier(4)

    def race(name):
        connection.ensure_connection()
        start.wait()
        try:
            actions.sign_up(user=User(username=name), next_url="", code=BASE64)
        except PermissionDenied:
            pass
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(race, "abcd"))
    assert sorted(hosts().values(), reverse=True) == [True] + [False] * (accounts - 1)
