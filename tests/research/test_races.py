"""Requests that arrive together, each on its own thread and database connection."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection
from rest_framework.test import APIClient

from campaigns.models import Campaign
from tests.cast import Game, Person
from tests.replay import disagreements


@pytest.fixture
def game(transactional_db):
    game = Game()
    yield game
    assert list(disagreements(Campaign.objects.get(pk=game.id))) == []


def request(person, path, method="post", key="", **data):
    client = APIClient()
    client.force_authenticate(person.user)
    return partial(getattr(client, method), person.url(path), data, headers={"Idempotency-Key": key})


def together(requests):
    start = threading.Barrier(len(requests))

    def send(one):
        try:
            start.wait()
            return one()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


def outcomes(replies):
    return Counter(reply.json()["code"] if reply.status_code == 409 else reply.status_code for reply in replies)


def test_twenty_rolls_with_five_attempts_left_give_exactly_five(game):
    ilse, project = game.character(game.anna), game.project(limit="fixed", limit_base=5)
    replies = together([request(game.anna, f"{project}attempts/", character=ilse) for _ in range(20)])
    assert outcomes(replies) == {201: 5, "out_of_attempts": 15}
    now = game.gm.get(project)
    assert (now["insight"] + now["successes"], game.sheet(ilse)["downtime"]) == (5, 995)


def test_study_and_research_cannot_spend_the_same_day(game):
    ilse = game.character(game.anna, downtime=3)
    paths = [f"{game.project()}attempts/", f"{game.text(cost=1)}study/"] * 5
    assert outcomes(together([request(game.anna, path, character=ilse) for path in paths])) == {
        201: 3,
        "no_downtime": 7,
    }


def test_a_key_sent_ten_times_at_once_rolls_once(game):
    ilse, project = game.character(game.anna), game.project()
    replies = together([request(game.anna, f"{project}attempts/", key="tap", character=ilse) for _ in range(10)])
    assert (outcomes(replies), len({reply.content for reply in replies})) == ({201: 10}, 1)
    assert game.researcher(project, ilse)["attempts_used"] == 1


def test_a_gms_edits_during_rolls_lose_neither(game):
    ilse, project = game.character(game.anna), game.project(method="tally")
    edits = {"title": "Renamed", "goal": 77, "fee": "1 gp", "gm_notes": "Mine"}
    requests = [request(game.gm, project, "patch", **{name: value}) for name, value in edits.items()]
    requests += [request(game.gm, f"characters/{ilse}/", "patch", name="Ilse Marrow")]
    requests += [request(game.anna, f"{project}attempts/", character=ilse) for _ in range(10)]
    assert outcomes(together(requests)) == {200: 5, 201: 10}
    now, sheet = game.gm.get(project), game.sheet(ilse)
    assert now.items() >= edits.items()
    assert (now["insight"] + now["successes"], sheet["downtime"], sheet["name"]) == (10, 990, "Ilse Marrow")


def test_an_entry_voided_by_two_at_once_is_refunded_once(game):
    ilse = game.character()
    path = f"log/{game.roll(game.project(), ilse, 1)['id']}/void/"
    assert outcomes(together([request(game.gm, path) for _ in range(6)])) == {201: 1, "already_voided": 5}
    assert game.sheet(ilse)["downtime"] == 1000


def test_a_limited_invite_is_not_over_used(game):
    path = f"/api/v1/invites/{game.gm.post('invites/', max_uses=3)['code']}/accept/"
    assert outcomes(together([request(Person(f"guest{number}"), path) for number in range(10)])) == {201: 3, 404: 7}
    assert len(game.gm.list("members/")) == 6
