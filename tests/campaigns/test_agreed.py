"""What was agreed is what happens."""

import re

import pytest

from campaigns.models import Score
from tests.cast import Game
from tests.forms import Button, form_at


@pytest.fixture
def strict(db):
    game = Game(sheet_control="gm")
    game.path = f"characters/{game.character(game.anna, downtime=0, Lore=3)}/"
    return game


def raise_lore(game, **more):
    game.anna.patch(game.path, skills=[{"name": "Lore", "score": 99}], **more)


@pytest.mark.parametrize(("more", "state"), [({}, "pending"), ({"state": "retired"}, "retired")])
def test_approve_takes_only_the_numbers_that_the_gm_saw(strict, more, state):
    approve = Button(strict.gm, "", "Approve")
    raise_lore(strict, **more)
    reply = approve.tap(409)
    assert "has changed since you looked" in reply.text
    assert "Lore 99" in reply.text
    assert strict.gm.get(strict.path)["state"] == state


def test_a_second_approval_of_the_same_sheet_is_harmless(strict):
    first, second = Button(strict.gm, "", "Approve"), Button(strict.gm, "", "Approve")
    first.tap()
    entries = strict.gm.list("log/")
    second.tap()
    assert (strict.gm.get(strict.path)["state"], strict.gm.list("log/")) == ("active", entries)


@pytest.mark.parametrize("slip_first", [False, True])
def test_approving_on_the_sheets_own_form_names_the_numbers_that_changed(strict, slip_first):
    form = form_at(strict.gm, f"{strict.path}edit/")
    form = form.fail(name="") if slip_first else form
    raise_lore(strict)
    again = form.fail(409, name="Ilse", state="active")
    assert "Lore 99" in again.complaints
    again.save()
    assert strict.gm.get(strict.path)["state"] == "active"


@pytest.mark.parametrize("change", [{"cost": 31}, {"fee": "9 gp"}, {"die": 20}])
@pytest.mark.parametrize("times", [1, 5])
def test_study_is_refused_on_other_terms_than_were_shown(game, change, times):
    ilse, text = game.character(game.anna, Lore=1), game.text(die=8)
    form, button = form_at(game.anna, f"{text}study/"), Button(game.anna, "", "Study")
    game.gm.patch(text, **change)
    button.tap(409)
    again = form.fail(409, times=times)
    assert game.sheet(ilse)["downtime"] == 1000
    again.save()
    assert game.sheet(ilse)["downtime"] < 1000


@pytest.fixture
def school(game):
    game.teacher, game.student = game.character(game.anna, Lore=9, Heal=9), game.character(game.bert, "Odo")
    offer = game.anna.post("lessons/", teacher=game.teacher, skill="Lore", die=4, count=None)
    game.lesson = f"lessons/{offer['id']}/"
    return game


@pytest.mark.parametrize("change", [{"skill": "Heal"}, {"die": 8}, {"fee": "9 gp"}])
def test_a_student_attends_only_the_lesson_that_was_shown(school, change):
    attend = Button(school.bert, "", "Attend")
    school.anna.patch(school.lesson, **change)
    attend.tap(409)
    assert school.sheet(school.student)["downtime"] == 1000


@pytest.mark.parametrize(("study_cost", "paid"), [(90, 30), (10, 10)])
def test_a_teacher_never_pays_more_than_they_offered(school, study_cost, paid):
    school.gm.patch("", study_cost=study_cost)
    school.bert.post(f"{school.lesson}attend/", character=school.student)
    assert [school.sheet(each)["downtime"] for each in (school.teacher, school.student)] == [1000 - paid] * 2


def test_an_offer_follows_the_cost_of_study_up_to_what_was_offered_and_beyond_once_the_teacher_saves_it(school):
    def cost_at(study_cost):
        school.gm.patch("", study_cost=study_cost)
        return school.bert.get(school.lesson)["in_effect"]["cost"]

    assert [cost_at(each) for each in (3, 20, 90)] == [3, 20, 30]
    form_at(school.anna, f"{school.lesson}edit/").save()
    assert cost_at(90) == 90


def test_an_npcs_lessons_follow_the_cost_of_study(game):
    offer = game.gm.post("lessons/", teacher=game.character(npc=True, Lore=9), skill="Lore", die=4)
    game.gm.patch("", study_cost=90)
    assert game.gm.get(f"lessons/{offer['id']}/")["in_effect"] == {"cost": 90}


def test_the_gm_is_warned_of_what_a_dearer_cost_means_for_a_teacher(school):
    warned = form_at(school.gm, "settings/rules/").fail(409, study_cost=90)
    assert "offered by Ilse keep their lower cost" in warned.complaints
    warned.save()
    warned = form_at(school.gm, f"{school.lesson}edit/").fail(409, cost=90)
    assert "Ilse offered to teach for 30 days" in warned.complaints
    warned.save()
    assert school.gm.get(school.lesson)["cost"] == 90


def test_an_offer_is_not_made_at_a_cost_that_was_not_shown(school):
    form = form_at(school.anna, "lessons/new/")
    school.gm.patch("", study_cost=90)
    assert "90 days" in form.fail(409, skill="Heal").html


@pytest.mark.parametrize("way", ["demoted", "steps down", "removed", "leaves"])
def test_whoever_stops_being_a_gm_loses_their_npcs(game, way):
    cora, project = game.join("cora", "gm"), game.project()
    npc, own = game.character(cora, "Sage", npc=True, Lore=77), game.character(cora, "Wren")
    member = f"members/{game.gm.list('members/')[-1]['id']}/"
    actor = cora if way in ("steps down", "leaves") else game.gm
    if way in ("demoted", "steps down"):
        actor.patch(member, role="player")
    else:
        actor.delete(member)
        cora.post(f"/api/v1/invites/{game.gm.post('invites/')['code']}/accept/")
    kept = "cora" if way in ("demoted", "steps down") else None
    assert [game.sheet(each)["owner"] for each in (npc, own)] == [None, kept]
    cora.post(f"{project}attempts/", 403, character=npc)
    assert "skills" not in cora.get(f"characters/{npc}/")


def test_a_player_who_is_handed_an_npc_is_shown_none_of_its_numbers(game):
    npc, text = game.character(name="Sage", npc=True, Lore=61), game.text(die=100)
    project = game.project(method="percentile", skills=["Lore"], limit="skill", participants=[npc])
    path = f"characters/{npc}/"
    game.gm.patch(path, owner="anna")
    game.gm.post(f"{text}study/", character=npc, dice=[100])
    game.roll(project, npc, 100)

    def sent():
        client, pages = game.anna.browser(), ("", path, f"{path}edit/", f"{path}plan/", "log/", text, project)
        html = [client.get(game.anna.page(page)).text for page in pages]
        ends = (path, f"{path}options/", f"{path}journal/", f"{path}reading-plan/", project, "recap/", "log/")
        replies = [game.anna.call("get", end).text for end in ends]
        return [re.sub(r'name="(csrfmiddlewaretoken|key|seen)" value=".*?"', "", each) for each in html + replies]

    before = sent()
    Score.objects.filter(character=npc).update(score=83)
    assert sent() == before
