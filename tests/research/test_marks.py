"""A project's mark and verb, its clock, and the rolls that stand out."""

import json
import re
from pathlib import Path

import pytest

from research.rules.marks import MARKS
from research.rules.starting_points import STARTING_POINTS
from research.views.starts import STARTS
from tests.forms import Button, form_at
from tests.markup import words
from tests.research.outcome_tables import DEGREES, rows, table


def page(person, path=""):
    return person.browser().get(person.page(path)).text


def test_each_starting_point_has_a_mark_and_a_verb_of_its_own_and_each_mark_is_drawn():
    used = [*(each.mark for each in STARTING_POINTS.values()), *(each["settings"]["mark"] for each in STARTS.values())]
    assert len({MARKS[name].verb for name in used}) == len(used)
    drawn = dict(re.findall(r"\.mark-(\w+) \{(.*)\}", (Path(__file__).parents[2] / "static/marks.css").read_text()))
    assert drawn.keys() == MARKS.keys()
    assert len(set(drawn.values())) == len(MARKS)


def test_carousing_is_called_that_on_the_card_the_button_and_in_the_log(game):
    game.character(game.anna)
    form_at(game.gm, "projects/ready/?start=carouse").save(skills="Charm")
    assert "Carousing · Charm" in words(page(game.gm, "projects/"))
    assert "mark-carouse" in page(game.anna)
    Button(game.anna, "", "Carouse").tap()
    [entry] = game.anna.list("log/", kind="attempt")
    assert entry["summary"].startswith("Ilse went carousing. ")
    form_at(game.gm, f"projects/{entry['project']}/edit/").save(project_title="The Eel", verb="Drink")
    assert game.anna.get(f"log/{entry['id']}/")["summary"].startswith("Ilse caroused at “The Eel”. ")
    Button(game.anna, "", "Drink").tap()


@pytest.mark.parametrize(
    ("settings", "mark"),
    [
        ({}, "research"),
        ({"method": "steady"}, "work"),
        ({"method": "table", "endless": True}, "activity"),
        ({"method": "table", "endless": True, "title": "Work for wages"}, "wages"),
        ({"method": "table", "step_name": "segment", "goal": 6}, "clock"),
        ({"method": "steady", "endless": True, "every": 7, "whole_party": True}, "living"),
    ],
)
def test_a_project_with_no_mark_shows_one_that_fits(game, settings, mark):
    assert re.findall(r"mark mark-(\w+)", page(game.gm, game.project(**settings))) == [mark]


def test_a_mark_and_a_verb_go_with_copies_designs_and_exports(game):
    ilse, path = game.character(game.anna), game.project(template=True, mark="craft", verb="Forge")
    design, export = (json.loads(game.gm.call("get", each).getvalue()) for each in (f"{path}design/", "export/"))
    copies = [game.anna.post(f"{path}start/", character=ilse), game.gm.post(f"{path}duplicate/")]
    for each in (*copies, design["projects"][0]["settings"], export["projects"][0]):
        assert (each["mark"], each["verb"]) == ("craft", "Forge")
    assert "mark" in game.gm.patch(path, expect=400, mark="teapot")
    assert game.gm.patch(path, mark=None)["mark"] == ""


def test_a_clock_is_drawn_as_one_unless_that_would_count_its_hidden_segments(game):
    ilse, path = game.character(game.anna), table(game, rows((None, 2)), mark="clock", goal=8)
    game.roll(path, ilse, 5)
    for where in ("", path, "projects/", "table/"):
        dial = re.search(r'<svg class="dial".*?</svg>', page(game.anna, where), re.S)[0]
        assert re.findall(r'<path class="(.*?)"', dial) == ["filled"] * 2 + [""] * 6
    assert "100% chance of progress" in words(page(game.anna))
    game.gm.patch(path, hide_numbers=True)
    assert not any('class="dial"' in page(game.anna, where) for where in ("", path, "projects/", "table/"))


EVENTS = rows((None, 0), (6, 0), (16, 0))


@pytest.mark.parametrize(
    ("outcomes", "settings", "face", "expected"),
    [
        (DEGREES, {"against_dc": True, "dc": 10}, 20, [("best", "The best result")]),
        (DEGREES, {"against_dc": True, "dc": 15}, 2, [("worst", "The worst result")]),
        (DEGREES, {"against_dc": True, "dc": 15}, 20, []),
        (DEGREES, {"against_dc": True, "dc": 10, "hide_numbers": True}, 20, []),
        (DEGREES, {"against_dc": True, "dc": 10, "naturals": True}, 20, [("best", "Natural 20")]),
        (DEGREES, {"against_dc": True, "dc": 15, "naturals": True}, 1, [("worst", "Natural 1")]),
        (DEGREES, {"roll_under": True, "naturals": True}, 1, [("best", "Natural 1")]),
        (rows((None, 3), (6, 1), (16, 0)), {}, 2, [("best", "The best result")]),
        (EVENTS, {}, 19, [("best", "The best result")]),
        (EVENTS, {"adds_mod": False}, 19, []),
        (rows((None, 0), (10, 1)), {}, 19, []),
        (rows((None, 0), (10, 1), (20, 2)), {}, 2, []),
        (rows((None, -1), (10, 1), (20, 2)), {}, 2, []),
        (rows((None, 1), (10, 2), (20, 3)), {}, 2, []),
        (EVENTS, {}, 1, []),
        (EVENTS, {"counts_total": True}, 1, []),
        (rows((None, 0), (0, 0), (10, 1)), {"against_dc": True, "dc": 15}, 2, []),
        (rows((None, 0), (-9, 0), (0, 1)), {"against_dc": True, "dc": 15}, 2, [("worst", "The worst result")]),
        (rows((None, -1), (6, 0), (16, 1)), {}, 1, [("worst", "The worst result")]),
    ],
)
def test_the_best_and_worst_rows_and_naturals_that_count_stand_out(game, outcomes, settings, face, expected):
    game.roll(table(game, outcomes, **settings), game.character(game.anna), face)
    found = re.findall(r'class="\w* (best|worst)">.*?highlight">(.*?)<', page(game.anna, "log/"), re.S)
    assert found == expected


def test_the_dashboards_button_has_the_projects_verb(game):
    game.project(verb="Haggle")
    assert re.search(r'attempt/">\s*Haggle</a>', game.gm.browser().get(game.gm.page()).text)
