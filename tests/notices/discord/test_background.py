import re
import threading
from datetime import timedelta
from itertools import accumulate

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaigns.models import Receipt
from tests.clocks import let_pass
from tests.notices.discord.stand_in import ADDRESS, HOOK, OTHER_ADDRESS, OTHER_HOOK
from tests.servers import wait_until
from yaosc_web.background import Background, prune
from yaosc_web.notices.discord.models import Post

MAKE_DUE = """
from datetime import timedelta
from django.db.models import F
from campaigns.models import Campaign
Campaign.objects.update(next_tick=F("next_tick") - timedelta(days=3))
"""


def test_old_receipts_posts_and_sessions_are_pruned_and_new_ones_kept(game, monkeypatch):
    game.gm.patch("discord/", address=ADDRESS)
    for key in ("old", "new"):
        game.gm.call("post", "advance/", {"amount": 1}, headers={"Idempotency-Key": key}, expect=201)
    for model in (Receipt, Post):
        model.objects.filter(pk=model.objects.earliest("pk").pk).update(created=timezone.now() - timedelta(days=2))
    for key, days in (("old", 28), ("new", 30)):
        Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days=days))
    let_pass(monkeypatch, days=29)
    prune()
    assert (Receipt.objects.get().key, Post.objects.get().entry.today, Session.objects.get().pk) == (
        "api:new",
        2,
        "new",
    )


def test_an_idle_round_is_two_reads(db, django_assert_num_queries):
    background = Background()
    background.make_round()
    with django_assert_num_queries(2):
        background.make_round()


def start_campaign(api, address):
    path = f"campaigns/{api.post('campaigns/', json={'name': 'Thule'}).json()['id']}/"
    api.patch(f"{path}discord/", json={"address": address}).raise_for_status()
    api.patch(f"{path}schedule/", json={"amount": 1, "weekdays": list(range(7))}).raise_for_status()
    return path


def readings(discord, hook):
    """The clock's reading in each digest, once it is seen that they tell of every day once."""
    told = [re.match(r"\*\*(\d+) days? passed(?:, making (\d+))?", line) for line in discord.lines(hook)]
    totals = [int(each[2] or each[1]) for each in told]
    assert list(accumulate(int(each[1]) for each in told)) == totals
    return totals


@pytest.mark.server
def test_two_copies_tick_and_post_as_one(either_site, discord):
    servers = [either_site.start(**discord.for_a_site) for _ in range(2)]
    for server in servers:
        server.ready()
    either_site.add_users("gm")
    apis = [server.api("gm") for server in servers]
    hooks = [f"{HOOK[:-1]}{number}" for number in range(6)]
    paths = [start_campaign(apis[0], ADDRESS.replace(HOOK, hook)) for hook in hooks]
    # Longer than the pause between rounds, so that the other copy looks while a call is under way.
    discord.meanwhile = lambda call: threading.Event().wait(2.5)
    either_site.shell(MAKE_DUE)
    for number in range(20):
        for path in paths:
            apis[number % 2].post(f"{path}advance/", json={"amount": 1}).raise_for_status()
    wait_until(lambda: all(23 in readings(discord, hook) for hook in hooks), "the last message")
    assert [apis[1].get(path).json()["today"] for path in paths] == [23] * 6
    for server in servers:
        server.stop()
        assert "Traceback" not in server.log
    assert [readings(discord, hook)[-1] for hook in hooks] == [23] * 6


@pytest.mark.server
def test_a_channel_that_hangs_holds_up_no_roll_tick_or_other_channel(sqlite_site, discord):
    server = sqlite_site.serve(**discord.for_a_site)
    sqlite_site.add_users("gm")
    api, released = server.api("gm"), threading.Event()
    slow, _ = start_campaign(api, ADDRESS), start_campaign(api, OTHER_ADDRESS)
    discord.meanwhile = lambda call: HOOK in call.path and released.wait(60)
    api.post(f"{slow}discord/test/")
    wait_until(lambda: discord.calls, "the call that hangs")
    api.post(f"{slow}advance/", json={"amount": 10}).raise_for_status()
    sqlite_site.shell(MAKE_DUE)
    wait_until(lambda: readings(discord, OTHER_HOOK) == [3], "the other channel")
    assert (api.get(slow).json()["today"], discord.lines()) == (13, [])
    released.set()


@pytest.mark.server
def test_ticks_and_posts_go_on_after_a_database_restart(postgres_site, postgres, discord):
    server = postgres_site.serve(**discord.for_a_site)
    postgres_site.add_users("gm")
    start_campaign(server.api("gm"), ADDRESS)
    postgres.stop()
    try:
        wait_until(lambda: "must wait for the database" in server.log, "the server to notice")
    finally:
        postgres.start()
    postgres_site.shell(MAKE_DUE)
    wait_until(lambda: readings(discord, HOOK) == [3], "the ticks")
    assert server.log.count("must wait for the database") == 1
