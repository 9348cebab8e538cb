import errno
import io
import json
import tempfile
from functools import partial
from types import SimpleNamespace

import pytest

from campaigns.actions import clearing
from campaigns.actions.space import update_sizes
from campaigns.models import Campaign, Receipt, Text
from campaigns.queries.belongings import measure, parents
from tests.cast import Game
from tests.transfer.saga import download
from tests.uploads import IMPORT, books, export, roster, upload
from yaosc_web.background import Background

ESSAY = "Words. " * 1400


def test_a_very_long_reply_is_not_kept_and_its_work_is_still_done_once(game):
    upload(game.gm, "texts/import/", books(30, ESSAY), key="once")
    assert len(Receipt.objects.get().reply) < 200
    Text.objects.all().delete()
    assert upload(game.gm, "texts/import/", books(30, ESSAY), 409, key="once")["code"] == "already_done"
    assert not Text.objects.exists()


def test_the_reply_to_a_large_library_is_kept(game):
    first = upload(game.gm, "texts/import/", books(200), key="once")
    assert upload(game.gm, "texts/import/", books(200), key="once") == first


def test_replies_go_with_their_campaign_and_their_keys_stay_spent(game):
    content = export(game.gm)
    game.gm.campaign = upload(game.gm, IMPORT, content, key="once")["id"]
    upload(game.gm, "texts/import/", books(1, "The butler did it"), key="books")
    game.gm.delete("")
    assert not Receipt.objects.filter(reply__contains="butler").exists()
    assert upload(game.gm, IMPORT, content, 409, key="once")["code"] == "already_done"
    assert Campaign.objects.count() == 1


@pytest.fixture
def full(game, settings):
    settings.STORAGE_LIMIT = 200_000
    game.texts = []
    for _ in range(30):
        reply = game.gm.post("texts/", expect=None, title="A Primer", skills=["Lore"], die=4, gm_notes=ESSAY)
        if "id" not in reply:
            break
        game.texts.append(f"texts/{reply['id']}/")
        update_sizes()
    assert reply["code"] == "storage_full"
    return game


def test_an_account_is_full_at_about_its_limit(full):
    assert 170_000 < measure(full.id) < 220_000
    assert Text.objects.count() == len(full.texts)


def test_a_full_account_takes_nothing_more_by_any_way(full, settings):
    settings.STORAGE_LIMIT = measure(full.id) - 1
    refusals = [
        upload(full.gm, IMPORT, export(full.gm), 409),
        upload(full.gm, "texts/import/", books(5, ESSAY), 409),
        full.gm.post("/api/v1/campaigns/demo/", expect=409),
        full.gm.post("/api/v1/campaigns/", expect=409, name="Another"),
        full.gm.post(f"{full.texts[0]}duplicate/", expect=409),
        full.gm.patch(full.texts[0], expect=409, description=ESSAY),
    ]
    assert {each["code"] for each in refusals} == {"storage_full"}
    page = full.gm.browser().post("/campaigns/demo/")
    assert (page.status_code, b"export and delete" in page.content) == (409, True)
    page = full.gm.browser().post(full.gm.page("texts/import/"), {"file": io.BytesIO(books(1).encode())})
    assert (page.status_code, b"export and delete" in page.content) == (409, True)
    assert Campaign.objects.count() == 1


def test_a_file_that_would_pass_the_limit_is_refused(game, settings):
    settings.STORAGE_LIMIT = 40_000
    assert upload(game.gm, "texts/import/", books(5, ESSAY), 409)["code"] == "storage_full"
    upload(game.gm, "texts/import/", books(3, ESSAY))


def test_a_full_account_can_read_export_hide_and_delete_and_so_make_room(full):
    assert full.gm.browser().get(full.gm.page()).status_code == 200
    assert ESSAY.strip().encode() in export(full.gm)
    full.gm.patch(full.texts[0], hidden=True)
    for text in full.texts[:3]:
        full.gm.delete(text)
    full.text(gm_notes=ESSAY)
    full.gm.delete("")
    full.gm.post("/api/v1/campaigns/demo/")


