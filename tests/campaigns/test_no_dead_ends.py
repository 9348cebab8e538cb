"""A page never offers what cannot be done without saying why."""

import html

import pytest

from tests.cast import id_of
from tests.forms import form_at


def read(person, path="", **headers):
    response = person.browser().get(person.page(path), headers=headers)
    assert response.status_code == 200
    return html.unescape(response.text)


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["page", "panel"])
def test_a_form_with_nobody_to_choose_says_why_in_place_of_its_fields(game, headers):
    project, text = game.project(method="percentile"), game.text()
    own = ["check/", "spend/", "lessons/new/", f"{text}study/"]
    own += [f"{project}{action}/" for action in ("attempt", "help", "volunteer")]
    for person, paths, reason in (
        (game.anna, own, "You have no active character"),
        (game.gm, [*own, f"{project}team-roll/", f"{project}extra-attempts/"], "No active character"),
    ):
        for path in paths:
            page = read(person, path, **headers)
            assert reason in page, path
            assert 'name="key"' not in page, path


def test_a_player_whose_character_awaits_approval_is_told_so(game):
    game.gm.patch("", sheet_control="gm")
    form = form_at(game.anna, "characters/new/")
    arrived = form.client.get(form.save(name="Ilse").url)
    assert "Ilse is waiting for the GM's approval" in html.unescape(arrived.text)
    assert "yet to approve" in read(game.anna, "lessons/new/")


def test_a_lone_researcher_is_told_that_there_is_nobody_to_help(game):
    ilse, project = game.character(game.anna), game.project(method="percentile")
    assert "Nobody else is working" in read(game.anna, f"{project}help/?character={ilse}")


def test_a_projects_forms_offer_only_its_participants(game):
    game.character(game.anna)
    project = game.project(method="percentile", participants=[game.character(game.bert, "Odo")])
    for action in ("attempt", "volunteer", "team-roll", "extra-attempts"):
        page = read(game.gm, f"{project}{action}/")
        assert ("Odo" in page, "Ilse" in page) == (True, False), action


def test_the_library_gives_the_reason_in_place_of_a_lesson_that_would_be_refused(game):
    ilse, odo = game.character(game.anna, Lore=5), game.character(game.bert, "Odo", downtime=0)
    game.anna.post("lessons/", teacher=ilse, skill="Lore", die=4)
    page = read(game.bert, "library/")
    assert "Odo is 30 days short" in page
    assert "/attend/" not in page
    game.gm.post("downtime/", characters=[odo], amount=100)
    assert "/attend/" in read(game.bert, "library/")


@pytest.mark.parametrize(("skill", "warned"), [("Lore", False), ("Swimming", True)])
def test_a_teacher_is_warned_when_nobody_can_learn_from_an_offer(game, skill, warned):
    game.character(game.anna, Lore=5)
    game.character(game.bert, "Odo", Lore=1)
    form = form_at(game.anna, "lessons/new/")
    assert ("Nobody can learn" in form.client.get(form.save(skill=skill).url).text) == warned


def test_a_project_that_cannot_be_worked_on_says_why_and_gives_the_gm_the_way_out(game):
    late = game.project(deadline=1)
    game.gm.post("advance/", amount=2)
    for project, reason, way_out in (
        (game.project(paused=True), "is paused", 'value="resume"'),
        (game.project(archived=True), "is archived", 'value="restore"'),
        (late, "deadline has passed", "Move the deadline"),
    ):
        for person in (game.anna, game.gm):
            page = read(person, project)
            assert reason in page
            assert (way_out in page) == (person is game.gm)


def test_a_locked_project_names_only_the_prerequisites_that_the_reader_knows_of(game):
    first = [id_of(game.project(title="Ink")), id_of(game.project(title="Vellum", draft=True))]
    project = game.project(prerequisites=first)
    for person, names in ((game.anna, ["Ink"]), (game.gm, ["Ink", "Vellum"])):
        notice = read(person, project).partition("First complete")[2].partition("</p>")[0]
        assert [name for name in ("Ink", "Vellum") if name in notice] == names


def test_the_gm_is_warned_of_a_project_that_lacks_its_skill_or_its_people(game):
    assert "No skill applies" in read(game.gm, game.project(method="percentile"))
    assert "No skill applies" not in read(game.gm, game.project(method="percentile", skills=["Lore"]))
    assert "No skill applies" not in read(game.gm, game.project())
    assert "no player knows of it" in read(game.gm, game.project(private=True))


def test_extra_attempts_are_offered_only_where_attempts_are_limited(game):
    project = game.project()
    assert not any("extra-attempts" in read(game.gm, path) for path in ("", project))
    game.gm.patch(project, limit="fixed")
    assert all("extra-attempts" in read(game.gm, path) for path in ("", project))


def test_a_team_only_project_leads_a_player_to_its_team_roll(game):
    game.character(game.anna)
    project = game.project(method="percentile", team_only=True)
    assert f"{project}#team" in read(game.anna)


def test_a_filter_that_finds_nothing_does_not_say_that_the_log_is_empty(game):
    assert "Nothing has happened yet" in read(game.anna, "log/")
    assert "No entry matches" in read(game.anna, "log/?kind=study")


def test_a_change_of_settings_is_logged_in_words(game):
    game.gm.patch(game.project(method="percentile"), team_only=True, deadline=9)
    summary = game.gm.list("log/")[0]["summary"].lower()
    assert "team rolls only turned on" in summary
    assert "deadline set to 9" in summary
