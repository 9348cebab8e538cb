"""Seeded weeks that also have tables, rewards, lost steps, templates, renaming and deletion."""

import random
from collections import Counter

import pytest

from campaigns.models import Entry, TabLine, Text
from research.models import Share
from tests.cast import id_of
from tests.copies import copy_of
from tests.play.random_weeks import RandomWeeks, assert_accounted_for
from tests.research.invariants import assert_sound, stored_figures, voidable
from tests.transfer.saga import download
from tests.week import Week

MOVES = 120
# It is only in what nobody can reach, and in a private project of Anna's.
SECRET = "SECRET"


class RandomRewards(RandomWeeks):
    def __init__(self, seed):
        super().__init__(seed)
        game = self.game
        self.books = [game.text(hidden=True, die=20, cost=1) for _ in range(2)]
        self.texts += self.books
        rows = [
            {"steps": -2, "gives": [{"skill": "Lore", "amount": "-1"}]},
            {"from": 6, "steps": 1, "text": "A rival", "tell_gm": True, "gives": [{"tab": "1d4 gp"}]},
            {"from": 15, "steps": 3, "gives": [{"text": id_of(self.books[0])}]},
            {"from": 900, "text": SECRET, "gives": [{"tab": f"1 {SECRET}"}, {"skill": SECRET, "amount": "1"}]},
        ]
        table = {"method": "table", "outcomes": rows, "cost": 2, "complication": 30}
        steady = {"method": "steady", "goal": 5, "cost": 2, "less_intelligence": True, "template": True}
        private = {"title": SECRET, "private": True, "participants": self.characters[:1]}
        self.templates = [game.project(**steady), game.project(**steady, **private)]
        self.projects += [game.project(goal=12, **table), game.project(endless=True, **table)]
        for project in (*self.projects, *self.templates):
            game.gm.post(f"{project}discoveries/", **self._discovery())
        self.own = []

    def _discovery(self):
        """Its favour is in a unit of its own, so the tab tells how often it was given."""
        gives = [{"skill": "Lore", "amount": "1d2"}, {"text": id_of(self.pick(self.books))}]
        favour = "".join(self.random.choices("abcdefgh", k=12))
        return {"at": self.pick([1, 2, 3]), "title": "A find", "gives": [*gives, {"tab": f"1 favour{favour}"}]}

    def _moves(self):
        pick, who = self.pick, {"character": self.pick(self.characters[:-1])}
        project = pick(self.projects[-3:])
        return [
            *super()._moves(),
            (20, "post", f"{project}attempts/", who),
            (6, "post", f"{project}adjust/", {"successes": pick([-2, -1, 2])}),
            (8, "post", f"{pick(self.templates)}start/", {"character": pick(self.characters[:2])}),
            (2, "post", f"{project}give-up/", {}),
        ]

    def send(self, person, method, path, body):
        response = super().send(person, method, path, body)
        if path.endswith("/start/") and response.status_code == 201:
            self.own.append(f"projects/{response.json()['id']}/")
            self.projects.insert(-2, self.own[-1])
        return response

    def change_the_story(self):
        gm, project = self.game.gm, self.pick(self.projects[-3:])
        self.send(gm, "post", f"{project}discoveries/", self._discovery())
        if found := gm.list(f"{project}discoveries/"):
            path = f"{project}discoveries/{self.pick(found)['id']}/"
            self.send(gm, self.pick(["patch", "delete"]), path, {"at": self.pick([1, 2, 4])})
        [lore] = [each["id"] for each in gm.list("skills/") if each["name"].lower() == "lore"]
        gm.patch(f"skills/{lore}/", name=self.pick(["LORE", "Lore"]))
        # Deleting is not undoing: a text that the project revealed would stay, with no entry to show for it.
        quiet = self.own and not gm.list("log/", kind="reward_text", project=id_of(self.own[-1]))
        if quiet and self.send(gm, "delete", self.own[-1], {}).status_code == 204:
            self.projects.remove(self.own.pop())


@pytest.fixture(params=range(3))
def play(request, db, monkeypatch):
    monkeypatch.setattr("campaigns.rules.dice.SYSTEM_RANDOM", random.Random(request.param))
    return copy_of(RandomRewards, request.param)


@pytest.fixture
def game(play):
    return play.game


def assert_rewards_stand(game, play):
    assert_accounted_for(game)
    standing = Entry.objects.filter(voided_by=None)
    for text in Text.objects.filter(pk__in=map(id_of, play.books)):
        assert text.hidden != standing.filter(kind="reward_text", text=text).exists()
        assert not (text.hidden and standing.filter(kind="study", text=text).exclude(actor=game.gm.user).exists())
    favours = standing.filter(kind="reward_tab", data__unit__startswith="favour")
    assert set(Counter((each.project_id, each.character_id, each.data["unit"]) for each in favours).values()) <= {1}
    assert Share.objects.filter(given=True).count() == len(favours)
    assert not standing.filter(cause__voided_by__isnull=False, kind__startswith="reward").exists()


def assert_secrets_kept(game):
    for path in ("log/csv/", "recap/", "news/", "characters/", "projects/", "skills/"):
        seen = download(game.bert, path).decode()
        assert SECRET not in seen
        assert "complication" not in seen


def test_voiding_it_all_newest_first_takes_every_reward_back(game, play):
    start, setup = stored_figures(), Entry.objects.latest("pk").pk
    for _ in range(MOVES):
        play.move()
    assert_rewards_stand(game, play)
    assert_secrets_kept(game)
    assert Entry.objects.filter(kind__startswith="reward").count() >= 5
    while entries := voidable(after=setup):
        game.void({"id": entries[0]})
    assert_rewards_stand(game, play)
    # A project that was started stays, archived, with the shape that it was made with.
    own = set(map(id_of, play.own))
    assert {
        key: value for key, value in stored_figures().items() if not (key[0] == "project.method" and key[1] in own)
    } == start
    assert not TabLine.objects.exclude(hundredths=0).exists()


def test_rewards_are_given_once_among_voids_new_stories_and_deletions(game, play):
    setup = Entry.objects.latest("pk").pk
    for number in range(1, MOVES + 1):
        play.move()
        if number % 10 == 0:
            play.upheaval()
            play.change_the_story()
        if number % 4 == 0 and (entries := voidable(after=setup)):
            play.send(game.gm, "post", f"log/{play.pick(entries[:20])}/void/", {"cascade": play.pick([True, False])})
            assert_rewards_stand(game, play)
    assert play.played["void"] >= 5
    assert_sound(game)
    assert_secrets_kept(game)
    Week.assert_whole(game)
