"""What the server says of a form that is asked about, or sent again with other content."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Campaign, Entry
from tests.forms import form_at


def outcome(person, key, **query):
    return person.browser().get("/outcome/", {"key": key, **query}, headers={"HX-Request": "true"})


def test_a_result_is_told_only_to_the_account_that_sent_the_form(game):
    ilse, project = game.character(game.anna), game.project()
    assert outcome(game.anna, "1").status_code == 204
    game.anna.browser().post(game.anna.page(f"{project}attempt/"), {"character": ilse, "key": "1"})
    assert "was new" in outcome(game.anna, "1", account=game.anna.user.pk).text
    assert outcome(game.gm, "1").status_code == 204
    assert outcome(game.gm, "1", account=game.anna.user.pk).status_code == 401
    assert len(game.gm.list("log/", kind="attempt")) == 1


@pytest.mark.parametrize(("times", "what"), [(1, "This has"), (3, "Part of this has")])
def test_a_roll_that_was_undone_meanwhile_is_not_shown_as_standing(game, times, what):
    ilse, project = game.character(game.anna), game.project()

    def send():
        body = {"character": ilse, "times": times, "key": "1"}
        return game.anna.browser().post(game.anna.page(f"{project}attempt/"), body, headers={"HX-Request": "true"})

    assert "Add a line" in send().text
    game.void(game.gm.list("log/", kind="attempt")[0])
    for told in (outcome(game.anna, "1").text, send().text):
        assert f"Ilse worked on “The Codex”. {what} since been undone" in told
        assert "Add a line" not in told
    assert len(game.gm.list("log/", kind="attempt")) == times


def test_of_a_deleted_campaign_it_is_told_only_that_the_form_went_through(game):
    game.gm.browser().post(game.gm.page("advance/"), {"amount": 3, "note": "Winter", "key": "1"})
    assert "3 days" in outcome(game.gm, "1").text
    game.gm.delete("")
    told = outcome(game.gm, "1").text
    assert ("went through" in told, "3 days" in told) == (True, False)


@pytest.mark.parametrize("edited", ["A longbow?", ""])
def test_a_form_sent_again_with_other_words_comes_back_with_them_unsaved(game, edited):
    game.character(game.anna)
    form = form_at(game.anna, "requests/new/")
    for _ in range(2):
        form.save(text="A bow?")
    back = form.fail(409, text=edited)
    assert ("Your change was not saved" in back.complaints, back.values.get("text")) == (True, edited)
    back.save(text="A longbow?")
    assert sorted(each["text"] for each in game.gm.list("requests/")) == ["A bow?", "A longbow?"]


def test_a_line_sent_again_with_other_words_is_not_said_to_be_in_the_log(game):
    ilse, project = game.character(game.anna), game.project()
    entry = game.anna.post(f"{project}attempts/", character=ilse)["id"]
    form = form_at(game.anna, f"log/{entry}/note/")
    form.save(note="She read.")
    assert "Your change was not saved" in form.fail(409, note="She wept.").complaints
    assert game.gm.get(f"log/{entry}/")["note"] == "She read."


def test_an_import_is_linked_and_another_file_under_its_key_is_not_said_to_be_imported(game):
    def upload(content):
        return game.gm.browser().post("/campaigns/import/", {"file": SimpleUploadedFile("a.json", content), "key": "1"})

    content = game.gm.call("get", "export/").getvalue()
    assert upload(content).url == upload(content).url
    assert "Your change was not saved" in upload(content.replace(b"Saltmarket", b"Saltmarsh!")).text
    assert Campaign.objects.count() == 2
    assert f'href="/campaigns/{Campaign.objects.latest("pk").pk}/"' in outcome(game.gm, "1").text


def test_the_api_gives_a_repeat_the_first_reply_whatever_its_body(game):
    ilse, headers = game.character(game.anna), {"Idempotency-Key": "1"}
    for text in ("A bow?", "A longbow?"):
        reply = game.anna.call("post", "requests/", {"character": ilse, "text": text}, expect=201, headers=headers)
        assert reply.json()["text"] == "A bow?"


def test_a_refresh_tells_which_of_the_shown_entries_are_undone_but_only_to_whoever_made_them(game):
    def undone(person, path):
        headers = {"HX-Request": "true", "Shown-Entries": f"{first['id']} {second['id']} x {'9' * 18}"}
        return person.browser().get(path, headers=headers)["Undone-Entries"]

    ilse, project = game.character(game.anna), game.project()
    first, second = (game.anna.post(f"{project}attempts/", character=ilse) for _ in range(2))
    assert undone(game.anna, game.anna.page("")) == ""
    game.void(second)
    assert undone(game.anna, game.anna.page("")) == undone(game.anna, game.anna.page("log/")) == str(second["id"])
    assert undone(game.bert, game.bert.page("")) == ""
    assert "Undone-Entries" not in game.anna.browser().get(game.anna.page(""))
    Entry.objects.filter(pk=second["id"]).update(gm_only=True)
    assert undone(game.anna, game.anna.page("")) == ""
