"""Seeded play with work, caps, tabs, time away, deletion and undo, in which every day is accounted for."""

import random

import pytest

from campaigns.models import Entry
from tests.copies import copy_of
from tests.play.random_weeks import RandomWeeks, assert_accounted_for
from tests.research.invariants import assert_every_roll_was_allowed, assert_sound, stored_figures, voidable
from tests.week import Week

MOVES = 120


@pytest.fixture(params=range(4))
def play(request, db, monkeypatch):
    monkeypatch.setattr("campaigns.rules.dice.SYSTEM_RANDOM", random.Random(request.param))
    return copy_of(RandomWeeks, request.param)


@pytest.fixture
def game(play):
    return play.game


def test_every_day_is_accounted_for_and_voiding_it_all_newest_first_restores_the_start(game, play):
    start, setup = stored_figures(), Entry.objects.latest("pk").pk
    for number in range(1, MOVES + 1):
        play.move()
        if number % 10 == 0:
            assert_accounted_for(game)
    assert_sound(game)
    assert_every_roll_was_allowed()
    assert Entry.objects.filter(auto=True).count() >= 5
    for pk in voidable(after=setup):
        game.void({"id": pk})
    assert_accounted_for(game)
    assert stored_figures() == start


def test_every_day_is_accounted_for_among_voids_changes_of_terms_and_deletions(game, play):
    setup = Entry.objects.latest("pk").pk
    for number in range(1, MOVES + 1):
        play.move()
        if number % 12 == 0:
            play.upheaval()
            play.change_prices_or_delete()
        if number % 4 == 0 and (entries := voidable(after=setup)):
            play.send(game.gm, "post", f"log/{play.pick(entries[:12])}/void/", {"cascade": play.pick([True, False])})
            assert_accounted_for(game)
    assert play.played["void"] >= 5
    assert_sound(game)
    Week.assert_whole(game)
