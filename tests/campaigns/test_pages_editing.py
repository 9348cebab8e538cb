"""An edit form saves what was changed in it, and nothing else."""

import pytest

from tests.forms import form_at


@pytest.fixture
def ilse(game):
    return game.character(game.anna, intelligence=2, Lore=3, Heal=5)


def edited_things(game, ilse):
    """Each API path, with its edit form's."""
    odo = game.character(name="Odo")
    game.gm.patch("", downtime_cap=0, beginner_die=5, sheet_control="gm", rolls_open=False, physical_dice=True)
    words = {"title": "Two\nlines", "description": "One\r\n\r\n<two>", "gm_notes": "Three\nfour", "fee": "1 gp"}
    by_die = game.text(die=12, skills=["Lore", 'Law, "high"'], beginner=False, ceiling=0, holders=[odo, ilse], **words)
    by_points = game.text(points=2, beginner=True, cost=0, hidden=True)
    offer = game.gm.post("lessons/", teacher=ilse, student=odo, skill="Lore", die=30, count=None, cost=0)["id"]
    game.gm.patch(f"characters/{odo}/", state="retired", owner=None)
    paths = (by_die, by_points, f"lessons/{offer}/", f"characters/{ilse}/", f"characters/{odo}/")
    return {"": "settings/rules/", **{path: f"{path}edit/" for path in paths}}


def test_saving_an_edit_form_untouched_changes_nothing(game, ilse):
    for path, page in edited_things(game, ilse).items():
        before, log = game.gm.get(path), game.gm.list("log/")
        form_at(game.gm, page).save()
        assert {**game.gm.get(path), "version": 0} == {**before, "version": 0}
        assert game.gm.list("log/") == log


def test_an_offer_from_a_retired_teacher_is_not_quietly_given_to_another(game, ilse):
    lesson = f"lessons/{game.gm.post('lessons/', teacher=ilse, skill='Lore', die=4)['id']}/"
    game.character(name="Odo")
    game.gm.patch(f"characters/{ilse}/", state="retired")
    assert "retired" in form_at(game.gm, f"{lesson}edit/").fail(409).complaints
    assert game.gm.get(lesson)["teacher"] == ilse


def test_0_can_be_set_and_is_not_the_same_as_empty(game, ilse):
    text = game.text(cost=5, ceiling=5)
    form_at(game.gm, f"{text}edit/").save(cost=0, ceiling="")
    form_at(game.gm, "settings/rules/").save(study_cost=0, downtime_cap=0, beginner_die=0)
    form_at(game.anna, f"characters/{ilse}/edit/").save(intelligence=0, skills_score=["0", "3"])
    assert game.gm.get(text).items() >= {"cost": 0, "ceiling": None}.items()
    assert game.gm.get("").items() >= {"study_cost": 0, "downtime_cap": 0, "beginner_die": 0}.items()
    assert (game.sheet(ilse)["intelligence"], game.skill(ilse, "Heal")["score"]) == (0, 0)


def test_a_text_goes_from_a_die_to_points_and_back(game):
    text = game.text()
    for typed, die, points in (({"die": "points", "points": 2}, None, 2), ({"die": 8}, 8, None)):
        form_at(game.gm, f"{text}edit/").save(**typed)
        assert game.gm.get(text).items() >= {"die": die, "points": points}.items()


def test_two_saves_of_different_fields_both_survive(game):
    text = game.text()
    laptop, phone = (form_at(game.gm, f"{text}edit/") for _ in range(2))
    laptop.save(hidden=True, gm_notes="Cursed")
    phone.save(fee="1 gp")
    assert game.gm.get(text).items() >= {"hidden": True, "gm_notes": "Cursed", "fee": "1 gp"}.items()


def test_two_saves_of_one_field_clash_and_the_second_may_then_insist(game):
    laptop, phone = (form_at(game.gm, "settings/rules/") for _ in range(2))
    laptop.save(study_cost=7)
    phone = phone.fail(study_cost=14, time_unit="weeks")
    assert "Someone changed this while you were editing, to “7”" in phone.complaints
    assert game.gm.get("")["study_cost"] == 7
    phone.save()
    assert game.gm.get("").items() >= {"study_cost": 14, "time_unit": "weeks"}.items()


def test_a_sheet_edit_does_not_erase_a_point_learned_meanwhile(game, ilse):
    form = form_at(game.anna, f"characters/{ilse}/edit/")
    for skill in ("Lore", "Swim"):
        game.gm.post(f"{game.text(points=1, skills=[skill])}study/", character=ilse)
    form.save(name="Ilse Marrow", skills_score=["6", "3"])
    assert [line["score"] for line in game.sheet(ilse)["skills"]] == [6, 4, 1]


def test_an_edit_of_the_very_skill_that_rose_meanwhile_asks_first(game, ilse):
    form = form_at(game.anna, f"characters/{ilse}/edit/")
    game.gm.post(f"{game.text(points=1)}study/", character=ilse)
    form = form.fail(skills_score=["5", "9"])
    assert "Lore is now 4, with 1 ranks" in form.complaints
    form.save()
    assert game.skill(ilse)["score"] == 9


def test_numbers_typed_before_the_gm_took_the_sheet_over_are_refused_in_words(game, ilse):
    form = form_at(game.anna, f"characters/{ilse}/edit/")
    game.gm.patch("", sheet_control="gm")
    assert "The GM now keeps" in form.fail(intelligence=5).complaints
    form_at(game.anna, f"characters/{ilse}/edit/").save(name="Ilse Marrow")
    assert game.sheet(ilse).items() >= {"name": "Ilse Marrow", "intelligence": 2}.items()
    assert len(game.sheet(ilse)["skills"]) == 2


def test_what_looks_like_an_intelligence_score_is_asked_about_once(game):
    asked = form_at(game.gm, "characters/new/").fail(409, name="Odo", intelligence=14)
    assert ("ability score of 14 gives +2" in asked.html, game.gm.list("characters/")) == (True, [])
    asked.save()
    [odo] = game.gm.list("characters/")
    assert odo["intelligence"] == 14
    edit = f"characters/{odo['id']}/edit/"
    form_at(game.gm, edit).save(name="Brother Odo")
    assert "ability score of 9 gives −1" in form_at(game.gm, edit).fail(409, intelligence=9).html
    assert "ability score" not in form_at(game.gm, edit).fail(409, intelligence=65).html
    form_at(game.gm, edit).save(intelligence=7)
