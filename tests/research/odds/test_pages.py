import html
import re

import pytest
from django.test import Client

from research.models import Project
from research.rules.methods import WITH_INSIGHT
from tests.forms import form_at

SCRIPT = {"HX-Request": "true"}
FORM = {
    "method": "notecard",
    "goal": 13,
    "skills": "Lore",
    "die": 20,
    "difficulty": 5,
    "head_start": 0,
    "bonus": 0,
    "margin": 10,
    "step_name": "section",
    "limit": "none",
    "limit_base": 10,
    "cost": 1,
}
SENTENCE = (
    "Half of the time this party finishes within 28 attempts (about 14 days); "
    "nine times in ten within 30 attempts (about 15 days)."
)


@pytest.fixture
def designer(game):
    game.character(Lore=7), game.character(Lore=2)
    browser = game.gm.browser()

    def ask(*, script=True, path="projects/new/odds/", **fields):
        reply = browser.post(game.gm.page(path), FORM | fields, headers=SCRIPT if script else {})
        assert reply.status_code == 200
        return html.unescape(reply.text)

    return ask


def test_the_designer_answers_before_there_is_a_title_and_saves_nothing(designer):
    page = designer()
    assert SENTENCE in page
    assert all(method.title in page for method in WITH_INSIGHT.values())
    assert not Project.objects.exists()


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"goal": ""}, "Successes needed: Fill this in."),
        ({"goal": 101}, "Successes needed: With this method the goal is at most 100."),
        ({"method": "doubling", "dc": 10**30}, "DC: Give"),
        ({"wish_time": 5, "wish_chance": 100}, "The chance to aim for: Give"),
        ({"participants": 999}, "Only these characters: This campaign has no character"),
    ],
)
def test_the_designer_names_the_field_that_stands_in_its_way(designer, fields, complaint):
    assert complaint in designer(**fields)


def test_without_a_script_a_proposal_fills_the_form_in_and_the_form_still_saves(designer, game):
    asked = {"script": False, "project_title": "The Codex", "wish_time": 30}
    change = re.search(r'name="change" value="(goal=(\d+))"', designer(**asked))
    page = designer(**asked, change=change[1])
    assert f'name="goal" value="{change[2]}"' in page
    assert 'value="The Codex"' in page
    assert f'id="project-form" action="{game.gm.page("projects/new/")}"' in page


def test_the_designer_places_a_saved_projects_discoveries(designer, game):
    project = game.project(goal=13)
    game.gm.post(f"{project}discoveries/", at=4, title="The <map>")
    assert "The <map> " in designer(path=f"{project}edit/odds/")
    assert "The <map>" not in game.gm.browser().get(game.gm.page(f"{project}odds/")).text


def test_a_projects_page_loads_its_odds_apart_and_only_for_those_who_may_see_them(game):
    game.character(game.anna), game.character()
    shown, hidden, browser = game.project(goal=13), game.project(hide_numbers=True), game.anna.browser()
    assert f"{shown}odds/" in browser.get(game.anna.page(shown)).text
    assert SENTENCE in browser.get(game.anna.page(f"{shown}odds/"), headers=SCRIPT).text
    assert "odds/" not in browser.get(game.anna.page(hidden)).text
    assert browser.get(game.anna.page(f"{hidden}odds/")).status_code == 403


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({}, SENTENCE),
        ({"skills": "+7", "limit": "skill"}, "the limit leaves the party 17 attempts in all"),
        ({"method": "percentile", "skills": "60% 50%; 40%", "team_only": "on", "goal": 5}, "within 17 team rolls"),
        ({"method": "falling_dc", "skills": "−6"}, "This party cannot finish."),
        ({"method": "percentile", "skills": "1", "goal": 35}, "within 5,000 attempts is"),
        ({"goal": 1, "head_start": 20}, "within 1 attempt (about 1 day)"),
    ],
)
def test_the_calculator_needs_no_login_and_its_address_holds_the_question(db, query, words):
    assert words in Client().get("/odds/", query).text