def test_a_campaign_is_exported_even_with_no_room_for_a_temporary_file(game, monkeypatch):
    def no_room():
        raise OSError(errno.ENOSPC, "No space left on device")

    game.text(gm_notes=ESSAY)
    monkeypatch.setattr(tempfile, "TemporaryFile", no_room)
    response = game.gm.call("get", "export/", expect=200)
    assert len(content := response.getvalue()) == int(response["Content-Length"])
    assert json.loads(content)["texts"][0]["gm_notes"] == ESSAY.strip()


def test_a_user_has_two_downloads_under_way_and_no_more(game):
    unread = [game.gm.call("get", path, expect=200) for path in ("export/", "log/csv/")]
    for path in ("export/", "log/csv/"):
        assert game.gm.get(path, expect=409)["code"] == "too_many_downloads"
        assert "2 downloads under way" in game.gm.browser().get(game.gm.page(path)).text
    for _ in range(3):
        game.anna.get("export/", expect=403)
    assert download(game.anna, "log/csv/")
    for response in unread:
        response.getvalue()
        assert export(game.gm)


def test_an_import_is_refused_on_either_database_when_the_disk_has_no_room(game, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=2**20))
    assert upload(game.gm, IMPORT, export(game.gm), 409)["code"] == "no_disk_space"
    assert Campaign.objects.count() == 1


def test_the_background_round_measures_a_campaign_again_only_once_it_has_changed(game):
    Background().make_round()
    assert Campaign.objects.get().size == measure(game.id) > 0
    Campaign.objects.update(size=1)
    Background().make_round()
    assert Campaign.objects.get().size == 1
    game.text(gm_notes=ESSAY)
    Background().make_round()
    assert Campaign.objects.get().size == measure(game.id) > len(ESSAY)


@pytest.mark.parametrize(
    ("limit", "path", "rows"),
    [("MOST_LIST_ITEMS", "texts/import/", books), ("MOST_ENTRIES", "characters/import/", partial(roster, score=3))],
)
def test_one_request_adds_only_so_much(game, monkeypatch, limit, path, rows):
    monkeypatch.setattr(f"campaigns.actions.writer.{limit}", 10)
    assert upload(game.gm, path, rows(11), 409)["code"] == "too_much"
    assert not game.gm.list(path.removesuffix("import/"))
    upload(game.gm, path, rows(10))


def test_one_full_account_leaves_others_alone(full):
    Game("other-").text(gm_notes=ESSAY)


def test_a_campaign_cannot_be_passed_to_someone_who_has_no_room_for_it(full):
    full.anna.post("/api/v1/campaigns/demo/")
    [anna] = [each["id"] for each in full.gm.list("members/") if each["username"] == "anna"]
    assert full.gm.patch(f"members/{anna}/", expect=409, is_owner=True)["code"] == "storage_full"


def test_editing_the_same_text_over_and_over_fills_nothing(game, settings):
    settings.STORAGE_LIMIT, text = 200_000, game.text()
    for draft in range(40):
        game.gm.patch(text, gm_notes=f"{ESSAY}{draft}")
        update_sizes()


def test_receipts_count(game, settings):
    upload(game.gm, "texts/import/", books(5, ESSAY))
    settings.STORAGE_LIMIT = 200_000
    for key in range(5):
        reply = upload(game.gm, "texts/import/", books(5, ESSAY), None, key=str(key))
        update_sizes()
    assert reply["code"] == "storage_full"


def test_a_deletion_that_is_cut_off_is_unseen_and_is_finished_later(game, monkeypatch):
    before = [model.objects.count() for model in (Campaign, *parents())]
    game.gm.campaign = game.gm.post("/api/v1/campaigns/demo/")["id"]
    with monkeypatch.context() as patch:
        patch.setattr(clearing, "_clear", lambda campaign_id: None)
        game.gm.delete("")
    game.gm.get("", expect=404)
    clearing.clear_leftovers()
    assert [model.objects.count() for model in (Campaign, *parents())] == before
