"""The form for a new project: how long its defaults last, what is on its face, and the warning that it is too quick."""

import html
import re

import pytest

from research.views.starts import STARTS
from tests.cast import Game
from tests.forms import form_at

WEEK = 7
# Skills of the kind that each method is meant for.
SCORES = {"tome": (0, 0, 0, 0), "investigation": (7, 5, 4, 2), "team": (70, 55, 45, 30)}


def face(form):
    """The names of the fields that are not folded away."""
    return re.findall(r'name="(\w+)"', form.html.partition('id="project-form"')[2].partition("<details")[0])


def odds_beside(game, path="projects/new/?start=tome", **typed):
    form = form_at(game.gm, path)
    return html.unescape(form.client.post(game.gm.page("projects/new/odds/"), form.values.dict() | typed).text)


@pytest.mark.parametrize("start", STARTS)
def test_the_defaults_last_a_party_of_four_for_weeks_with_two_rolls_each_in_a_week(game, start):
    in_hand = game.gm.browser().get("/campaigns/new/").context["form"].initial["starting_downtime"]
    for score in SCORES[start]:
        game.character(name=f"Skill {score}", downtime=in_hand, Lore=score)
    assert "could finish this alone" not in odds_beside(game, f"projects/new/?start={start}", skills="Lore")
    form_at(game.gm, f"projects/new/?start={start}").save(project_title="The Codex", skills="Lore")
    [project] = game.gm.list("projects/")
    odds = game.gm.get(f"projects/{project['id']}/outlook/")
    assert WEEK // project["cost"] >= 2
    assert odds["chance_on_downtime"] < 0.001
    lucky, usual, unlucky = (odds[f"{name}_time"] - in_hand for name in ("p10", "median", "p90"))
    assert lucky >= 2 * WEEK
    assert 3 * WEEK <= usual <= unlucky <= 6 * WEEK


@pytest.mark.parametrize(("unit", "cost"), [("days", "3"), ("hours", "24"), ("weeks", "1"), ("watches", "1")])
def test_the_time_of_an_attempt_is_on_the_face_in_the_campaigns_unit(db, unit, cost):
    form = form_at(Game(time_unit=unit).gm, "projects/new/?start=tome")
    assert ("cost" in face(form), form.values["cost"]) == (True, cost)


def test_the_apis_defaults_are_not_the_pages(game):
    project = game.gm.post("projects/", title="The Codex")
    assert (project["goal"], project["die"], project["cost"]) == (10, 20, 1)


def test_skills_are_on_the_face_only_where_they_do_something(game):
    assert "skills" not in face(form_at(game.gm, "projects/new/?start=tome"))
    assert "skills" in face(form_at(game.gm, "projects/new/?start=investigation"))
    assert "skills" in face(form_at(game.gm, f"{game.project(skills=['Lore'], limit='skill')}edit/"))


def test_a_tome_can_make_the_book_that_it_becomes(game):
    ilse, form = game.character(game.anna), form_at(game.gm, "projects/new/?start=tome")
    assert "teaches" in form.fail(project_title="The Codex", becomes="new").complaints
    form.save(project_title="The Codex", becomes="new", book_skills="Lore", book_die="4", goal=1)
    assert game.anna.list("texts/") == []
    for _ in range(2):
        game.roll(f"projects/{game.gm.list('projects/')[0]['id']}/", ilse, 1)
    [book] = game.anna.list("texts/")
    assert (book["title"], book["skills"], book["die"]) == ("The Codex, translated", ["Lore"], 4)


def test_the_form_warns_when_one_character_could_finish_with_the_time_in_hand(game):
    game.character(name="Odo", downtime=5), game.character(downtime=30)
    assert "Ilse could finish this alone today, with the 30 days" in odds_beside(game, goal=13, die=20, cost=1)


def test_before_anyone_has_joined_the_warning_counts_on_the_starting_downtime(db):
    assert "One new character could finish" in odds_beside(Game(starting_downtime=30), goal=13, die=20, cost=1)


def test_the_warnings_fix_ends_it_and_a_day_less_does_not(game):
    game.character(name="Expert", downtime=40, Lore=12), game.character(name="Idler", downtime=400, Lore=3)
    settings = {"method": "falling_dc", "skills": ["Lore"], "goal": 5}
    cost = game.gm.post("designer/", **settings)["too_quick"]["settings"]["cost"]
    assert game.gm.post("designer/", **settings, cost=cost)["too_quick"] is None
    assert game.gm.post("designer/", **settings, cost=cost - 1)["too_quick"]["cause"].startswith("Idler")


@pytest.mark.parametrize(
    "held_back", [{"pace": 2}, {"limit": "fixed", "limit_base": 3}, {"template": True}, {"endless": True}, {"every": 7}]
)
def test_there_is_no_warning_where_time_in_hand_cannot_finish_it_or_is_meant_to(game, held_back):
    game.character()
    assert game.gm.post("designer/", goal=5)["too_quick"]
    assert game.gm.post("designer/", goal=5, **held_back)["too_quick"] is None


def test_the_warning_finds_whoever_is_best_at_an_approach(game):
    game.character(name="Odo", downtime=9), game.character(downtime=8, Arcana=30)
    table = {"method": "table", "against_dc": True, "outcomes": [{"steps": 0}, {"from": 0, "steps": 1}], "goal": 8}
    stacks = {"name": "The stacks", "checks": [{"skill": "Arcana", "dc": 20}]}
    assert game.gm.post("designer/", **table, approaches=[stacks])["too_quick"]["cause"].startswith("Ilse")
