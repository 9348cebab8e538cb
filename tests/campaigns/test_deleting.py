import html

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import SET_NULL, Func

from campaigns.actions.writer import open_writer
from campaigns.entries.time import Granted
from campaigns.models import Campaign, Character, Entry, Lesson
from campaigns.models.figures import Figure, figures
from tests.cast import id_of
from tests.forms import form_at
from tests.notices.discord.stand_in import ADDRESS
from tests.replay import disagreements


@pytest.fixture
def game(game):
    """Every entry also waits in an outbox, which nothing here empties."""
    game.gm.patch("discord/", address=ADDRESS)
    game.ilse, game.odo = game.character(game.anna, Lore=9), game.character(game.bert, "Odo", Lore=1)
    game.ILSE, game.ODO = f"characters/{game.ilse}/", f"characters/{game.odo}/"
    return game


def delete(game, path):
    """Returns the record of it, having checked that the campaign is whole."""
    game.gm.delete(path)
    game.gm.get(path, 404)
    connection.check_constraints()
    assert list(disagreements(Campaign.objects.get(pk=game.id))) == []
    assert game.anna.list("log/", kind="delete") == []
    assert game.anna.get("recap/")
    return game.gm.list("log/")[0]["summary"]


def attend(game, teacher, student, **terms):
    offer = f"lessons/{game.gm.post('lessons/', teacher=teacher, skill='Lore', die=6, **terms)['id']}/"
    return offer, game.gm.post(f"{offer}attend/", character=student, dice=[1, 1])


def tangle(game):
    """Odo is in advances, grants and voids of both, and in a void that is about a project."""
    gm, project = game.gm, game.project(method="percentile", skills=["Lore"], limit="fixed")
    game.void(gm.post("advance/", amount=2))
    game.void(gm.post("downtime/", characters=[game.odo], amount=3))
    game.void(gm.post("downtime/", characters=[game.odo, game.ilse], amount=4))
    gm.patch(game.ODO, intelligence=2, skills=[{"name": "Lore", "score": 2}])
    gm.post(f"{project}volunteers/", character=game.odo, rolls=2)
    game.void(gm.post(f"{project}extra-attempts/", character=game.odo, amount=1))
    return gm.post("advance/", amount=10), gm.post("downtime/", characters=[game.ilse, game.odo], amount=5)


def test_only_a_gm_deletes_and_a_second_time_finds_nothing(game):
    for path in (game.ILSE, game.text(), game.project()):
        game.anna.delete(path, 403)
        assert delete(game, path).startswith("gm deleted the ")
        game.gm.delete(path, 404)


@pytest.mark.parametrize("voided", [False, True])
def test_whatever_a_roll_names_stays(game, voided):
    text, project, teacher = game.text(), game.project(), game.character(name="Pellam", npc=True, Lore=9)
    rolls = [game.gm.post(f"{text}study/", character=game.odo, dice=[4]), game.roll(project, game.ilse, 1)]
    rolls.append(attend(game, teacher, game.odo)[1])
    for roll in reversed(rolls * voided):
        game.void(roll)
    for path in (text, project, game.ILSE, game.ODO, f"characters/{teacher}/"):
        assert game.gm.call("delete", path, expect=409).json()["code"] == "in_use"
        assert "A roll names" in game.gm.browser().get(game.gm.page(f"{path}delete/")).content.decode()
        assert game.gm.browser().post(game.gm.page(f"{path}delete/")).status_code == 409


def test_shared_entries_lose_the_character_and_can_still_be_undone(game):
    advance, grant = tangle(game)
    delete(game, game.ODO)
    log = game.gm.list("log/")[1:]
    assert not any("Odo" in each["summary"] or "an NPC" in each["summary"] for each in log)
    assert [each["kind"] for each in log if each["voided"] or each["kind"] == "void"] == [
        *("void", "grant"),
        *("void", "advance"),
    ]
    game.void(grant), game.void(advance)
    assert (game.sheet(game.ilse)["downtime"], game.gm.get("")["today"]) == (1000, 0)


