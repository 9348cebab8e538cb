"""Joining and logging in with codes, by requests that arrive together."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection

from campaigns.models import Character, Member
from tests.cast import Game
from tests.newcomers import NEW_PASSWORD, Phone, gms_code, invite_path, newcomer
from yaosc_web.accounts.models import User


@pytest.fixture
def game(transactional_db):
    return Game()


def ready(phone, address, **typed):
    return partial(phone.post, address, phone.form_at(address) | typed)


def statuses_together(requests):
    start = threading.Barrier(len(requests))

    def send(request):
        try:
            start.wait()
            return request().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return sorted(pool.map(send, requests))


def halves_of_a_tap(address, **typed):
    first, second = Phone(), Phone()
    sent = first.form_at(address) | typed
    second.cookies["csrftoken"] = first.cookies["csrftoken"].value
    assert statuses_together([partial(phone.post, address, sent) for phone in (first, second)]) == [302, 302]
    return first, second


@pytest.mark.parametrize("most", [1, None])
def test_both_halves_of_a_double_tap_join_as_one_person(game, most):
    first, second = halves_of_a_tap(invite_path(game, max_uses=most), name="Cass", character="Wren")
    assert (first.user.username, second.user.username, Character.objects.count()) == ("Cass", "Cass", 1)


def test_both_halves_of_a_double_tap_come_back_as_one_login(game):
    first, second = halves_of_a_tap("/code/", code=gms_code(game.gm, newcomer(game)))
    assert (first.user.username, second.user.username) == ("Cass", "Cass")


def test_a_link_for_one_person_admits_one(game):
    link = invite_path(game, max_uses=1)
    assert statuses_together([ready(Phone(), link, name=name) for name in "ABCD"]) == [302, 404, 404, 404]


def test_one_table_gets_one_anna(game):
    link = invite_path(game)
    assert statuses_together([ready(Phone(), link, name="Cass") for _ in range(3)]) == [302, 400, 400]


def test_annas_at_several_tables_each_get_a_username(game):
    links = [invite_path(Game(prefix)) for prefix in "abcd"]
    assert statuses_together([ready(Phone(), link, name="Åsa") for link in links]) == [302] * 4
    assert sorted(Member.objects.filter(name="Åsa").values_list("user__username", flat=True)) == [
        "Åsa",
        "Åsa2",
        "Åsa3",
        "Åsa4",
    ]


def test_two_spellings_of_one_username_make_one_account(game):
    password = dict.fromkeys(("password1", "password2"), "a long phrase")
    requests = [
        ready(
            Phone(), "/accounts/signup/", username=name, **{key: f"{value} {number}" for key, value in password.items()}
        )
        for number, name in enumerate(("Émile", "émile", "ÉMILE"))
    ]
    assert statuses_together(requests) == [200, 200, 302]


@pytest.mark.parametrize("maker", ["player", "gm"])
def test_a_code_logs_in_one_browser(game, maker):
    cass = newcomer(game)
    code = cass.device_code() if maker == "player" else gms_code(game.gm, cass)
    assert statuses_together([ready(Phone(), "/code/", code=code) for _ in range(4)]) == [302, 400, 400, 400]


@pytest.mark.parametrize("attempt", range(3))
def test_whoever_uses_a_gms_code_never_shares_an_account_that_has_a_password(game, attempt):
    cass, other = newcomer(game), Phone()
    requests = [
        ready(cass, "/accounts/password/", **NEW_PASSWORD),
        ready(other, "/code/", code=gms_code(game.gm, cass)),
    ]
    assert max(statuses_together(requests)) < 500
    has_password = User.objects.get(username="Cass").has_usable_password()
    assert (cass.user.is_authenticated, other.user.is_authenticated) == (has_password, not has_password)
