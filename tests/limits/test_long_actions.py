"""A long action holds up no other campaign, and is still all or nothing."""

import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

import pytest
from django.db import IntegrityError, connection

from benchmarks.neighbours import design
from campaigns.actions import auto_rolls, members, table, transactions, undo
from campaigns.actions.transactions import run_as_server
from campaigns.models import Campaign, Entry, Text, TextSkill
from campaigns.rules.dice import SYSTEM_RANDOM
from campaigns.rules.refusals import Refused
from research.actions import attempts
from tests.cast import Game
from tests.limits.uploads import books, export, roster, upload
from tests.play.week import Week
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
            results.append(None)
            results[0] = work()
        return result

    monkeypatch.setattr(module, name, wrapped)
    return results


def timeless(row):
    return {name: value for name, value in row.items() if name not in ("created", "exported", "actor_name", "player")}


def four_projects():
    document = json.loads(design())
    return json.dumps(document | {"projects": document["projects"][-4:]})


def play(game):
    upload(game.gm, "characters/import/", roster(20, 3))
    upload(game.gm, "characters/import/", roster(20, 4))
    upload(game.gm, "texts/import/", books(60))
    upload(game.gm, "texts/import/", books(60).replace("Lore", "Law; Lore"))
    upload(game.gm, "projects/import/", four_projects())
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
        (designs, "create_from_designs", "projects/import/", four_projects()),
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


def slow_after(monkeypatch, module, name, calls=1):
    """After so many calls of that function, the action has been computing for too long."""
    real, made = getattr(module, name), []

    def counted(*arguments, **options):
        made.append(real(*arguments, **options))
        return made[-1]

    monkeypatch.setattr(module, name, counted)
    monkeypatch.setattr(transactions, "thread_time", lambda: 1 if len(made) >= calls else 0)
    return made


@pytest.mark.parametrize("method", ["post", "patch", "delete"])
def test_any_action_that_turns_out_to_be_slow_lets_another_campaign_roll(transactional_db, monkeypatch, method):
    game, other = Game(), Game("other-")
    text, roll = game.text(), {"character": other.character(), "skill": "Lore"}
    slow_after(monkeypatch, table, "lock")
    rolls = meanwhile(
        monkeypatch, table.Table, "close", lambda: elsewhere(lambda: other.gm.post("checks/", **roll)).result(20)
    )
    path, texts = {"post": ("texts/", 2), "patch": (text, 1), "delete": (text, 0)}[method]
    game.gm.call(method, path, {"title": "New", "skills": ["Law"], "die": 6})
    assert other.gm.list("log/")[0] == rolls[0]
    assert Text.objects.count() == texts
    assert Text.objects.filter(title="New").count() == min(texts, 1)


def test_a_slow_copy_can_still_read_the_campaign_that_it_is_from(transactional_db, monkeypatch):
    game = Game()
    project, other = game.project(), game.gm.post("/api/v1/campaigns/", name="Thule")["id"]
    slow_after(monkeypatch, table, "lock")
    game.gm.post(f"{project}duplicate/", campaign=other)
    slow_after(monkeypatch, table, "lock")
    game.gm.browser().post(game.gm.page(f"{project}duplicate/"), {"campaign": other})
    assert [each["title"] for each in game.gm.list(f"/api/v1/campaigns/{other}/projects/")] == ["The Codex"] * 2


def test_a_slow_passing_back_of_a_campaign_leaves_it_one_owner(transactional_db, monkeypatch):
    game = Game()
    gm, anna, _ = (f"members/{each['id']}/" for each in game.gm.list("members/"))
    game.gm.patch(anna, is_owner=True)
    slow_after(monkeypatch, members, "require_space")
    assert game.anna.patch(gm, is_owner=True)["is_owner"]


def test_rolls_that_are_started_again_keep_their_faces(transactional_db, monkeypatch):
    week = Week()
    week.keep_at(week.slog(method="tally", cost=1), auto=True)
    faces = iter(range(1, 100))
    monkeypatch.setattr(SYSTEM_RANDOM, "randint", lambda low, high: next(faces))
    made = slow_after(monkeypatch, attempts, "attempt", 3)
    # The second time, the batch's time is up at once.
    monkeypatch.setattr(auto_rolls, "monotonic", lambda: max(0, len(made) - 3))
    week.advance(3)
    assert len(made) == 6
    assert [each["dice"][0]["face"] for each in week.auto_rolls()] == [1, 2, 3]


@on_sqlite
def test_a_rehearsal_that_leaves_a_row_naming_nothing_is_not_saved(transactional_db, monkeypatch):
    game = Game()
    meanwhile(monkeypatch, actions, "create_text", lambda: TextSkill.objects.update(skill=999))
    with pytest.raises(IntegrityError):
        upload(game.gm, "texts/import/", books(60))
    assert not Text.objects.exists()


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
    assert '<td class="figure">30</td>' in page
    assert page.count('id="void-') == 21


def test_the_servers_own_work_tries_again_when_its_campaign_is_busy(db):
    tries = []

    def work():
        tries.append("tick")
        if len(tries) == 1:
            raise Refused("busy", "A large change is being saved.")
        return "done"

    assert (run_as_server(1, work), len(tries)) == ("done", 2)
