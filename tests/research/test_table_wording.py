"""What is said of a table's rows, its approaches and its last roll."""

import pytest

from research.entries.phrases import rows_landed_on
from research.rules.rows import totals_in_words
from tests.cast import id_of
from tests.forms import Button, form_at
from tests.markup import words
from tests.research.outcome_tables import DEGREES, rows, table

GONE = "That approach has been changed or removed. Go back and choose again."


def page(person, path):
    return words(person.browser().get(person.page(path)).text)


@pytest.mark.parametrize(("goal", "said"), [(1, "1 section forward, and 1 past the goal."), (2, "2 sections forward.")])
def test_a_finishing_roll_says_how_far_past_the_goal_it_went(game, goal, said):
    project, ilse = table(game, rows((None, 2)), goal=goal), game.character(game.anna)
    assert said in game.roll(project, ilse, 5)["summary"]
    game.gm.patch(project, goal=5)
    assert said in page(game.anna, "log/")


def test_a_roll_that_meets_a_roadblock_says_nothing_of_the_goal(game):
    project, ilse = table(game, rows((None, 5)), goal=3), game.character(game.anna)
    game.gm.post(f"{project}roadblocks/", at=1, title="Stuck")
    assert "past the goal" not in game.roll(project, ilse, 5)["summary"]


def test_the_advice_on_approaches_that_cannot_finish_names_their_dcs_and_most_steps(game):
    dcs = {"Shelf": 15, "Cellar": 15, "Door": 45}
    approaches = [{"name": name, "checks": [{"skill": "Lore", "dc": dc}], "most": 2} for name, dc in dcs.items()]
    project, ilse = table(game, DEGREES, against_dc=True, goal=4, approaches=approaches), game.character(Lore=5)
    for approach, face in (("Shelf", 20), ("Door", 1), ("Cellar", 20)):
        game.gm.post(f"{project}attempts/", character=ilse, approach=approach, dice=[face])
    shown = page(game.gm, f"{project}odds/")
    assert "the party cannot gain enough sections by these approaches" in shown
    assert "Lower the approaches' DCs, raise their most steps, or give more of the rows sections." in shown


@pytest.mark.parametrize("left", [[{"name": "Stacks"}], []])
def test_a_form_whose_approach_has_gone_says_so(game, left):
    project, ilse = table(game, rows((None, 1)), approaches=[{"name": "Shelf"}]), game.character(game.anna)
    form = form_at(game.anna, f"characters/{ilse}/keep-at/?project={id_of(project)}&approach=Shelf")
    button = Button(game.anna, project, "<b>Shelf")
    game.gm.patch(project, approaches=left)
    assert GONE in words(form.send().text)
    for url, values in ((form.url, form.values), (button.url, button.values)):
        tray = words(button.client.post(url, values, headers={"HX-Request": "true"}).text)
        assert GONE in tray or "changed since you looked" in tray
    unsigned = {name: value for name, value in button.values.items() if name != "agreed"}
    assert GONE in words(button.client.post(button.url, unsigned).text)
    assert game.researcher(project, ilse)["attempts_used"] == 0


def test_a_form_that_names_no_approach_sends_the_player_back_for_one(game):
    project, ilse = table(game, rows((None, 1))), game.character(game.anna)
    form = form_at(game.anna, f"characters/{ilse}/keep-at/?project={id_of(project)}")
    game.gm.patch(project, approaches=[{"name": "Shelf"}])
    assert "Go back and choose an approach." in words(form.send().text)


@pytest.mark.parametrize(
    ("starts", "said"),
    [
        ([2, 100], ["1", "2 to 99", "100"]),
        ([11], ["1 to 10", "11 to 100"]),
        ([1, 101], ["Under 1", "1 to 100", "101 or more"]),
        ([], ["Any total"]),
    ],
)
def test_rows_end_where_the_dice_do(starts, said):
    assert totals_in_words([{"from": each} for each in (None, *starts)], (1, 100)) == said


@pytest.mark.parametrize(
    ("settings", "first", "last"),
    [
        ({"roll": "1d100"}, "1 to 11", "12 to 100"),
        ({"roll": "2d6"}, "2 to 11", "12"),
        ({"roll": "d66"}, "11", "12 to 66"),
        ({"adds_mod": True}, "Under 12", "12 or more"),
        ({"against_dc": True}, "Under 12", "12 or more"),
    ],
)
def test_only_plain_dice_give_a_table_its_ends(game, settings, first, last):
    project = table(game, rows((None, 0), (12, 0)), **{"adds_mod": False} | settings)
    html = game.gm.browser().get(game.gm.page(f"{project}odds/")).text
    assert f">{first}</th>" in html
    assert f">{last}</th>" in html
    assert "loses ground" not in page(game.gm, project)


def test_the_outcomes_that_a_summary_names_and_the_others_add_up_to_its_rolls():
    assert rows_landed_on(list("ABCCDDDEEE")) == ["“A”, “B”, “C” ×2 and 6 other outcomes"]
