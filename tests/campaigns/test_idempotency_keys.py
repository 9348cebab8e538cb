import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Campaign, Receipt

KEY = {"headers": {"Idempotency-Key": "1"}}


def test_a_key_used_on_another_path_does_nothing_and_says_so(game):
    ilse, codex, atlas = game.character(), game.project(), game.project()
    first = game.gm.call("post", f"{codex}attempts/", {"character": ilse}, expect=201, **KEY).json()
    for path, data in ((f"{atlas}attempts/", {"character": ilse}), ("characters/", {"name": "Odo"})):
        refused = game.gm.call("post", path, data, expect=400, **KEY).json()
        assert "Use a new one" in refused["Idempotency-Key"][0]
    assert (game.gm.get(atlas)["progress"], len(game.gm.list("characters/"))) == (0, 1)
    assert game.gm.call("post", f"{codex}attempts/", {"character": ilse}, expect=201, **KEY).json() == first


def test_an_import_refuses_a_key_used_on_another_path(game):
    file = SimpleUploadedFile("a.json", game.gm.call("get", "export/").getvalue())
    game.gm.call("post", "advance/", {"amount": 1}, expect=201, **KEY)
    refused = game.gm.call("post", "/api/v1/campaigns/import/", {"file": file}, format="multipart", expect=400, **KEY)
    assert "Use a new one" in refused.json()["Idempotency-Key"][0]
    assert Campaign.objects.count() == 1


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
def test_a_forms_key_used_on_another_page_does_nothing_and_says_so(game, headers):
    browser = game.gm.browser()
    form = {"name": "Second", "time_unit": "days", "starting_downtime": 30, "amount": 1, "key": "1"}
    assert browser.post("/campaigns/new/", form).status_code == 302
    refused = browser.post(game.gm.page("advance/"), form, headers=headers)
    assert (refused.status_code, game.gm.get("")["today"]) == (400, 0)
    assert "used for something else" in refused.text


def test_receipts_stored_by_1_0_0_answer_their_repeats(game):
    kept = json.dumps({"shape": "EntrySerializer", "reply": {"id": 7}})
    Receipt.objects.create(user=game.gm.user, key="api:1", reply=kept)
    Receipt.objects.create(user=game.gm.user, key="page:1", reply=str(game.id))
    assert game.gm.call("post", "advance/", {"amount": 1}, expect=201, **KEY).json() == {"id": 7}
    form = {"name": "Second", "time_unit": "days", "starting_downtime": 30, "key": "1"}
    assert game.gm.browser().post("/campaigns/new/", form).url == game.gm.page()
    assert (game.gm.get("")["today"], Campaign.objects.count()) == (0, 1)
