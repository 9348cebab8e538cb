"""Seeded mixes of every action. Both the moves and the server's dice follow the seed."""

import random

import pytest

from campaigns.models import Entry
from tests.copies import copy_of
from tests.research.invariants import assert_every_roll_was_allowed, assert_sound, stored_figures, voidable
from tests.research.random_play import RandomPlay

MOVES = 120


@pytest.fixture(params=range(4))
def play(request, db, monkeypatch):
    monkeypatch.setattr("campaigns.rules.dice.SYSTEM_RANDOM", random.Random(request.param))
    return copy_of(RandomPlay, request.param)


@pytest.fixture
def game(play):
    return play.game


def as_shown(game):
    return [person.list(path) for person in (game.gm, game.anna) for path in ("characters/", "projects/", "lessons/")]


def test_play_breaks_no_bound_and_voiding_it_all_newest_first_restores_the_start(game, play):
    start, shown, setup = stored_figures(), as_shown(game), Entry.objects.latest("pk").pk
    for number in range(1, MOVES + 1):
        play.move()
        if number % 40 == 0:
            assert_sound(game)
    assert_every_roll_was_allowed()
    # A table at which nearly everything was refused would prove nothing.
    assert len(play.played) >= 8

    for pk in voidable(after=setup):
        game.void({"id": pk})
    assert_sound(game)
    assert stored_figures() == start
    assert as_shown(game) == shown


def test_voids_in_any_order_among_changes_of_terms_leave_everything_sound(game, play):
    setup = Entry.objects.latest("pk").pk
    for number in range(1, MOVES + 1):
        play.move()
        if number % 8 == 0:
            play.upheaval()
        if number % 4 == 0 and (entries := voidable(after=setup)):
            before = stored_figures()
            path, body = f"log/{play.pick(entries)}/void/", {"cascade": play.pick([True, False])}
            assert play.send(game.gm, "post", path, body).status_code == 201 or stored_figures() == before
        if number % 40 == 0:
            assert_sound(game)
    assert play.played["void"] >= 5
