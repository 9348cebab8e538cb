"""A long action is one transaction. Whoever must wait for it does, and does not fail."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import pytest
from django.db import OperationalError, connection

from campaigns.actions import sqlite_lock
from campaigns.actions.transactions import writing
from campaigns.models import Text
from tests.cast import Game
from tests.interleaving import meanwhile
from tests.uploads import books, roster, upload
from yaosc_web.sheets import actions

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one writer")


def elsewhere(work):
    def closing():
        try:
            return work()
        finally:
            connection.close()

    pool = ThreadPoolExecutor(1)
    future = pool.submit(closing)
    pool.shutdown(wait=False)
    return future


@on_sqlite
def test_another_campaign_waits_for_longer_than_it_would_for_another_program(transactional_db, monkeypatch):
    game, other = Game(), Game("other-")
    roll = {"character": other.character(), "skill": "Lore"}
    monkeypatch.setattr(sqlite_lock, "WAIT_FOR_OTHER_PROGRAM", 0)

    def roll_and_linger():
        rolling = elsewhere(lambda: other.gm.post("checks/", **roll))
        assert not wait([rolling], 3 * sqlite_lock.HURRIED_WAIT).done
        return rolling

    rolls = meanwhile(monkeypatch, actions, "create_text", roll_and_linger)
    upload(game.gm, "texts/import/", books(60))
    assert rolls[0].result(20) == other.gm.list("log/")[0]


@on_sqlite
def test_a_write_that_only_comes_of_reading_does_not_wait_for_it(transactional_db):
    def bookmark():
        with writing(hurried=True):
            pass

    with writing():
        assert isinstance(elsewhere(bookmark).exception(20), OperationalError)


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer")
def test_on_postgresql_another_campaign_rolls_in_the_middle_of_an_import(transactional_db, monkeypatch):
    game, other = Game(), Game("other-")
    roll = partial(other.gm.post, "checks/", character=other.character(), skill="Lore")
    rolls = meanwhile(monkeypatch, actions, "create_text", lambda: elsewhere(roll).result(20))
    upload(game.gm, "texts/import/", books(60))
    assert other.gm.list("log/")[0] == rolls[0]


def test_its_own_campaign_waits_and_loses_nothing(transactional_db, monkeypatch):
    game = Game()
    waiting = meanwhile(
        monkeypatch, actions, "create_character", lambda: elsewhere(lambda: game.character(game.anna, downtime=0))
    )
    upload(game.gm, "characters/import/", roster(20, 3))
    ilse = waiting[0].result(20)
    assert len(game.gm.list("characters/")) == 21
    assert game.gm.list("log/")[0]["characters"] == [ilse]


def test_one_that_fails_leaves_nothing_and_one_that_is_repeated_happens_once(transactional_db, monkeypatch, settings):
    game = Game()
    with monkeypatch.context() as patch:
        patch.setattr("campaigns.actions.texts.MOST_TEXTS", 59)
        upload(game.gm, "texts/import/", books(60), 400, key="once")
    settings.STORAGE_LIMIT = 500
    upload(game.gm, "texts/import/", books(60), 409, key="once")
    assert not Text.objects.exists()
    settings.STORAGE_LIMIT = 0
    first = upload(game.gm, "texts/import/", books(60), key="once")
    assert upload(game.gm, "texts/import/", books(70), key="once") == first
    assert Text.objects.count() == 60


def test_an_undo_of_too_many_entries_is_refused_and_can_be_done_in_parts(game, monkeypatch):
    monkeypatch.setattr("campaigns.queries.log.MOST_UNDONE", 3)
    ilse, project = game.character(), game.project(method="tally")
    rolls = [game.roll(project, ilse, 20) for _ in range(4)]
    assert game.void(rolls[0], cascade=True, expect=409)["code"] == "too_much"
    assert "Undo a later entry first" in game.gm.browser().get(game.gm.page(f"log/{rolls[0]['id']}/void/")).text
    game.void(rolls[3])
    assert len(game.void(rolls[0], cascade=True)["voids"]) == 3


def test_the_preview_sums_up_a_long_cascade(game):
    ilse, project = game.character(), game.project(method="tally")
    first, *_ = (game.roll(project, ilse, 20) for _ in range(51))
    browser, path = game.gm.browser(), game.gm.page(f"log/{first['id']}/void/")
    page = browser.get(path).text
    assert "50 later entries rest" in page
    assert '<td class="figure">50</td>' in page
    assert page.count('id="void-') == 21
