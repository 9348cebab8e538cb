"""Given the same dice, one long advance does what any split of it does."""

import random
from itertools import pairwise

import pytest
from django.db import transaction

from campaigns.actions import auto_rolls
from campaigns.models import Character, Entry, Lesson, Score, TabLine, Work
from research.models import Project
from tests.play.worlds import DAYS, make_world
from tests.random_play.books import assert_the_books_balance
from tests.seeded import seeded_dice


def played(game, seed, amounts):
    """All that the advances lead to. They are then rolled back."""
    with transaction.atomic(), seeded_dice(f"split {seed}"):
        for amount in amounts:
            game.gm.post("advance/", amount=amount)
        assert_the_books_balance(game)
        columns = {
            Character: ("name", "downtime", "away", "away_until"),
            Work: ("character", "project", "lesson", "text", "auto", "set_aside", "rolls_counted"),
            Score: ("character", "skill", "score", "momentum"),
            TabLine: ("character", "unit", "hundredths"),
            Lesson: ("id", "given"),
            Project: ("id", "successes", "insight"),
        }
        state = {model.__name__: set(model.objects.values_list(*names)) for model, names in columns.items()}
        rolls = Entry.objects.filter(auto=True).order_by("pk").values_list("today", "character", "project", "dice")
        state["rolls"] = list(rolls)
        transaction.set_rollback(True)
    return state


@pytest.mark.parametrize("seed", range(6))
def test_one_long_advance_does_what_any_split_of_it_does(db, monkeypatch, seed):
    game = make_world(chance := random.Random(seed))
    whole = played(game, seed, [DAYS])
    assert len(whole["rolls"]) >= 10
    monkeypatch.setattr(auto_rolls, "PAUSE", 0)
    for cuts, batch in ((2, 1), (12, 3)):
        monkeypatch.setattr(auto_rolls, "BATCH_ROLLS", batch)
        readings = [0, *sorted(chance.sample(range(1, DAYS), cuts)), DAYS]
        assert played(game, seed, [end - start for start, end in pairwise(readings)]) == whole, readings
