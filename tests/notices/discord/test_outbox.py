import threading

import httpx
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Game
from tests.clocks import let_pass
from tests.copies import copy_of
from tests.notices.discord.sending import drain, trouble
from tests.notices.discord.stand_in import ADDRESS, HOOK, OTHER_ADDRESS, OTHER_HOOK, TOKEN
from tests.secrets.plot import SECRET, Plot
from yaosc_web.notices.discord import client as calling
from yaosc_web.notices.discord.models import Post, Webhook
from yaosc_web.notices.discord.outbox import send_next
from yaosc_web.notices.discord.rules import TOPICS


@pytest.fixture
def game(game, discord):
    game.ilse = game.character(game.anna, Lore=1)
    game.gm.patch("discord/", address=ADDRESS)
    return game


def grant(game, note="Spring"):
    return game.gm.post("downtime/", characters=[game.ilse], amount=1, note=note)


def notes(discord, hook=HOOK):
    return [line.rpartition("“")[2].rstrip("”") for line in discord.lines(hook)]


def play(game):
    project = game.project(method="tally", goal=3)
    game.gm.post(f"{project}discoveries/", at=1, title="A Map")
    roadblock = game.gm.post(f"{project}roadblocks/", at=2, title="A Cipher")
    for face in (20, 1, 1):
        game.roll(project, game.ilse, face)
    game.gm.post(f"{project}roadblocks/{roadblock['id']}/clear/")
    game.roll(project, game.ilse, 1)
    book = game.text(die=6)
    for face in (6, 1):
        game.gm.post(f"{book}study/", character=game.ilse, dice=[face])
    game.anna.post("checks/", character=game.ilse, skill="Lore")
    game.anna.post("downtime/", characters=[game.ilse], amount=-1)
    grant(game)
    drain()


def test_by_default_the_news_is_posted_in_order_and_nothing_else(game, discord):
    play(game)
    news = [
        "Discovered: “A Map”",
        "A roadblock stops",
        "cleared “A Cipher”",
        "is complete",
        "Lore rises",
        "gave 1 day",
    ]
    assert [words in line for words, line in zip(news, discord.lines(), strict=True)] == [True] * 6
    assert not Post.objects.exists()


def test_every_roll_does_not_mean_free_checks(game, discord):
    game.gm.patch("discord/", topics=["roll"])
    play(game)
    assert [line.split()[1] for line in discord.lines()] == ["worked"] * 4 + ["studied"] * 2


def test_a_call_is_made_as_discord_asks_and_mentions_nobody(game, discord):
    game.gm.patch("discord/", address=f"{ADDRESS}?thread_id={OTHER_HOOK}")
    grant(game, "@everyone **look**")
    drain()
    (call,) = discord.calls
    assert call.path == f"/api/v10/webhooks/{HOOK}/{TOKEN}?wait=true&thread_id={OTHER_HOOK}"
    assert call.headers["User-Agent"].startswith("DiscordBot (")
    assert call.body["allowed_mentions"] == {"parse": []}
    assert notes(discord) == ["@\u200beveryone \\*\\*look\\*\\*"]


def test_no_secret_is_posted(db, discord):
    copy_of(Plot)
    drain()
    posted = "\n".join(discord.lines())
    assert "The Codex" in posted
    assert SECRET not in posted
    assert " of 50" not in posted


def test_what_is_hidden_or_voided_before_it_is_sent_is_not_posted(game, discord):
    game.gm.patch("discord/", topics=list(TOPICS))
    project = game.project(method="tally")
    game.roll(project, game.ilse, 1)
    game.gm.patch(project, draft=True)
    game.void(grant(game, "A slip"))
    grant(game)
    drain()
    assert notes(discord) == ["Spring"]


def test_a_run_of_a_hundred_is_batched_in_order_within_the_limit(game, discord):
    game.gm.patch("discord/", topics=["roll"])
    project = game.project(method="percentile", cost=1)
    rolls = game.anna.post(f"{project}attempts/run/", character=game.ilse, times=100)["results"]
    drain()
    assert len(rolls) == 100
    assert [line.replace("*", "").replace("\\", "") for line in discord.lines()] == [r["summary"] for r in rolls]
    assert all(len(call.body["content"]) > 1800 for call in discord.calls[:-1])


