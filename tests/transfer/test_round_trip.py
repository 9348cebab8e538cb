import io
import json
import re
import threading
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from campaigns.actions import clearing
from campaigns.models import Campaign, Entry, Member, Part, Schedule
from campaigns.queries.kinds import KINDS
from research.rules.methods import METHODS
from tests.cast import Game
from tests.copies import copy_of
from tests.replay import disagreements
from tests.transfer.saga import Saga, download, exported, portable, upload
from yaosc_web.notices.discord.models import Webhook
from yaosc_web.transfer import exporting, importing, saving, scanning
from yaosc_web.transfer.layout import is_exported, sections


def move(person, heir):
    """Exports, imports, and checks that the copy exports the same."""
    document = exported(person)
    reply = upload(heir, document)
    heir.campaign = reply["id"]
    assert portable(exported(heir)) == portable(document)
    assert list(disagreements(Campaign.objects.get(pk=heir.campaign))) == []
    return reply


def belongs_to_a_campaign(model, seen=()):
    named = {field.related_model for field in (*model._meta.fields, *model._meta.many_to_many) if field.is_relation}
    return model is Campaign or any(belongs_to_a_campaign(each, (*seen, model)) for each in named - {model, *seen})


def test_only_accounts_and_what_is_declared_are_left_out():
    everything = filter(belongs_to_a_campaign, apps.get_models(include_auto_created=True))
    assert [model for model in everything if is_exported(model) != getattr(model, "EXPORTED", True)] == []
    for model, section in sections().items():
        declared = {"id", *section.owners, *section.columns, *getattr(model, "NOT_EXPORTED", ())}
        lost = [field for field in model._meta.fields if field.name not in declared]
        assert [field for field in lost if field.related_model is not get_user_model()] == []
        assert not model._meta.many_to_many
    assert [field.name for field in Part._meta.fields] == ["id", "entry", "character", "role"]
    assert len({section.name for section in sections().values()}) == len(sections())


def test_no_exported_column_is_named_like_a_credential():
    """If one is, list it in its model's NOT_EXPORTED, or set EXPORTED = False."""
    columns = [f"{section.name}.{name}" for section in sections().values() for name in section.columns]
    suspect = re.compile(r"token|password|secret_|webhook|invite|member|email|[._](code|key|path|url|endpoint|auth)$")
    assert list(filter(suspect.search, columns)) == []


def test_the_saga_has_every_kind_and_every_method(saga):
    document = exported(saga.gm)
    assert {entry["kind"] for entry in document["entries"]} == set(KINDS) - {"left_behind"}
    assert {entry["data"]["method"] for entry in document["entries"] if entry["kind"] == "attempt"} == set(METHODS)


def test_an_imported_log_is_not_news(saga, heir):
    heir.campaign = upload(heir, exported(saga.gm))["id"]
    assert heir.list("log/")
    assert heir.get("news/")["entries"] == []


def test_an_imported_campaign_is_the_same_campaign(saga, heir, monkeypatch):
    # Small enough that rows, and a void and what it voided, fall on both sides of a boundary.
    monkeypatch.setattr(saving, "BATCH_ROWS", 2)
    monkeypatch.setattr(scanning, "LONGEST_ROW", 1500)
    move(saga.gm, heir)

    def told(person, **filters):
        names = ("summary", "created", "dice", "voided", "actor", "note", "void_reason")
        return [[entry.get(name) for name in names] for entry in person.list("log/", **filters)]

    def hidden_columns(person):
        entries = Entry.objects.filter(campaign=person.campaign).order_by("pk")
        return [(entry.gain, Part.objects.filter(entry=entry).count()) for entry in entries]

    assert told(heir) == told(saga.gm)
    assert told(heir, character=heir.list("characters/")[0]["id"]) == told(saga.gm, character=saga.ilse)
    assert hidden_columns(heir) == hidden_columns(saga.gm)
    assert heir.post("texts/", title="More", skills=["RUNES"], die=4)["skills"] == ["Runes"]


def test_undo_after_an_import_does_what_it_would_have_done_before(saga, heir):
    move(saga.gm, heir)
    for person in (saga.gm, heir):
        for entry in person.list("log/", count=500):
            if KINDS[entry["kind"]].voidable and not (KINDS[entry["kind"]].follows or entry["voided"]):
                person.post(f"log/{entry['id']}/void/")
    before, after = (portable(exported(person)) | {"entries": None} for person in (saga.gm, heir))
    assert after == before
    assert [row["downtime"] for row in after["characters"]] == [3, 3, 0, 0]


def test_the_file_holds_no_credentials(saga):
    code = saga.gm.post("invites/", role="gm")["code"]
    Webhook.objects.create(campaign_id=saga.id, path="/api/webhooks/1/hook-secret")
    Campaign.objects.update(has_webhook=True)
    content = download(saga.gm).decode()
    assert [word for word in (code, "hook", saga.gm.user.password, '"owner"', '"actor"') if word in content] == []


