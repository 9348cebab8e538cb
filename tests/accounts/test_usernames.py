"""Letter case never counts in a username, in any alphabet."""

import gzip
import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.hashers import make_password
from django.core.management import CommandError, call_command
from django.db import IntegrityError
from django.test import Client

from campaigns.models import Member
from tests.cast import PASSWORD
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import TRIES_FOR_A_NAME
from yaosc_web.hosting.copying import sqlite_file
from yaosc_web.hosting.upgrades import upgrade

pytestmark = pytest.mark.django_db

ALIKE = [("åsa", "Åsa"), ("Émile", "émile"), ("Οδυσσέας", "ΟΔΥΣΣΈΑΣ"), ("Strauß", "STRAUSS"), ("åsa", "A\u030asa")]
each_pair = pytest.mark.parametrize(("stored", "typed"), ALIKE)


def log_in(username, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"username": username, "password": password})
    return get_user(client).username


def ask_for_token(username, password=PASSWORD):
    return Client().post("/api/v1/tokens/", {"username": username, "password": password}, "application/json")


def reset_link(*arguments):
    call_command("reset_link", *arguments, stdout=(link := io.StringIO()), stderr=io.StringIO())
    return link.getvalue().split("/")[-3]


def sign_up(username):
    return Client().post(
        "/accounts/signup/", {"username": username, "password1": "a new phrase", "password2": "a new phrase"}
    )


@each_pair
def test_an_account_is_found_in_any_case(stored, typed):
    User.objects.create_user(stored, password=PASSWORD)
    assert log_in(typed) == stored
    assert ask_for_token(typed).status_code == 201
    assert reset_link(typed) == reset_link(stored)


@each_pair
def test_no_second_account_differs_only_by_case(stored, typed):
    User.objects.create_user(stored, password=PASSWORD)
    assert sign_up(typed).context["form"].errors == {"username": ["A user with that username already exists."]}
    with pytest.raises(CommandError, match="already exists"):
        reset_link(typed, "--create")
    with pytest.raises(IntegrityError):
        User.objects.create_user(typed)


def test_an_accent_does_count():
    User.objects.create_user("åsa", password=PASSWORD)
    assert (log_in("asa"), sign_up("asa").status_code) == ("", 302)


def test_wrong_passwords_are_counted_together_in_every_case():
    User.objects.create_user("åsa", password=PASSWORD)
    for _ in range(TRIES_FOR_A_NAME):
        ask_for_token("ÅSA", "wrong")
    assert ask_for_token("åsa").status_code == 429


def test_a_gm_names_a_member_in_any_case(game):
    asa, stray = game.join("åsa"), game.gm.post("characters/", name="Stray", owner=None)["id"]
    asa.post(f"characters/{stray}/claim/")
    game.gm.post(f"characters/{stray}/claim/answer/", username="Åsa", agree=True)
    assert game.sheet(stray)["owner"] == "åsa"
    assert game.gm.patch(f"characters/{game.character()}/", owner="ÅSA")["owner"] == "åsa"
    assert "handed Ilse to åsa" in game.gm.list("log/")[0]["summary"]


def test_an_upgrade_keeps_both_of_two_accounts_that_differ_only_by_case(tmp_path, django_db_blocker):
    file = tmp_path / "old.sqlite3"
    file.write_bytes(
        gzip.decompress((Path(__file__).parent.parent / "fixtures/1.1.0/database.sqlite3.gz").read_bytes())
    )
    with closing(sqlite3.connect(file)) as old, old:
        old.executemany("UPDATE accounts_user SET username = ? WHERE id = ?", [("Åsa", 1), ("Émile", 2), ("émile", 3)])
    with django_db_blocker.unblock(), sqlite_file(file) as database:
        upgrade(database)
        users = list(User.objects.using("file").order_by("pk"))
        names = Member.objects.using("file").order_by("user").values_list("name", flat=True)
        assert list(names) == ["Åsa", "Émile", "émile"]
    User.objects.bulk_create(users)
    User.objects.update(password=make_password(PASSWORD))
    assert [log_in(typed) for typed in ("åsa", "Émile", "émile", "ÉMILE")] == ["Åsa", "Émile", "émile", ""]

    User.objects.get(username="Émile").delete()
    assert (log_in("Émile"), sign_up("Émile").status_code) == ("émile", 200)


def test_a_failed_login_says_that_a_username_may_have_a_number(db, client):
    assert "Anna2" not in client.get("/accounts/login/").text
    assert "second Anna is Anna2" in client.post("/accounts/login/", {"username": "Bo", "password": "wrong"}).text