def test_a_campaign_without_a_webhook_never_asks_about_one(game):
    game.gm.delete("discord/")
    project = game.project(method="tally")
    with CaptureQueriesContext(connection) as queries:
        game.roll(project, game.ilse, 1)
        game.gm.browser().get(game.gm.page())
    assert len(queries) > 5
    assert [
        q for q in queries if any(f"campaigns_{name}" in q["sql"] for name in ("webhook", "post", "schedule"))
    ] == []


def test_an_action_that_is_rolled_back_leaves_nothing_to_post(game):
    for _ in range(2):
        game.gm.call("post", "advance/", {"amount": 1}, headers={"Idempotency-Key": "one tap"}, expect=201)
    assert Post.objects.count() == 1


@pytest.mark.parametrize(
    ("status", "body", "headers"),
    [
        (429, {"retry_after": 90.5}, {"X_RateLimit_Remaining": 0, "X_RateLimit_Reset_After": 1}),
        (429, "<html>", {"Retry_After": 90}),
        (200, {}, {"X_RateLimit_Remaining": 0, "X_RateLimit_Reset_After": 90}),
    ],
)
def test_a_wait_that_discord_asks_for_is_kept_even_by_a_test(game, discord, monkeypatch, status, body, headers):
    discord.will_answer(status, body, **headers)
    grant(game)
    drain()
    let_pass(monkeypatch, seconds=80)
    game.gm.post("discord/test/")
    drain()
    assert (len(discord.calls), trouble(game)) == (1, [])
    let_pass(monkeypatch, seconds=11)
    drain()
    assert ["Spring" in line or "a test" in line for line in discord.lines()] == [True, True]


def test_a_global_limit_holds_every_campaign(game, discord):
    other = Game("other-")
    other.gm.patch("discord/", address=OTHER_ADDRESS)
    discord.will_answer(429, {"retry_after": 60, "global": True})
    for each in (game, other):
        each.gm.post("advance/", amount=1)
        drain()
    assert len(discord.calls) == 1


@pytest.mark.parametrize("status", [0, 500, 502])
def test_when_discord_is_down_the_news_waits_in_order_and_the_gm_is_told(game, discord, monkeypatch, status):
    discord.will_answer(status, "<html>")
    for note in "ab":
        grant(game, note)
        drain()
    assert len(discord.calls) == len(trouble(game)) == 1
    assert "The news is kept" in game.gm.browser().get(game.gm.page("settings/")).text
    let_pass(monkeypatch, seconds=6)
    drain()
    assert (notes(discord), trouble(game)) == (["a", "b"], [])


def test_a_call_that_gets_no_answer_is_given_up(game, discord, monkeypatch):
    monkeypatch.setattr(calling, "TIMEOUT", httpx.Timeout(0.05))
    done = threading.Event()
    discord.meanwhile = lambda call: done.wait(30)
    discord.will_answer(0)
    grant(game)
    drain()
    done.set()
    assert trouble(game) == ["Discord did not answer in time"]


@pytest.mark.parametrize("status", [401, 404])
def test_a_deleted_webhook_is_never_called_again(game, discord, monkeypatch, status):
    discord.will_answer(status, {"code": 10015})
    grant(game, "Lost")
    drain()
    let_pass(monkeypatch, days=2)
    grant(game)
    assert game.gm.refused("discord/test/") == game.gm.refused("discord/unsent/") == "no_webhook"
    game.gm.patch("discord/", expect=400, address=ADDRESS)
    drain()
    assert len(discord.calls) == 1
    assert "no longer knows" in game.gm.browser().get(game.gm.page()).text
    assert "gave 1 day of downtime" in game.gm.browser().get(game.gm.page("settings/")).text

    game.gm.patch("discord/", address=OTHER_ADDRESS)
    game.gm.post("discord/unsent/")
    drain()
    assert (notes(discord, OTHER_HOOK), trouble(game)) == (["Lost"], [])


@pytest.mark.parametrize(("status", "stopped"), [(400, False), (404, True)])
def test_the_gm_is_told_of_an_unknown_channel(game, discord, status, stopped):
    discord.will_answer(status, {"code": 10003})
    grant(game)
    drain()
    assert "does not know the channel" in trouble(game)[0]
    assert game.gm.get("discord/")["stopped"] == stopped


