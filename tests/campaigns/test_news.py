from campaigns.actions.time import advance_clock
from campaigns.actions.writer import open_server_writer
from campaigns.queries.news import NEWS_READ
from tests.forms import Button


def notes(news):
    return [entry["note"] for entry in news["entries"]]


def catch_up(person):
    return person.post("news/", seen=person.get("news/")["latest"])


def test_news_stays_until_it_is_marked_seen_and_each_member_has_their_own(game):
    game.gm.post("advance/", amount=1, note="first")
    first = game.anna.get("news/")
    assert notes(first) == notes(game.anna.get("news/")) == ["first"]
    game.gm.post("advance/", amount=1, note="second")
    assert notes(game.anna.post("news/", seen=first["latest"])) == ["second"]
    assert catch_up(game.anna) == {"entries": [], "more": False, "latest": None}
    assert notes(game.anna.post("news/", seen=first["latest"])) == []
    assert notes(game.bert.get("news/")) == ["second", "first"]


def test_the_home_page_and_the_api_share_one_bookmark(game):
    game.gm.post("advance/", amount=1, note="Winter came")
    assert "Winter came" in game.anna.browser().get("/").text
    Button(game.anna, "/", "Mark all as read").tap()
    assert game.anna.get("news/")["entries"] == []
    catch_up(game.bert)
    assert "Winter came" not in game.bert.browser().get("/").text


def test_ones_own_rolls_do_not_crowd_out_the_news(game):
    ilse = game.character(game.anna)
    catch_up(game.anna)
    game.gm.post("advance/", amount=1, note="Winter came")
    for _ in range(NEWS_READ):
        game.anna.post("checks/", character=ilse, skill="Lore")
    assert notes(game.anna.get("news/")) == ["Winter came"]


def test_only_an_entry_that_the_caller_can_see_can_be_marked(game):
    secret = game.roll(game.project(private=True, participants=[ilse := game.character(game.anna)]), ilse, 1)
    for seen in (secret["id"], secret["id"] + 1000):
        assert game.bert.post("news/", seen=seen, expect=400) == {"seen": ["No such entry."]}


def test_what_the_server_did_by_itself_is_news_to_the_gm_too(game):
    with open_server_writer(game.id) as writer:
        advance_clock(writer, amount=7, note="A week")
    assert notes(game.gm.get("news/")) == ["A week"]
