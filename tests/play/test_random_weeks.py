"""Seeded play with work, caps, tabs, time away, deletion and undo, in which every day is accounted for."""

import random
from collections import Counter

import pytest

from campaigns.models import AutoRolls, Character, Entry, TabLine, Work
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import with_casts
from tests.cast import id_of
from tests.copies import copy_of
from tests.play.week import Week
from tests.research.random_play import RandomPlay
from tests.research.test_random_play import assert_every_roll_was_allowed, assert_sound, stored_figures, voidable

MOVES = 120
FEES = ["", "2.5 gp", "1d4 GP", "a candle"]


class RandomWeeks(RandomPlay):
    def __init__(self, seed):
        super().__init__(seed)
        game = self.game
        game.gm.patch("", downtime_cap=[None, 3, 16, 25][seed % 4])
        self.spares = [self._spare() for _ in range(3)]
        for path in (*self.projects, *self.texts):
            game.gm.patch(path, fee=self.pick(FEES), cost=self.pick([1, 2, 5]))
        game.gm.patch(f"lessons/{self.lessons[0]}/", fee="1 gp")

    def _spare(self):
        """Work that costs too much ever to be rolled, and the path that deletes it."""
        game, kind = self.game, self.pick(["text", "project", "lesson"])
        if kind != "lesson":
            path = game.text(cost=900, die=20) if kind == "text" else game.project(cost=900)
            return {kind: id_of(path)}, path
        teacher = game.character(npc=True, Lore=50)
        offer = game.gm.post("lessons/", teacher=teacher, skill="Lore", die=20, cost=900)
        return {kind: offer["id"]}, f"characters/{teacher}/"

    def _moves(self):
        pick, who = self.pick, self.pick(self.characters[:-1])
        work = [
            *({"project": id_of(each)} for each in self.projects),
            {"text": id_of(pick(self.texts))},
            {"lesson": pick(self.lessons)},
            {"skill": "Lore", "wanted": 8},
            *(spare for spare, _ in self.spares),
        ]
        return [
            *super()._moves(),
            (22, "post", f"characters/{who}/keep-at/", {**pick(work), "auto": pick([True, True, False])}),
            (2, "delete", f"characters/{who}/keep-at/", {}),
            (16, "post", "advance/", {"amount": pick([2, 7, 20]), "downtime": pick([True] * 5 + [False])}),
            (3, "post", f"characters/{who}/settle/", {}),
            (3, "patch", f"characters/{who}/", {"away": pick([True, False, False])}),
        ]

    def change_prices_or_delete(self):
        gm, pick = self.game.gm, self.pick
        gm.patch(pick([*self.projects, *self.texts]), **pick([{"fee": pick(FEES)}, {"cost": pick([1, 9])}]))
        gm.patch("", downtime_cap=pick([None, 0, 3, 16]))
        gm.delete(self.spares.pop(0)[1])
        self.spares.append(self._spare())


@pytest.fixture(params=range(4))
def play(request, db, monkeypatch):
    monkeypatch.setattr("campaigns.rules.dice.SYSTEM_RANDOM", random.Random(request.param))
    return copy_of(RandomWeeks, request.param)


@pytest.fixture
def game(play):
    return play.game


def moved(entry, *figures):
    return sum(after - before for figure, _, before, after in entry.changes if figure in figures)


def assert_accounted_for(game):
    """What was given and lost is read from what the entries say, and not from the changes that they made."""
    total = Counter()
    for entry in with_casts(list(Entry.objects.filter(voided_by=None).exclude(kind="void"))):
        if entry.kind in ("advance", "grant"):
            total["given"] += entry.data["amount"] * len(entry.everyone)
        if KINDS[entry.kind].is_roll:
            total["spent"] -= moved(entry, "character.downtime", "work.set_aside")
        total["lost"] += entry.data.get("lost", 0)
        if entry.kind in ("settle", "lesson", "reward_tab"):
            total["tab"] += moved(entry, "tabline.hundredths")
        else:
            total["tab"] -= sum(hundredths for _, hundredths, *_ in entry.charges)
    held = sum(Character.objects.values_list("downtime", flat=True))
    set_aside = sum(Work.objects.values_list("set_aside", flat=True))
    assert total["given"] == total["spent"] + held + set_aside + total["lost"]
    assert total["tab"] == sum(TabLine.objects.values_list("hundredths", flat=True))
    assert not AutoRolls.objects.exists()
    for sheet in game.gm.list("characters/"):
        assert sheet["set_aside"] <= (sheet["work"] or {"cost": 0})["cost"]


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