@pytest.mark.parametrize(("code", "why"), [(200000, "AutoMod"), (240000, "harmful")])
@pytest.mark.parametrize("bad", ["a", "d", "g", "bf"])
def test_a_line_that_discord_objects_to_holds_back_no_other_and_the_gm_is_told_why(game, discord, code, why, bad):
    discord.objections = {f"“{note}”": code for note in bad}
    for note in "abcdefg":
        grant(game, note)
    drain()
    assert notes(discord) == [note for note in "abcdefg" if note not in bad]
    assert why in trouble(game)[0]
    assert why in game.gm.browser().get(game.gm.page("settings/")).text
    discord.objections = {}
    game.gm.post("discord/unsent/")
    drain()
    assert (sorted(notes(discord)), trouble(game)) == (list("abcdefg"), [])


def test_each_post_links_to_its_page(game, discord, settings):
    settings.PUBLIC_URL = "http://testserver"
    play(game)
    paths = [line.rpartition(" [Open](<http://testserver")[2].removesuffix(">)") for line in discord.lines()]
    assert [path.split("/")[3] for path in paths] == ["projects"] * 4 + ["texts", ""]
    assert {game.anna.browser().get(path).status_code for path in paths} == {200}


@pytest.mark.parametrize("status", [307, 400, 403])
def test_a_redirected_or_refused_message_is_set_aside_and_the_rest_go_on(game, discord, monkeypatch, status):
    discord.will_answer(status, {"code": 160005}, Location=f"{discord.origin}/elsewhere")
    grant(game, "Refused")
    drain()
    assert trouble(game) == [f"Discord refused a message (HTTP {status}). The thread is locked"]
    let_pass(monkeypatch, seconds=6)
    grant(game)
    drain()
    assert (len(discord.calls), notes(discord)) == (2, ["Spring"])
    assert len(game.gm.get("discord/")["unsent"]) == len(trouble(game)) == 1
    game.gm.delete("discord/unsent/")
    assert trouble(game) == []


def test_a_test_shows_on_the_gms_open_page_and_news_refreshes_nobodys(game, discord):
    assert game.gm.post("discord/test/")["testing"]
    version = game.gm.get("")["version"]
    drain()
    assert discord.lines() == ["This is a test. News of **Saltmarket** will be posted here."]
    assert game.gm.get("discord/")["last_posted"]
    grant(game)
    drain()
    assert game.gm.get("")["version"] == version + 2


def during_the_call(monkeypatch, action):
    post = calling.post

    def interrupted(*arguments):
        monkeypatch.setattr(calling, "post", post)
        action()
        return post(*arguments)

    monkeypatch.setattr(calling, "post", interrupted)


def test_a_second_server_sends_nothing_while_the_first_is_calling(game, discord, monkeypatch):
    during_the_call(monkeypatch, lambda: send_next(Webhook.objects.get().pk))
    grant(game)
    drain()
    assert notes(discord) == ["Spring"]


def test_another_server_carries_on_after_one_dies_in_mid_call(game, discord, monkeypatch):
    during_the_call(monkeypatch, lambda: 1 / 0)
    grant(game)
    with pytest.raises(ZeroDivisionError):
        drain()
    let_pass(monkeypatch, minutes=3)
    drain()
    assert notes(discord) == ["Spring"]


def test_the_old_addresss_404_does_not_stop_one_pasted_meanwhile(game, discord, monkeypatch):
    during_the_call(monkeypatch, lambda: game.gm.patch("discord/", address=OTHER_ADDRESS))
    discord.will_answer(404)
    grant(game)
    drain()
    assert notes(discord, OTHER_HOOK) == ["Spring"]


@pytest.mark.parametrize("path", ["discord/", ""], ids=["webhook", "campaign"])
def test_deleting_in_mid_call_leaves_nothing_behind(game, discord, monkeypatch, path):
    during_the_call(monkeypatch, lambda: game.gm.delete(path))
    grant(game)
    drain()
    connection.check_constraints()
    assert (Webhook.objects.count(), Post.objects.count()) == (0, 0)
