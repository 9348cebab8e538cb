import re

import pytest
from django.test import Client

from tests.servers import PASSWORD
from yaosc_web.accounts import tokens
from yaosc_web.accounts.models import Token, User

JSON = "application/json"


def ask(headers=None, **more):
    return Client().post("/api/v1/tokens/", {"username": "ada", "password": PASSWORD, **more}, JSON, headers=headers)


def bearer(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_and_stored_only_as_a_hash(ada):
    response = ask(name="Dice bot")
    secret = response.json()["token"]
    assert response.status_code == 201
    listing = bearer(secret).get("/api/v1/tokens/")
    assert [token["name"] for token in listing.json()["results"]] == ["Dice bot"]
    assert secret.removeprefix(tokens.PREFIX) not in listing.text + str(Token.objects.values().get())


def test_knowing_a_token_takes_one_query(ada, django_assert_num_queries):
    api = bearer(ask().json()["token"])
    with django_assert_num_queries(1):
        assert api.get("/api/v1/account/").json()["username"] == "ada"


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer ", "Bearer nonsense", "Bearer \xff\xfe", "Basic YTpi"])
def test_anything_but_a_live_token_is_a_401_even_in_a_logged_in_browser(as_ada, header):
    response = as_ada.get("/api/v1/tokens/", HTTP_AUTHORIZATION=header)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_an_inactive_accounts_token_is_dead(ada):
    api = bearer(ask().json()["token"])
    User.objects.update(is_active=False)
    assert api.get("/api/v1/account/").status_code == 401


def test_a_revoked_token_is_dead_but_does_not_bar_the_way_to_a_new_one(ada):
    made = ask().json()
    api = bearer(made["token"])
    assert api.delete(f"/api/v1/tokens/{made['id']}/").status_code == 204
    assert api.get("/api/v1/tokens/").status_code == 401
    assert ask({"Authorization": f"Bearer {made['token']}"}).status_code == 201


def test_nobody_sees_or_revokes_anothers_token(as_ada):
    theirs, _ = tokens.issue_token(user=User.objects.create_user("brin"), name="Brin's bot")
    api = bearer(ask().json()["token"])
    assert "Brin" not in api.get("/api/v1/tokens/").text + as_ada.get("/accounts/").text
    assert api.delete(f"/api/v1/tokens/{theirs.pk}/").status_code == 404
    assert as_ada.post(f"/accounts/tokens/{theirs.pk}/revoke/").status_code == 404


def test_a_repeated_key_gets_the_first_token_but_never_revives_a_revoked_one(ada):
    first, second = (ask({"Idempotency-Key": "k"}).json() for _ in range(2))
    assert first == second
    Token.objects.get().delete()
    assert ask({"Idempotency-Key": "k"}).json()["token"] != first["token"]


def test_the_account_page_makes_one_token_for_a_double_tap_and_revokes_it(as_ada):
    for _ in range(2):
        page = as_ada.post("/accounts/", {"name": "Dice bot", "key": "k"}, follow=True)
    assert page.request["REQUEST_METHOD"] == "GET", "or a reload would show it again"
    secret = re.search(r"yaosc_\w{64}", page.text)[0]
    assert "no-store" in page["Cache-Control"]
    assert secret not in as_ada.get("/accounts/").text
    assert bearer(secret).get("/api/v1/account/").status_code == 200
    as_ada.post(f"/accounts/tokens/{Token.objects.get().pk}/revoke/")
    assert bearer(secret).get("/api/v1/account/").status_code == 401


def test_there_is_a_limit_to_one_users_tokens(as_ada, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_TOKENS", 1)
    assert [ask().status_code for _ in range(2)] == [201, 409]
    assert "Revoke one" in as_ada.post("/accounts/", {"name": "Another"}).text


def test_the_api_changes_an_address_or_a_password_only_with_the_password(ada):
    api = bearer(ask().json()["token"])
    assert "password" in api.post("/api/v1/account/email/", {"email": "", "password": "wrong"}, JSON).json()
    assert api.post("/api/v1/account/email/", {"email": "", "password": PASSWORD}, JSON).json()["email"] == ""
    change = {"password": PASSWORD, "new_password": "short"}
    assert "new_password" in api.post("/api/v1/account/password/", change, JSON).json()
    assert api.post("/api/v1/account/password/", change | {"new_password": "a longer one"}, JSON).status_code == 201
    assert api.get("/api/v1/account/").status_code == 401
    assert ask(password="a longer one").status_code == 201
