"""What the pages, the log and the recap say of a project."""

import re

import pytest
from django.test import Client

from campaigns.rules.words import count
from tests.cast import Game
from tests.forms import form_at
from tests.research.outcome_tables import DEGREES, table

pytestmark = pytest.mark.django_db


def page(person, path=""):
    return " ".join(person.browser().get(person.page(path)).text.split())


def test_a_steps_name_keeps_its_capitals():
    game = Game()
    project = game.project(method="falling_dc", dc=10, goal=5, step_name="RP")
    assert "RP 1 of 5" in game.roll(project, game.character(game.anna), 12)["summary"]


@pytest.mark.parametrize(
    ("name", "several"),
    [("sketch", "sketches"), ("story", "stories"), ("day of work", "days of work"), ("RP", "RP"), ("points", "points")],
)
def test_a_steps_name_is_counted_as_english_would(name, several):
    assert (count(1, name), count(2, name)) == (f"1 {name}", f"2 {several}")


@pytest.mark.parametrize("settings", [{"against_dc": True}, {"counts_total": True}])
def test_a_steps_name_replaces_the_word_step(game, settings):
    ilse, odo = game.character(game.anna), game.character(game.bert, "Odo")
    project = table(game, DEGREES, step_name="segment", **settings)
    for character, face in [(ilse, 18), (odo, 18), (ilse, 18), (ilse, 2), (ilse, 18)]:
        game.roll(project, character, face)
    game.gm.post(f"{project}adjust/", successes=2)
    for person in (game.gm, game.anna):
        for path in ("", project, f"{project}odds/", "log/", "log/?each", "recap/"):
            assert not re.findall(r".{30}\bsteps?\b", re.sub("<[^>]*>", "", page(person, path)), re.IGNORECASE), path
    assert "2 segments forward" in page(game.anna, "log/")


def test_a_recap_says_where_the_work_got_to():
    game = Game()
    ilse, project = game.character(game.anna), game.project(method="falling_dc", dc=20, goal=3, step_name="clue")
    for face, told in [
        (1, "no progress yet"),
        (20, "reached clue 1 of 3"),
        (1, "still at clue 1 of 3"),
        (20, "reached clue 2 of 3 (up from 1)"),
    ]:
        game.gm.post("advance/", amount=7)
        game.roll(project, ilse, face)
        assert f"{told}, after 1 roll by Ilse." in game.gm.get("recap/")["markdown"]
    assert game.gm.get("recap/")["markdown"].startswith("# Saltmarket: days 21 to 28\n")
    assert game.gm.post("advance/", amount=2)["summary"].startswith("2 days passed, making 30 in all.")


def test_a_dc_is_shown_as_it_has_fallen():
    game = Game()
    project = game.project(method="falling_dc", dc=25, head_start=10)
    assert "DC 15 (down from 25)" in page(game.gm)
    assert "15, down from 25" in page(game.anna, project)


def test_researchers_with_no_names_are_told_apart():
    shown = Client().get("/odds/", {"method": "falling_dc", "dc": 40, "skills": "2 2"}).text
    assert "Researcher 1 (skill 2) and Researcher 2 (skill 2) can never" in shown


def test_the_volunteers_form_starts_from_the_present_number():
    game = Game()
    game.character(game.anna, "Agnes")
    ilse, project = game.character(game.anna), game.project(method="percentile")
    game.anna.post(f"{project}volunteers/", character=ilse, rolls=4)
    form = form_at(game.anna, f"{project}volunteer/")
    assert (form.values["character"], form.values["rolls"]) == (str(ilse), "4")


def test_a_gms_printed_copy_is_marked_and_keeps_what_is_to_come_apart():
    game = Game()
    project = game.project(method="falling_dc", dc=10)
    for at, title in ((1, "Tides"), (2, "Curse")):
        game.gm.post(f"{project}discoveries/", at=at, title=title, body="Words")
    game.roll(project, game.character(game.anna), 12)
    found, to_come = page(game.gm, f"{project}print/?all").split("Still to come: for the GM only")
    assert ("The GM's copy" in found, "Tides" in found, "Curse" in found) == (True, True, False)
    assert "not found yet </p> <h2>Curse" in to_come
    for plain in (page(game.gm, f"{project}print/"), page(game.anna, f"{project}print/?all")):
        assert ("GM's copy" in plain, "Curse" in plain) == (False, False)


def test_the_dashboard_speaks_of_matches_only_after_a_search():
    game = Game()
    game.roll(game.project(method="falling_dc", dc=10, goal=1), game.character(game.anna), 12)
    assert "No project is in play." in page(game.gm)
    assert "No project matches." in page(game.gm, "?q=dragon")


def test_a_double_success_says_when_a_roadblock_held_one_back(game):
    ilse, project = game.character(game.anna), game.project(method="doubling", die=6, dc=10, goal=4)
    game.gm.post(f"{project}roadblocks/", at=1, title="Stuck")
    game.roll(project, ilse, 6, 20)
    assert "2 successes, with 1 held back." in game.roll(project, ilse, 1, 20)["summary"]