@pytest.mark.parametrize(
    "query", [{"skills": "1 " * 9}, {"skills": "101"}, {"skills": "a"}, {"skills": ","}, {"die": 101}, {"method": "x"}]
)
def test_the_calculator_refuses_what_is_past_its_bounds(db, query):
    reply = Client().get("/odds/", query)
    assert (reply.status_code, "errorlist" in reply.text) == (400, True)


@pytest.mark.parametrize("query", [{}, {"method": "percentile"}, {"method": "two_dc", "skills": "-11"}])
def test_the_calculators_fix_is_a_link_to_better_odds_within_its_bounds(db, query):
    page = html.unescape(Client().get("/odds/", {"skills": "7", "limit": "fixed", "limit_base": 25} | query).text)
    link = re.search(r'href="([^"]*)">Fix it', page)
    assert (link is None) == (query.get("method") == "percentile")
    assert link is None or "nine times in ten within" in Client().get(link[1]).text


def test_the_calculator_is_throttled_by_address(db, settings, monkeypatch):
    settings.RATE_LIMIT = 600
    monkeypatch.setattr("yaosc_web.calculator.views.CALCULATIONS_A_MINUTE", 2)
    statuses = [Client().get("/odds/", REMOTE_ADDR="192.0.2.44").status_code for _ in range(6)]
    assert (statuses[0], 429 in statuses) == (200, True)
    assert Client().get("/odds/", REMOTE_ADDR="192.0.2.45").status_code == 200


def test_a_characters_page_offers_a_reading_plan(game):
    ilse, browser = game.character(game.anna, Lore=2), game.anna.browser()
    game.text()
    assert "Reading plan" in browser.get(game.anna.page(f"characters/{ilse}/")).text
    page = browser.get(game.anna.page(f"characters/{ilse}/plan/"), {"skill": "Lore", "wanted": 6}).text
    assert "Lore 2 to 4 takes <b>100 days</b>" in page
    assert "takes Lore from 4 to 5" in page


def test_those_who_work_on_it_in_the_forecast_work_on_it_once_it_is_saved(designer, game):
    ilse = game.character()
    assert "28 attempts (about 28 days)" in designer(participants=ilse)
    form_at(game.gm, "projects/new/?start=tome").save(
        project_title="Codex", participants=[ilse], goal=13, die=20, cost=1
    )
    assert game.gm.get(f"projects/{Project.objects.get().pk}/outlook/")["median_time"] == 28


@pytest.mark.parametrize("typed", ["", "x", "-999"])
def test_a_hidden_field_neither_blocks_nor_acts(designer, game, typed):
    hidden = dict.fromkeys(("difficulty", "margin", "limit_base", "dc", "bonus"), typed)
    assert SENTENCE in designer(**hidden)
    assert SENTENCE in Client().get("/odds/", hidden).text
    form_at(game.gm, "projects/new/").save(project_title="Codex", team_only=True, **hidden)
    assert Project.objects.values_list("team_only", "difficulty", "dc").get() == (False, 5, None)
    project = game.project(limit="fixed", limit_base=4)
    form_at(game.gm, f"{project}tune/").save(limit="none", limit_base=typed)
    assert game.gm.get(project).items() >= {"limit": "none", "limit_base": 4}.items()
    form_at(game.gm, f"{game.text()}edit/").save(points=typed)


def test_a_field_that_applies_is_still_checked(game):
    form = form_at(game.gm, "projects/new/").fail(project_title="Codex", limit="fixed", limit_base="")
    assert form.complaints == "The base number of attempts: Fill this in."


@pytest.mark.parametrize("method", ["percentile", "tally"])
def test_team_rolls_only_does_not_come_back_unseen(game, method):
    project = game.project(method=method, team_only=True)
    form_at(game.gm, f"{project}edit/").save(method="notecard")
    assert game.gm.get(project)["team_only"] is False
    game.gm.patch(project, team_only=True)
    form_at(game.gm, f"{project}edit/").save(method="percentile")
    assert game.gm.get(project)["team_only"] is False
