from itertools import islice, product

import pytest

from campaigns.queries.recent import RECENT
from tests.copies import copy_of
from tests.notices.discord.stand_in import TOKEN
from tests.secrets.plot import NONCES, SECRET, Plot, routes
from tests.secrets.roles import ANYONE, GM, HOST, MEMBER, OWNER, TABLE, USER
from tests.secrets.visitor import Visitor
from yaosc_web.hosting.backups import dated_file

# The home page tells its own script that the login has expired, and a made-up token's id finds nothing.
MAY_TURN_AWAY = ("", "api/v1/tokens/<int:token_id>/")


@pytest.fixture
def plot(db):
    return copy_of(Plot)


def turned_away(response):
    return response.status_code in (401, 403, 404) or "/accounts/login/?next=" in response.get("Location", "")


def test_every_url_is_in_the_table():
    assert set(routes()) == set(TABLE)


@pytest.mark.parametrize("level", [ANYONE, USER, MEMBER, GM, OWNER], ids=["visitor", "admin", "player", "gm", "owner"])
def test_each_role_gets_what_the_table_says_and_no_secret(plot, level):
    visitor, wrong = Visitor([None, plot.stranger, plot.anna, plot.co_gm, plot.gm][level]), []
    for route, (reads, writes) in TABLE.items():
        for method, response in visitor.walk(plot.url(route)):
            needs, status = reads if method == "get" else writes, response.status_code
            if level < GM and (SECRET.encode() in response.body or plot.invite["code"].encode() in response.body):
                wrong.append((method, route, "leaks"))
            if TOKEN.encode() in response.body:
                wrong.append((method, route, "leaks the webhook, which is secret from everyone"))
            if status == 405 or needs is None:
                fine = status == 405 or (level == ANYONE and status == 401)
            elif level >= needs:
                # A write may ask for more than the table's level.
                fine = status < 500 and (method != "get" or route in MAY_TURN_AWAY or not turned_away(response))
            else:
                unseen = level == USER or needs == HOST
                fine = turned_away(response) and (level == ANYONE or status == (404 if unseen else 403))
            if not fine:
                wrong.append((method, route, status))
    assert wrong == []


def test_the_host_has_the_hosts_pages_and_learns_nothing_of_any_campaign(plot, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (backup := dated_file("daily")).touch()
    plot.stranger.user.is_host = True
    plot.stranger.user.save()
    host, owner = Visitor(plot.stranger), Visitor(plot.gm)
    markers = [marker.encode() for marker in (SECRET, TOKEN, plot.invite["code"], plot.gm.get("")["name"])]
    for route, (reads, _) in TABLE.items():
        url = plot.url(route, name=backup.stem)
        if reads == HOST:
            response = host.ask("get", url)
            assert response.status_code < 500, route
            assert not turned_away(response), route
            assert not [marker for marker in markers if marker in response.body], route
            assert {response.status_code for _, response in owner.walk(url)} == {404}, route
        elif reads in (MEMBER, GM, OWNER):
            assert host.ask("get", url).status_code == 404, route


def test_the_gm_is_shown_the_markers(plot):
    """Otherwise their absence for players would prove nothing."""
    visitor = Visitor(plot.gm)
    showing = (route for route in TABLE if SECRET.encode() in visitor.ask("get", plot.url(route)).body)
    assert len(list(islice(showing, 21))) > 20


def test_a_secret_thing_answers_exactly_as_one_that_does_not_exist(plot):
    visitor, wrong = Visitor(plot.anna), []
    for route in TABLE:
        for name, url in plot.variants(route, plot.secret):
            nothing = visitor.walk(plot.url(route, **{name: 999_999}))
            for (method, response), (_, expected) in zip(visitor.walk(url), nothing, strict=True):
                same = NONCES.sub(b"", response.body) == NONCES.sub(b"", expected.body)
                if response.status_code not in (404, 405) or not same:
                    wrong.append((method, url, response.status_code))
    assert wrong == []


def test_no_secret_number_changes_a_byte_of_what_a_player_is_sent(plot):
    visitor = Visitor(plot.anna)
    urls = [plot.url(route) for route in TABLE if "schema" not in route and "docs" not in route]
    urls += [url for route in TABLE for _, url in plot.variants(route, plot.guarded)]

    def everything():
        return {url: NONCES.sub(b"", visitor.ask("get", url).body) for url in urls}

    before = everything()
    plot.set_secret_numbers(1)
    after = everything()
    assert [url for url in urls if before[url] != after[url]] == []
    assert [url for url in urls if SECRET.encode() in after[url]] == []


def test_a_refresh_is_the_same_whoever_refreshed_before(plot):
    """Pages that refresh together share their rows, and what has been worked out from them."""
    visitors = [Visitor(person) for person in (plot.gm, plot.bert, plot.anna)]
    pages = [plot.url(route) for route in TABLE if route.startswith("campaigns/<id:campaign_id>/")]

    def refresh(visitor, url):
        return NONCES.sub(b"", visitor.ask("get", url, **{"HX-Request": "true"}).body)

    alone = {}
    for url, visitor in product(pages, visitors):
        RECENT.clear()
        page = refresh(visitor, url)
        if RECENT:
            alone[url, visitor] = page
    assert len(alone) > 30
    assert [url for (url, visitor), page in alone.items() if refresh(visitor, url) != page] == []


def test_the_shared_screen_shows_a_gm_nothing_that_a_player_would_not_see(plot):
    for person in (plot.gm, plot.bert):
        page = person.browser().get(person.page("table/")).content.decode()
        assert "The Codex" in page
        assert SECRET not in page
        assert " of 50" not in page