def test_a_void_that_reached_other_projects_outlives_the_project_and_keeps_its_secret(game):
    first = game.project(goal=1, draft=True)
    second = game.project(prerequisites=[id_of(first)])
    adjustment = game.gm.post(f"{first}adjust/", successes=1)
    roll = game.roll(second, game.ilse, 1)
    void = game.void(adjustment, cascade=True)
    delete(game, first)
    assert game.gm.get(f"log/{void['id']}/")["summary"] == "gm undid an entry (attempt)."
    assert game.anna.get(f"log/{roll['id']}/")["voided"]
    game.anna.get(f"log/{void['id']}/", 404)


@pytest.mark.parametrize("voided", [False, True])
def test_lessons_given_under_an_offer_outlive_it(game, voided):
    offer, lesson = attend(game, game.ilse, game.odo, count=5)
    if voided:
        game.void(lesson)
    uli = game.character(game.anna, "Uli")
    game.gm.patch(offer, student=uli)
    assert "1 offer of lessons" in delete(game, f"characters/{uli}/")
    assert game.gm.list("lessons/") == []
    if not voided:
        game.void(lesson)
    assert game.skill(game.odo)["score"] == 1


def import_a_copy(game):
    """The GM goes on in the copy. Returns its characters' ids, by name."""
    file = SimpleUploadedFile("campaign.json", game.gm.call("get", "export/").getvalue())
    copy = game.gm.call("post", "/api/v1/campaigns/import/", {"file": file}, format="multipart", expect=201).json()
    game.gm.campaign = copy["id"]
    return {each["name"]: each["id"] for each in game.gm.list("characters/")}


def test_the_log_loses_a_deleted_offer_however_its_json_is_spaced(game):
    offer, _ = attend(game, game.ilse, game.odo, count=5)
    game.gm.patch(offer, student=game.character(game.anna, "Uli"))
    party = import_a_copy(game)
    if connection.vendor == "sqlite":
        # As 1.1.0 stored an imported log.
        Entry.objects.update(changes=Func("changes", function="json"))
    game.gm.delete(f"characters/{party['Uli']}/")
    assert list(disagreements(Campaign.objects.get(pk=game.gm.campaign))) == []
    game.void(game.gm.list("log/", kind="lesson")[0])
    assert game.skill(party["Odo"])["score"] == 1


def test_a_log_that_still_names_a_deleted_offer_can_be_read_undone_and_exported(game):
    """Deleting from an imported campaign left it so in 1.1.0."""
    offer, _ = attend(game, game.ilse, game.odo, count=5)
    game.gm.post(f"{game.ODO}keep-at/", lesson=id_of(offer))
    game.gm.post(f"{game.ODO}keep-at/", text=id_of(game.text()))
    Lesson.objects.all().delete()
    assert import_a_copy(game)
    game.gm.campaign = game.id
    for entry in game.gm.list("log/")[:3]:
        assert game.gm.browser().get(game.gm.page(f"log/{entry['id']}/void/")).status_code == 200
        game.void(entry)
        connection.check_constraints()
        assert game.gm.browser().get(game.gm.page(game.ODO)).status_code == 200
    assert game.skill(game.odo)["score"] == 1
    assert import_a_copy(game)


def test_what_an_entry_about_a_deleted_thing_did_to_others_still_holds(game):
    """No kind does this yet, so a grant plays the part of buying a book."""
    text = game.text()
    with open_writer(game.gm.user, game.id) as writer:
        ilse = writer.rows.one(Character, game.ilse)
        writer.add(ilse, "downtime", -5)
        entry = writer.log(Granted(-5), character=ilse, text_id=id_of(text))
    delete(game, text)
    assert game.gm.get(f"log/{entry.pk}/")["summary"].startswith("An entry about the text “A Primer” stood here.")
    game.anna.get(f"log/{entry.pk}/", 404)
    assert game.sheet(game.ilse)["downtime"] == 995