def test_nobody_gets_in_by_their_username_and_the_gm_is_told_who_played_whom(saga, heir):
    reply = move(saga.gm, heir)
    assert [member["username"] for member in heir.list("members/")] == ["heir"]
    assert {character["owner"] for character in heir.list("characters/")} == {None}
    saga.anna.get(f"/api/v1/campaigns/{heir.campaign}/", expect=404)
    assert [(each["player"], each["name"]) for each in reply["players"]] == [
        ("anna", "Ilse Éowyn 🐉"),
        ("bert", "Brother Odo"),
    ]
    assert "bert played Brother Odo" in reply["warnings"][0]

    saga.bert.campaign = saga.bert.post(f"/api/v1/invites/{heir.post('invites/')['code']}/accept/")["id"]
    odo = reply["players"][1]["character"]
    saga.bert.post("checks/", character=odo, skill="Lore", expect=403)
    heir.patch(f"characters/{odo}/", owner="bert")
    saga.bert.post("checks/", character=odo, skill="Lore")


def test_ticks_that_fell_due_since_the_export_are_not_made_up(saga, heir):
    Campaign.objects.update(next_tick=timezone.now() - timedelta(days=400))
    document = json.loads(download(saga.gm))
    document["campaign"]["next_tick"] = (timezone.now() - timedelta(days=400)).isoformat()
    copy = Campaign.objects.get(pk=upload(heir, document)["id"])
    assert copy.next_tick == Schedule.objects.get(campaign=copy).timetable.after(timezone.now())
    assert copy.today == document["campaign"]["today"]


def test_a_stopped_clock_stays_stopped(saga, heir):
    Campaign.objects.update(next_tick=None)
    assert Campaign.objects.get(pk=move(saga.gm, heir)["id"]).next_tick is None


def test_an_empty_campaign_moves_too(game, heir):
    assert move(game.gm, heir)["warnings"] == []


def test_states_that_play_reaches_and_input_cannot_still_import(game, heir):
    gm, ilse = game.gm, game.character(Lore=3)
    gm.patch(f"characters/{ilse}/", skills=[{"name": "Lore", "ranks": 200}])
    gm.post(f"{game.text(points=1)}study/", character=ilse)
    project = game.project(goal=50, die=2)
    gm.post(f"{project}discoveries/", at=40, title="Stranded")
    gm.post(f"{project}roadblocks/", at=30, title="Stranded")
    gm.post(f"{project}adjust/", successes=10_000)
    gm.patch(project, goal=2)
    gm.post(f"{game.project(method='extra_rolls', dc=-100, bonus=100, skills=['Lore'])}attempts/", character=ilse)
    # A grant that is voided after a later one has replaced what was spent from it.
    wren = game.character(name="Wren", downtime=0)
    grant = gm.post("downtime/", characters=[wren], amount=5)
    gm.post("downtime/", characters=[wren], amount=-5)
    gm.post("downtime/", characters=[wren], amount=5)
    game.void(grant)
    gm.patch(f"characters/{ilse}/", npc=True, state="retired")
    gm.patch("", downtime_cap=1)
    move(gm, heir)
    assert exported(heir)["scores"][0]["ranks"] == 201


def test_a_file_that_an_editor_has_saved_again_opens(saga, heir):
    document = exported(saga.gm)
    indented = json.dumps(document, indent="\t", ensure_ascii=False)
    for content in (
        indented.encode("utf-8-sig"),
        ("\n" + indented + "\n\n").replace("\n", "\r\n").encode(),
        indented.replace("\n", "\r").encode(),
        json.dumps(document, sort_keys=True, ensure_ascii=True).encode(),
        json.dumps(dict(reversed(document.items()))).encode(),
        json.dumps(json.loads(indented, parse_int=float)).encode(),
        indented.encode("utf-16"),
        indented.encode("utf-16-be"),
    ):
        heir.campaign = upload(heir, content)["id"]
        assert portable(exported(heir)) == portable(document)


def test_a_file_saved_again_in_a_windows_code_page_keeps_its_accents(game, heir):
    game.gm.patch("", name="La forêt des élèves")
    assert upload(heir, download(game.gm).decode().encode("cp1252"))["name"] == "La forêt des élèves"


def test_an_import_with_a_key_happens_once(saga, heir):
    key = {"headers": {"Idempotency-Key": "moving house"}}
    first = upload(heir, download(saga.gm), **key)
    assert upload(heir, download(saga.gm), **key) == first
    assert Campaign.objects.count() == 2


