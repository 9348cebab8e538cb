"""A small campaign on a real server, and what its database says afterwards."""

import itertools
import json
import threading
from contextlib import contextmanager

import httpx

from tests.servers import wait_until

EVERY_ROW = """
from django.apps import apps
from django.core import serializers
for label in ("accounts", "campaigns", "research"):
    for model in apps.get_app_config(label).get_models():
        print(serializers.serialize("jsonl", model.objects.order_by("pk")), end="")
"""
DOWNTIME = 9000


def made(reply):
    assert reply.status_code == 201, reply.text
    return reply.json()


class Game:
    """The user `gm` has one character at work on one project. Each attempt costs a day, and the goal is far off."""

    def __init__(self, server, **project):
        api = server.api("gm")
        self.path = f"campaigns/{made(api.post('campaigns/', json={'name': 'Thule ❄'}))['id']}/"
        sheet = {"name": "Ysolde", "skills": [{"name": "Lore", "score": 3}]}
        self.character = made(api.post(f"{self.path}characters/", json=sheet))["id"]
        made(api.post(f"{self.path}downtime/", json={"characters": [self.character], "amount": DOWNTIME}))
        project = {
            "title": "The Codex",
            "method": "percentile",
            "goal": 100,
            "die": 100,
            "skills": ["Lore"],
            "cost": 1,
            **project,
        }
        self.project = f"{self.path}projects/{made(api.post(f'{self.path}projects/', json=project))['id']}/"

    def roll(self, api, key=None):
        headers = {"Idempotency-Key": key} if key else {}
        return api.post(f"{self.project}attempts/", json={"character": self.character}, headers=headers)

    def rolls(self, api):
        """The ids of the standing rolls, having checked that every running figure agrees with them."""
        ids, page = [], {"next": f"{self.path}log/"}
        while page["next"]:
            page = api.get(page["next"]).json()
            ids += [entry["id"] for entry in page["results"] if entry["dice"] and not entry["voided"]]
        [researcher] = api.get(self.project).json()["researchers"]
        downtime = api.get(f"{self.path}characters/{self.character}/").json()["downtime"]
        assert researcher["attempts_used"] == DOWNTIME - downtime == len(ids)
        return set(ids)

    @contextmanager
    def in_play(self, server, players=3):
        """Rolls without a pause until the block ends or the server does. Gives the list of acknowledged rolls."""
        acknowledged, errors, over = [], [], threading.Event()

        def play(api):
            for _ in itertools.takewhile(lambda _: not over.is_set(), range(1000)):
                try:
                    reply = self.roll(api)
                except httpx.TransportError:
                    return
                if reply.status_code == 201:
                    acknowledged.append(reply.json()["id"])
                else:
                    errors.append(reply.text)
                over.wait(0.005)

        threads = [threading.Thread(target=play, args=[server.api("gm")]) for _ in range(players)]
        for thread in threads:
            thread.start()
        try:
            wait_until(lambda: len(acknowledged) >= 15 or errors, "the first rolls")
            yield acknowledged
        finally:
            over.set()
            for thread in threads:
                thread.join()
        assert not errors, errors[0]


def begin(site, **project):
    server = site.serve(YAOSC_RATE_LIMIT="0")
    site.add_users("gm")
    return server, Game(server, **project)


def every_row(site):
    return [json.loads(line) for line in site.shell(EVERY_ROW).splitlines()]
