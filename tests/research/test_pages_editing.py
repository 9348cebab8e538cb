"""The project's form saves what was changed in it, and never touches play."""

import pytest

from research.rules.terms import RANGES
from tests.cast import id_of
from tests.forms import form_at


@pytest.fixture
def ilse(game):
    return game.character(game.anna, Lore=9)


@pytest.mark.parametrize("page", ["edit/", "tune/"])
@pytest.mark.parametrize("start", [{"head_start": 3}, {"crossed": [9, 4]}])
def test_saving_untouched_changes_nothing_before_or_after_a_roll(game, ilse, page, start):
    earlier = game.project(goal=1)
    game.gm.post(f"{earlier}adjust/", successes=1)
    settings = dict.fromkeys(RANGES.keys() - {"head_start", "die"}, 7) | {"deadline": 0, "limit": "skill"}
    settings |= {"skills": ["Lore", "Heal"], "secondary_skills": ["Law, high"], "description": "a\nb", "gm_notes": "c"}
    settings |= {"participants": [game.character(), ilse], "prerequisites": [id_of(earlier)], "fee": "1 gp"}
    settings |= {"private": True, "hide_numbers": True, "team_only": True, "step_name": "clue"}
    project = game.project(method="extra_rolls", **settings, **start)
    for _ in range(2):
        before = game.gm.get(project), game.gm.list("log/")
        form_at(game.gm, project + page).save()
        assert (game.gm.get(project), game.gm.list("log/")) == before
        game.gm.post(f"{project}attempts/", character=ilse)
        game.gm.patch(project, goal=100)


def test_0_can_be_set_and_is_not_the_same_as_empty(game):
    zeros = dict.fromkeys(
        ("dc", "margin", "double_margin", "bonus", "limit_base", "minimum_skill", "cost", "deadline"), 0
    )
    project = game.project(method="falling_dc", limit="fixed", pace=2, head_start=2, **dict.fromkeys(zeros, 5))
    form_at(game.gm, f"{project}edit/").save(pace="", head_start=0, **zeros)
    assert game.gm.get(project).items() >= {**zeros, "pace": None, "insight": 0}.items()


def test_a_save_keeps_the_rolls_and_the_other_gms_changes_made_meanwhile(game, ilse):
    project = game.project()
    form = form_at(game.gm, f"{project}edit/")
    for _ in range(2):
        game.roll(project, ilse, 7)
    game.gm.patch(project, hide_numbers=True, goal=9)
    form.save(project_title="Renamed")
    kept = {"title": "Renamed", "crossed": [7], "successes": 1, "hide_numbers": True, "goal": 9}
    assert game.gm.get(project).items() >= kept.items()


def test_a_clash_between_the_long_form_and_the_short_is_reported(game):
    project = game.project(method="falling_dc")
    form = form_at(game.gm, f"{project}edit/")
    form_at(game.gm, f"{project}tune/").save(dc=18)
    assert "to “18”" in form.fail(dc=22).complaints


def test_a_new_die_that_a_roll_overtook_is_refused_in_words(game, ilse):
    project = game.project()
    form = form_at(game.gm, f"{project}edit/")
    game.roll(project, ilse, 7)
    form = form.fail(die=12, gm_notes="A forgery")
    assert form.complaints.startswith("Sides on the die: This cannot change while a roll")
    form.save(die=20)
    assert game.gm.get(project)["gm_notes"] == "A forgery"


def test_a_form_opened_with_its_shape_fixed_still_saves_after_the_roll_is_voided(game, ilse):
    project = game.project(crossed=[4])
    roll = game.roll(project, ilse, 7)
    form = form_at(game.gm, f"{project}edit/")
    assert form.disabled == {"method", "die", "head_start", "crossed"}
    game.void(roll)
    form.save(goal=9)
    assert game.gm.get(project).items() >= {"goal": 9, "crossed": [4]}.items()


def test_a_deadline_that_has_passed_is_asked_about_first(game):
    project = game.project()
    game.gm.post("advance/", amount=56)
    asked = form_at(game.gm, f"{project}edit/").fail(409, deadline=14)
    assert "The deadline, day 14, has already passed." in asked.complaints
    assert game.gm.get(project)["deadline"] is None
    asked.save()
    assert game.gm.get(project)["status"] == "expired"


def test_a_discovery_at_a_step_already_reached_is_asked_about_first(game, ilse):
    game.roll(project := game.project(method="steady"), ilse)
    asked = form_at(game.gm, f"{project}discoveries/new/").fail(409, at=1, heading="The spy")
    assert "“The spy” is shown to the players at once" in asked.complaints
    assert game.anna.list(f"{project}discoveries/") == []
    asked.save()
    assert len(game.anna.list(f"{project}discoveries/")) == 1