def test_a_failure_while_saving_leaves_nothing_behind(saga, heir, monkeypatch):
    def fail(*arguments):
        raise RuntimeError("The disk is full.")

    content, before = download(saga.gm), [model.objects.count() for model in (*sections(), Part)]
    monkeypatch.setattr(importing, "_open_to", fail)
    with pytest.raises(RuntimeError):
        importing.import_campaign(user=heir.user, file=io.BytesIO(content))
    assert [model.objects.count() for model in (*sections(), Part)] == before


def test_only_an_import_that_was_cut_off_long_ago_is_cleared_away(game):
    long_ago = timezone.now() - timedelta(days=1)
    Campaign.objects.create(name="Cut off", version=importing.UNFINISHED, created=long_ago)
    Campaign.objects.create(name="Under way", version=importing.UNFINISHED)
    Campaign.objects.create(name="Orphaned", created=long_ago)
    clearing.clear_leftovers()
    assert set(Campaign.objects.values_list("name", flat=True)) == {"Saltmarket", "Under way", "Orphaned"}


def test_an_imported_campaign_can_be_deleted(saga, heir):
    before = [model.objects.count() for model in (*sections(), Part)]
    move(saga.gm, heir)
    heir.delete("")
    assert [model.objects.count() for model in (*sections(), Part)] == before


def test_the_command_imports_what_is_past_the_limits_of_an_upload(saga, heir, tmp_path, monkeypatch):
    (file := tmp_path / "long.json").write_bytes(download(saga.gm))
    monkeypatch.setattr(importing, "MOST_ENTRIES", 10)
    assert upload(heir, file.read_bytes(), expect=400)["file"] == [
        "The file has more than the limit of 10 rows in “entries”."
    ]
    with pytest.raises(CommandError, match="no account"):
        call_command("import_campaign", file, "nobody")
    call_command("import_campaign", file, "heir", stdout=io.StringIO())
    assert Member.objects.get(user=heir.user).campaign.entries.count() == len(saga.gm.list("log/", count=500))


def test_the_pages_export_and_import(saga, heir):
    response = saga.gm.browser().get(saga.gm.page("export/"))
    assert response["Content-Disposition"].startswith('attachment; filename="saltmarket-')
    content, browser = response.getvalue(), heir.browser()

    def send(content):
        return browser.post("/campaigns/import/", {"file": SimpleUploadedFile("a", content), "key": "k"}, follow=True)

    cut = send(content[:-40])
    assert cut.status_code == 400
    assert "cut short" in cut.text
    for _ in range(2):
        assert "bert played Brother Odo" in send(content).text
    assert Member.objects.filter(user=heir.user).count() == 1


@pytest.mark.django_db(transaction=True)
def test_play_goes_on_during_an_export_and_none_of_it_is_in_the_file(monkeypatch):
    saga, listed, rolls = copy_of(Saga), exporting._listed, []
    before = portable(exported(saga.gm))

    def play():
        rolls.append(saga.gm.post("advance/", amount=1))
        connection.close()

    def interrupted(*arguments):
        (player := threading.Thread(target=play)).start()
        player.join()
        return listed(*arguments)

    monkeypatch.setattr(exporting, "_listed", interrupted)
    assert portable(exported(saga.gm)) == before
    assert len(rolls) == len(sections())


@pytest.mark.django_db(transaction=True)
def test_other_tables_roll_between_an_imports_transactions_and_nobody_sees_it_half_done(monkeypatch):
    saga, other, seen, ready = copy_of(Saga), Game("other-"), [], saving.Saver._ready

    def play():
        other.gm.post("advance/", amount=1)
        seen.append(len(saga.gm.list("/api/v1/campaigns/")))
        connection.close()

    def interrupted(self, section, row, postponed):
        if row["id"] == 1:
            (player := threading.Thread(target=play)).start()
            player.join(30)
        return ready(self, section, row, postponed)

    monkeypatch.setattr(saving.Saver, "_ready", interrupted)
    upload(saga.gm, download(saga.gm))
    assert set(seen) == {1}
    assert len(seen) > 10


def test_a_campaign_moves_after_things_were_deleted_and_a_skill_renamed(game, heir):
    gm, ilse, wren = game.gm, game.character(Lore=3), game.character(name="Wren", Lore=1)
    project, text = game.project(participants=[wren], head_start=2), game.text(holders=[wren])
    game.void(gm.post("downtime/", characters=[ilse, wren], amount=5))
    game.void(gm.post(f"{project}adjust/", insight=1))
    gm.post("advance/", amount=3)
    gm.patch(f"skills/{gm.list('skills/')[0]['id']}/", name="LORE")
    for path in (f"characters/{wren}/", project, text):
        gm.delete(path)
        move(gm, heir)


def test_an_import_names_each_former_player_once(game):
    game.character(game.anna), game.character(game.bert, "Odo"), game.character(game.anna, "Wren")
    assert "anna played Ilse and Wren; bert played Odo." in upload(game.gm, exported(game.gm))["warnings"][0]
