import pytest
from rest_framework.test import APIClient

from tests.cast import Game, Person


def keyed(person, path, key, expect=201, **data):
    return person.call("post", path, data, expect=expect, headers={"Idempotency-Key": key}).json()


def test_no_token_is_401_and_no_membership_is_404(game):
    assert APIClient().get(game.gm.url("")).status_code == 401
    stranger = Person("stranger")
    stranger.campaign = game.id
    for path in ("", "characters/", "log/", "members/"):
        stranger.get(path, 404)
    stranger.post("characters/", 404, name="Ilse")
    stranger.delete("", 404)


def test_404_comes_before_403_and_403_before_400(game):
    game.anna.patch(game.project(draft=True), 404, goal="nonsense")
    game.anna.patch(game.project(), 403, goal="nonsense")
    for path in ("texts/", "projects/", "invites/", "advance/"):
        game.anna.post(path, 403)


def test_another_campaigns_rows_cannot_be_reached_or_named(game):
    other = Game("other ")
    theirs, project, text = other.character(), other.project(), other.text()
    for path in (f"characters/{theirs}/", project, text, f"log/{other.gm.list('log/')[0]['id']}/"):
        game.gm.get(path, 404)
    assert "character" in game.gm.post(f"{game.project()}attempts/", 400, character=theirs)
    assert "characters" in game.gm.post("downtime/", 400, characters=[theirs], amount=1)
    assert "participants" in game.gm.patch(game.project(), 400, participants=[theirs])
    assert "prerequisites" in game.gm.patch(game.project(), 400, prerequisites=[other.gm.get(project)["id"]])


def test_every_list_has_results_and_next_and_actions_have_no_get(game):
    project = game.project(method="percentile")
    for path in ("invites/", "members/", "characters/", "texts/", "lessons/", "projects/", "log/"):
        assert game.gm.get(path).keys() == {"results", "next"}
    for path in ("discoveries/", "roadblocks/", "volunteers/", "notes/"):
        assert game.gm.get(project + path) == {"results": [], "next": None}
    for path in ("downtime/", "advance/", "checks/", f"{project}attempts/", f"{project}adjust/", f"{project}help/"):
        game.gm.get(path, 405)


def test_a_refusal_has_a_code_and_says_what_to_do(game):
    ilse = game.character(game.anna, downtime=1)
    assert game.anna.post(f"{game.project(cost=2)}attempts/", 409, character=ilse) == {
        "code": "no_downtime",
        "detail": "This takes 2 days, and Ilse has 1 day. Ask the GM for more.",
    }


def test_a_repeated_key_gets_the_first_reply_even_when_a_new_roll_would_be_refused(game):
    ilse, project = game.character(game.anna, downtime=2), game.project()
    path = f"{project}attempts/"
    first = keyed(game.anna, path, "one", character=ilse)
    assert keyed(game.anna, path, "one", character=ilse) == first
    assert keyed(game.gm, path, "one", character=ilse)["id"] != first["id"]
    assert keyed(game.anna, path, "one", character=ilse) == first
    assert game.researcher(project, ilse)["attempts_used"] == 2


def test_a_key_guards_every_kind_of_post(game):
    text = game.text()
    for path, data in (("/api/v1/campaigns/", {"name": "Two"}), ("advance/", {"amount": 3}), (f"{text}duplicate/", {})):
        assert keyed(game.gm, path, path, **data) == keyed(game.gm, path, path, **data)
    assert (len(game.gm.list("/api/v1/campaigns/")), game.gm.get("")["today"], len(game.gm.list("texts/"))) == (2, 3, 2)


def test_a_request_that_failed_does_not_use_its_key_up(game):
    keyed(game.gm, "advance/", "k", 400, amount=0)
    keyed(game.gm, "advance/", "k", amount=1)
    assert "Idempotency-Key" in keyed(game.gm, "advance/", "k" * 256, 400, amount=1)


def test_players_enter_dice_only_where_the_campaign_allows_and_the_entry_is_marked(game):
    ilse, path = game.character(game.anna), f"{game.project()}attempts/"
    game.anna.post(path, 403, character=ilse, dice=[3])
    assert not game.anna.post(path, character=ilse, dice=None)["entered"]
    game.gm.patch("", physical_dice=True)
    entry = game.anna.post(path, character=ilse, dice=[3])
    assert (entry["entered"], entry["dice"]) == (True, [{"sides": 20, "face": 3}])
    game.bert.post(path, 403, character=ilse, dice=[3])


@pytest.mark.parametrize("dice", [[], [10], [10, 101], [10, 7], [0, 1], [10, 1, 1], [90, 1], ["x"]])
def test_too_few_too_many_or_impossible_faces_are_refused_and_cost_nothing(game, dice):
    ilse, project = game.character(Lore=50), game.project(method="percentile", die=6, skills=["Lore"])
    before = game.gm.get(project), game.sheet(ilse)
    assert "dice" in game.gm.post(f"{project}attempts/", 400, character=ilse, dice=dice)
    assert (game.gm.get(project), game.sheet(ilse)) == before


def test_null_unsets_every_optional_setting(game):
    ilse, first = game.character(), game.gm.get(game.project())["id"]
    words = {"description": "a", "gm_notes": "b", "fee": "c"}
    numbers = ("dc", "learning_dc", "margin", "double_margin", "difficulty", "bonus", "die", "head_start", "cost")
    numbers += ("limit_base", "minimum_skill", "pace", "deadline", "par_skill")
    lists = {"skills": ["Lore"], "secondary_skills": ["Heal"], "participants": [ilse], "prerequisites": [first]}
    lesson = f"lessons/{game.gm.post('lessons/', teacher=ilse, skill='Lore', die=4)['id']}/"
    for path, settings in (
        ("", {"time_unit": "weeks", "study_cost": 1, "beginner_die": 6, "downtime_cap": 9, "starting_downtime": 2}),
        (game.text(), {**words, "ceiling": 9, "beginner": False, "cost": 3, "holders": [ilse]}),
        (lesson, {"student": game.character(), "cost": 3, "fee": "c"}),
        (game.project(), {**words, **lists, **dict.fromkeys(numbers, 7), "limit": "fixed", "step_name": "clue"}),
    ):
        before = game.gm.get(path)
        assert game.gm.patch(path, **settings).items() >= settings.items()
        assert {**game.gm.patch(path, **dict.fromkeys(settings)), "version": 0} == {**before, "version": 0}


def test_null_for_what_has_a_default_is_the_same_as_leaving_it_out(game):
    entry = game.gm.post("checks/", character=game.character(), skill="Lore", die=None, modifier=None)
    assert entry["dice"][0]["sides"] == 6
    assert game.void(entry, reason=None, cascade=None)["note"] == ""


def test_a_stray_null_reveals_no_secret(game):
    assert "hidden" in game.gm.patch(game.text(hidden=True), 400, hidden=None)
    for switch in ("draft", "private", "hide_numbers"):
        assert switch in game.gm.patch(game.project(**{switch: True}), 400, **{switch: None})
