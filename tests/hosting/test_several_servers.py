"""Copies on one PostgreSQL, each with a data folder of its own, behave as one."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.playing import Game, begin
from tests.servers import Site, log_in
from yaosc_web.accounts.passwords import TRIES_FOR_A_NAME

pytestmark = pytest.mark.server
RATE_LIMIT = 200


@pytest.fixture(scope="module", params=["postgres", "sqlite"])
def copies(request, postgres, tmp_path_factory):
    """Two copies started at the same moment on an empty database. On SQLite they share the folder that holds it."""
    hosted = request.param == "postgres"
    settings = {"DATABASE_URL": postgres.new_database()} if hosted else {}
    with Site(tmp_path_factory.mktemp("copies"), YAOSC_RATE_LIMIT=str(RATE_LIMIT), **settings) as site:
        second = {"YAOSC_DATA_DIR": str(site.folder / "second")} if hosted else {}
        servers = [site.start(), site.start(**second)]
        for server in servers:
            server.ready()
        site.add_users("gm", "eager", "traveller")
        yield servers


def all_at_once(copies, user, count, request):
    clients = [copies[n % 2].api(user) for n in range(count)]
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(request, clients))


def test_twenty_simultaneous_rolls_with_five_attempts_left_give_five(copies):
    game = Game(copies[0], limit="fixed", limit_base=5)
    replies = all_at_once(copies, "gm", 20, game.roll)
    assert Counter(reply.status_code for reply in replies) == {201: 5, 409: 15}
    assert game.rolls(copies[1].api("gm")) == {reply.json()["id"] for reply in replies if reply.status_code == 201}


def test_one_key_rolls_once_and_everyone_gets_that_reply(copies):
    game = Game(copies[0])
    replies = all_at_once(copies, "gm", 10, lambda api: game.roll(api, key="one tap"))
    assert {reply.status_code for reply in replies} == {201}
    assert all(reply.json() == replies[0].json() for reply in replies)
    assert game.rolls(copies[1].api("gm")) == {replies[0].json()["id"]}


def test_a_login_at_one_copy_is_good_at_the_other(copies):
    browser = copies[0].browser()
    log_in(browser, "traveller")
    assert browser.get(f"{copies[1].url}/accounts/").status_code == 200


def test_the_rate_limit_is_shared(copies):
    clients = [server.api("eager") for server in copies]
    statuses = Counter(clients[n % 2].get("account/").status_code for n in range(RATE_LIMIT + 40))
    assert statuses == {200: RATE_LIMIT, 429: 40}


def test_guesses_sent_all_at_once_to_both_are_counted_together(copies):
    guess = {"username": "nobody", "password": "wrong"}
    replies = all_at_once(copies, "gm", 14, lambda api: api.post("tokens/", json=guess))
    assert Counter(reply.status_code for reply in replies) == {400: TRIES_FOR_A_NAME, 429: 14 - TRIES_FOR_A_NAME}


def test_a_database_restart_is_survived(postgres_site, postgres):
    server, game = begin(postgres_site)
    api, browser = server.api("gm"), server.browser()
    log_in(browser, "gm")
    with game.in_play(server) as before:
        pass
    postgres.stop()
    try:
        away = [browser.get("/healthz"), browser.get("/"), game.roll(api)]
    finally:
        postgres.start()
    assert [reply.status_code for reply in away] == [503] * 3
    with game.in_play(server) as after:
        assert browser.get("/healthz").status_code == 200
    assert game.rolls(api) == {*before, *after}
