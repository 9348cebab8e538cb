"""Given the same dice, one long advance does what any split of it does."""

import random
from itertools import pairwise

import pytest
from django.db import transaction

from campaigns.actions import auto_rolls
from campaigns.models import Character, Entry, Lesson, Score, TabLine, Work
from research.models import Project
from tests.cast import Game, id_of
from tests.random_play.books import assert_the_books_balance
from tests.seeded import seeded_dice

DAYS = 45


def make_world(chance):
    """Six characters at projects, a book and lessons, with a cap, deadlines, locks, absence and routines."""
    game, pick = Game(downtime_cap=chance.choice([None, 0, 4, 9, 14])), chance.choice
    party = [
        game.character(name=f"Worker {n}", downtime=pick([0, 0, 3, 20]), Lore=n + 8 * (n == 5), Law=n) for n in range(6)
    ]
    hired = game.character(name="Pellam", npc=True, Lore=15)

    def project(**settings):
        terms = {"method": pick(["steady", "falling_dc", "tally"]), "skills": ["Law"], "goal": pick([1, 2, 4, 30])}
        terms |= {"cost": pick([2, 5, 11]), "fee": pick(["", "1d6 gp"]), "deadline": pick([None, None, 17, 30])}
        return id_of(game.project(**terms | settings))

    first = project(goal=2, deadline=None)
    omen = project(method="steady", goal=3, every=pick([4, 7]), participants=[hired])
    project(method="steady", endless=True, every=pick([5, 10]), participants=chance.sample(party, 2))
    project(every=3, participants=party[:1], prerequisites=[first])
    offers = [
        game.gm.post("lessons/", teacher=each, skill="Lore", die=12, count=pick([2, None]), cost=pick([3, 10]))["id"]
        for each in (party[5], hired)
    ]
    works = [
        {"project": first},
        {"project": project(prerequisites=[pick([first, omen])])},
        {"project": project(limit="fixed", limit_base=2)},
        {"text": id_of(game.text(die=6, cost=pick([4, 12])))},
        {"skill": "Lore", "wanted": 6},
        {"lesson": offers[0]},
        {"lesson": offers[0]},
        {"lesson": offers[1]},
    ]
    chosen = [works[0], works[1], *(pick(works) for _ in range(3)), pick([works[1], works[2], works[5], works[5]])]
    for character, work in zip(chance.sample(party[:5], 5) + party[5:], chosen, strict=True):
        how = pick([{}, {"auto": True, "times": 3}, *[{"auto": True}] * 5])
        # What was set off by an earlier choice may have finished this work already.
        game.gm.call("post", f"characters/{character}/keep-at/", work | how)
    for character in chance.sample([*party, hired], 2):
        game.gm.patch(f"characters/{character}/", away=True, away_until=pick([None, 6, 19, DAYS]))
    return game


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
