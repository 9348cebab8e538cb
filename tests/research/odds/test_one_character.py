"""Odds that are one character's: a template's, and a player's chance of each row."""

import html

import pytest

from tests.cast import id_of
from tests.forms import form_at

TEN_WEEKS = {"method": "steady", "goal": 10, "cost": 7, "template": True}


@pytest.fixture
def party(game):
    """Anna's Ilse, Bert's Odo, and two more."""
    players = [(game.anna, "Ilse", 9, 3), (game.bert, "Odo", 0, 0), (None, "Uli", 4, 0), (None, "Wen", 5, 0)]
    return [game.character(player, name, Lore=lore, intelligence=wits) for player, name, lore, wits in players]


def test_a_templates_forecast_is_for_one_character_alone(game, party):
    template = game.project(**TEN_WEEKS, fee="25 gp")
    odds = game.gm.get(f"{template}outlook/")
    assert (odds["median_time"], odds["median_fees"], len(odds["characters"])) == (70, "250 gp", 1)
    named = game.gm.get(f"{template}outlook/", characters=f"{party[3]},{party[0]}")
    assert (named["characters"], named["summary"]) == ([party[3]], "It takes Wen 10 attempts (about 70 days).")


def test_a_template_is_forecast_for_the_players_own_character_or_else_a_middling_one_who_may_start(game, party):
    template = game.project(template=True, method="falling_dc", goal=3, skills=["Lore"])
    assert [person.get(f"{template}odds/")["characters"] for person in (game.bert, game.gm)] == [[party[1]], [party[2]]]
    game.gm.patch(template, minimum_skill=6)
    assert game.gm.get(f"{template}odds/")["characters"] == [party[0]]


def test_a_templates_forecast_is_that_of_the_copy_which_it_would_make(game, party):
    template = game.project(template=True, less_intelligence=True, method="falling_dc", goal=10, skills=["Lore"])
    game.gm.post(f"{template}discoveries/", at=10, title="The end")
    before = game.gm.get(f"{template}outlook/", characters=party[0])
    copy = game.gm.get(f"projects/{game.anna.post(f'{template}start/', character=party[0])['id']}/outlook/")
    assert [before[name] for name in ("by_attempt", "milestones")] == [copy["by_attempt"], copy["milestones"]]
    assert "for Ilse, whose Intelligence makes the goal 7" in before["notes"][0]


def test_a_template_designed_to_take_so_long_takes_one_character_that_long(game, party):
    def proposed(**more):
        return game.gm.post("designer/", wish_time=21, **more)["proposals"][0]

    assert proposed(**TEN_WEEKS)["settings"] == {"goal": 3}
    clever = proposed(project=id_of(game.project(**TEN_WEEKS, less_intelligence=True)), characters=party[:1])
    assert (clever["settings"], clever["time"]) == ({"goal": 6}, 21)


@pytest.mark.parametrize("has_party", [True, False])
def test_ticking_a_template_in_the_form_changes_the_odds_beside_it(game, has_party):
    for _ in range(4 * has_party):
        game.character()
    form = form_at(game.gm, "projects/new/?start=steady")
    form.url = game.gm.page("projects/new/odds/")
    assert "10 attempts (about 21 days)" in form.send(cost=7).text
    assert "10 attempts (about 70 days)" in form.send(cost=7, is_template=True).text


def test_a_player_is_shown_their_own_chance_of_each_row(game, party):
    project = game.project(method="table", skills=["Lore"], outcomes=[{}, {"from": 25, "steps": 1}])
    for person, character, chance in ((game.anna, party[0], 0.25), (game.bert, party[1], 0), (game.gm, None, 0.075)):
        odds = person.get(f"{project}outlook/")
        assert (odds["rows_for"], odds["rows"][1]["chance"]) == (character, pytest.approx(chance))
    assert "Odo's chance" in html.unescape(game.bert.browser().get(game.bert.page(f"{project}odds/")).text)
    assert "Average chance" in game.gm.browser().get(game.gm.page(f"{project}odds/")).text
