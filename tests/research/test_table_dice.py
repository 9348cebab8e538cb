"""The dice that a table is rolled with, as rulebooks print them."""

from itertools import product

import pytest

from campaigns.rules.dice import Dice
from research.rules.method import Position
from research.rules.methods import METHODS, terms_for
from research.rules.methods.table import row_chances
from research.rules.rows import read_roll, read_rows
from tests.research.outcome_tables import rows, table

BANDS = rows((None, 0), (17, 1), (35, 2), (66, 3), (70, 4))


@pytest.mark.parametrize(("typed", "read"), [("d%", (1, 100)), ("1D00", (1, 100)), ("2W6", (2, 6)), ("3 d8", (3, 8))])
def test_a_table_takes_dice_as_amounts_do(typed, read):
    assert read_roll(typed) == read


@pytest.mark.parametrize("roll", ["d66", "2d66"])
@pytest.mark.parametrize("mod", [0, 5])
def test_the_odds_of_a_d66_are_those_of_rolling_every_face(roll, mod):
    terms = terms_for("table", roll=roll, naturals=True, outcomes=read_rows(BANDS))
    throws = product(range(1, 7), repeat=2 * read_roll(roll).dice)
    steps = [METHODS["table"].attempt(terms, Position(0, mod), Dice(faces)).successes for faces in throws]
    assert row_chances(terms, mod) == [steps.count(row["steps"]) / len(steps) for row in BANDS]


def test_a_d66_has_36_results():
    terms = terms_for("table", roll="d66", outcomes=read_rows(BANDS))
    assert row_chances(terms, 0) == [6 / 36, 10 / 36, 19 / 36, 1 / 36, 0]


@pytest.mark.parametrize("faces", [[3, 5], [35]])
def test_a_d66_is_typed_as_two_dice_or_as_it_is_read(game, faces):
    project = table(game, BANDS, roll="d66", adds_mod=False)
    entry = game.gm.post(f"{project}attempts/", character=game.character(), dice=faces)
    assert [(die["sides"], die["face"]) for die in entry["dice"]] == [(6, 3), (6, 5)]
    assert "Rolled 35: 2 sections" in entry["summary"]


@pytest.mark.parametrize("faces", [[3], [37], [40], [7, 1], [3, 35], [35, 1]])
def test_what_a_d66_cannot_show_is_refused(game, faces):
    game.gm.post(f"{table(game, BANDS, roll='d66')}attempts/", character=game.character(), dice=faces, expect=400)
