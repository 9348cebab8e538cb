"""A long action holds up no other campaign, and is still all or nothing."""

import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

import pytest
from django.db import connection

from benchmarks.neighbours import design
from campaigns.actions import transactions, undo
from campaigns.models import Campaign, Entry, Text
from tests.cast import Game
from tests.limits.uploads import books, export, roster, upload
from yaosc_web.sheets import actions
from yaosc_web.transfer import designs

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


def meanwhile(monkeypatch, module, name, work):
    """Does the work once, just after the first call of that function."""
    real, results = getattr(module, name), []

    def wrapped(*arguments, **options):
        result = real(*arguments, **options)
        if not results:
            results.append(work())
        return result

    monkeypatch.setattr(module, name, wrapped)
    return results


def timeless(row):
    return {name: value for name, value in row.items() if name not in ("created", "exported", "actor_name", "player")}


def play(game):
    upload(game.gm, "characters/import/", roster(20, 3))
    upload(game.gm, "characters/import/", roster(20, 4))
    upload(game.gm, "texts/import/", books(60))
    upload(game.gm, "texts/import/", books(60).replace("Lore", "Law; Lore"))
    projects = json.loads(design())
    upload(game.gm, "projects/import/", json.dumps(projects | {"projects": projects["projects"][-4:]}))
    first = game.gm.list("log/", kind="character")[-1]
    game.void(game.gm.list("log/", kind="edit", character=first["characters"][0])[-1], cascade=True)
    return json.loads(export(game.gm), object_hook=timeless)


@on_sqlite
def test_a_rehearsed_action_leaves_what_a_plain_one_does(transactional_db, monkeypatch):
    monkeypatch.setattr(undo, "QUICK_ENTRIES", 0)
    rehearsed = play(Game())
    monkeypatch.setattr(transactions, "MOST_REHEARSALS", 0)
    assert play(Game("plain-")) == rehearsed


@pytest.mark.parametrize(
    ("module", "name", "path", "content"),
    [
        (actions, "create_character", "characters/import/", roster(20, 3)),
        (actions, "create_text", "texts/import/", books(60)),
        (designs, "create_from_designs", "projects/import/", design()),
    ],
    ids=["roster", "books", "design"],
)
def test_another_campaign_rolls_in_the_middle_of_an_import(transactional_db, monkeypatch, module, name, path, content):
    game, other = Game(), Game("other-")
    roll = {"character": other.character(), "skill": "Lore"}
    rolls = meanwhile(monkeypatch, module, name, lambda: elsewhere(lambda: other.gm.post("checks/", **roll)).result(20))
    first = upload(game.gm, path, content, key="once")
    assert other.gm.list("log/")[0] == rolls[0]
    assert len(game.gm.list(path.removesuffix("import/"))) == len(first["results"])


def test_another_campaign_rolls_in_the_middle_of_a_long_undo(transactional_db, monkeypatch):
    game, other = Game(), Game("other-")
    ilse, project = game.character(), game.project(method="tally")
    first, _ = game.roll(project, ilse, 20), game.roll(project, ilse, 20)
    monkeypatch.setattr(undo, "QUICK_ENTRIES", 0)
    meanwhile(monkeypatch, undo, "resting_on", lambda: elsewhere(other.character).result(20))
    game.void(first, cascade=True)
    assert Entry.objects.filter(voided_by__isnull=False).count() == 2


def test_its_own_campaign_waits_and_loses_nothing(transactional_db, monkeypatch):
    game = Game()
    waiting = meanwhile(
        monkeypatch, actions, "create_character", lambda: elsewhere(lambda: game.character(game.anna, downtime=0))
    )
    upload(game.gm, "characters/import/", roster(20, 3))
    ilse = waiting[0].result(20)
    assert len(game.gm.list("characters/")) == 21
    assert game.gm.list("log/")[0]["characters"] == [ilse]


def test_only_two_requests_wait_for_it_so_that_threads_are_left_for_others(transactional_db, monkeypatch):
    game = Game()

    def crowd():
        people = (game.gm, game.anna, game.bert)
        posts = [elsewhere(partial(each.post, "characters/", expect=None, name="Ilse")) for each in people]
        assert next(as_completed(posts, 20)).result()["code"] == "busy"
        return posts

    waiting = meanwhile(monkeypatch, actions, "create_text", crowd)
    upload(game.gm, "texts/import/", books(60))
    assert sum("id" in each.result(20) for each in waiting[0]) == 2


@on_sqlite
def test_a_change_by_another_process_starts_it_again(transactional_db, monkeypatch):
    game = Game()

    def change():
        Text.objects.create(campaign_id=game.id, title="Volume 0", die=4)
        Campaign.objects.update(version=1000)

    meanwhile(monkeypatch, actions, "create_text", lambda: elsewhere(change).result(20))
    assert upload(game.gm, "texts/import/", books(60))["results"][0]["outcome"] == "updated"
    assert Text.objects.count() == 60


def test_one_that_fails_leaves_nothing_and_one_that_is_repeated_happens_once(transactional_db, monkeypatch, settings):
    game = Game()
    with monkeypatch.context() as patch:
        patch.setattr("campaigns.actions.texts.MOST_TEXTS", 59)
        upload(game.gm, "texts/import/", books(60), 400, key="once")
    settings.STORAGE_LIMIT = 20_000
    upload(game.gm, "texts/import/", books(60), 409, key="once")
    assert not Text.objects.exists()
    settings.STORAGE_LIMIT = 0
    first = upload(game.gm, "texts/import/", books(60), key="once")
    assert upload(game.gm, "texts/import/", books(70), key="once") == first
    assert game.text() == f"texts/{first['results'][-1]['id'] + 1}/"


def test_the_preview_sums_up_a_long_cascade(game):
    ilse, project = game.character(), game.project(method="tally")
    first, *_ = (game.roll(project, ilse, 20) for _ in range(51))
    browser, path = game.gm.browser(), game.gm.page(f"log/{first['id']}/void/")
    page = browser.get(path).text
    assert "50 later entries rest" in page
    assert '<td class="figure">30</td>' in page
    assert page.count('id="void-') == 21