def test_a_figure_that_named_a_deleted_thing_names_nothing_all_through_the_log(game, monkeypatch):
    """No figure is a foreign key yet, so an offer's student plays the part."""
    monkeypatch.setitem(figures(), "lesson.student_id", Figure(Lesson, "student_id"))
    monkeypatch.setattr(Lesson._meta.get_field("student").remote_field, "on_delete", SET_NULL)
    uli, offer = game.character(game.anna, "Uli"), game.gm.post("lessons/", teacher=game.ilse, skill="Lore", die=6)
    with open_writer(game.gm.user, game.id) as writer:
        for student in (game.odo, uli):
            writer.set(writer.rows.one(Lesson, offer["id"]), "student_id", student)
            entry = writer.log(Granted(1), character=writer.rows.one(Character, game.ilse))
    delete(game, game.ODO)
    game.void({"id": entry.pk})
    assert game.gm.get(f"lessons/{offer['id']}/")["student"] is None


def test_what_was_limited_to_a_character_is_not_opened_to_everyone(game):
    text, project = game.text(holders=[game.odo]), game.project(participants=[game.odo])
    shared, free = game.text(holders=[game.odo, game.ilse]), game.project()
    record = delete(game, game.ODO)
    assert "“A Primer” was for Odo alone, so it becomes hidden." in record
    assert "“The Codex” was for Odo alone, so it becomes a draft." in record
    game.anna.get(text, 404), game.anna.get(project, 404)
    assert (game.anna.get(shared)["holders"], game.anna.get(free)["status"]) == ([game.ilse], "open")


def test_the_page_says_what_goes_and_what_is_unlocked_and_a_double_tap_deletes_once(game):
    first, other = game.project(), game.project(title="Other")
    second = game.project(title="Second", prerequisites=[id_of(first)])
    game.project(title="Third", prerequisites=[id_of(first), id_of(other)])
    game.gm.post(f"{first}discoveries/", at=1, title="A clue")
    form = form_at(game.gm, f"{first}delete/")
    for words in ("1 discovery and 1 entry in the log.", "“Second” is unlocked.", "“Third” no longer has it as a"):
        assert words in html.unescape(form.html)
    assert form.save().url == form.save().url == game.gm.page("projects/")
    assert (len(game.gm.list("log/", kind="delete")), game.gm.get(second)["status"]) == (1, "open")


def test_the_page_asks_again_if_more_would_go_than_it_said(game):
    project = game.project()
    form = form_at(game.gm, f"{project}delete/")
    game.anna.post(f"{project}notes/", body="A hunch")
    again = form.fail(409)
    assert "1 note" in again.html
    again.save()


def test_a_campaign_exports_and_imports_after_deletions(game):
    tangle(game)
    first = game.project(goal=1)
    adjustment = game.gm.post(f"{first}adjust/", successes=1)
    game.roll(game.project(prerequisites=[id_of(first)]), game.ilse, 1)
    game.void(adjustment, cascade=True)
    game.gm.patch(f"skills/{game.gm.list('skills/')[0]['id']}/", name="Tales")
    delete(game, game.ODO), delete(game, first)
    import_a_copy(game)
    logs = [game.gm.list(f"/api/v1/campaigns/{pk}/log/") for pk in (game.id, game.gm.campaign)]
    assert [each["summary"] for each in logs[0]] == [each["summary"] for each in logs[1]]


def test_the_databases_work_does_not_grow_with_other_peoples_rolls(game):
    if connection.vendor != "sqlite":
        pytest.skip("It counts the steps of SQLite's virtual machine.")

    def steps():
        paths, counted = (f"characters/{game.character(game.bert, 'Uli', Lore=1)}/", game.text(), game.project()), []
        connection.connection.set_progress_handler(lambda: counted.append(1), 100)
        for path in paths:
            game.gm.delete(path)
        connection.connection.set_progress_handler(None, 0)
        return len(counted)

    roll = Entry.objects.filter(pk=game.roll(game.project(), game.ilse, 1)["id"]).values().get() | {"id": None}
    short = steps()
    Entry.objects.bulk_create(Entry(**roll | {"changes": []}) for _ in range(5000))
    assert steps() < 1.3 * short
