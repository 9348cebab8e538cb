"""A stand-in for Discord's side of `/downtime`: it signs what a person does, and holds each answer to the limits."""

import itertools
import json
from collections import Counter

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.test import Client
from django.utils import timezone

KEY = Ed25519PrivateKey.from_private_bytes(b"made up".ljust(32))
PUBLIC_KEY = KEY.public_key().public_bytes_raw()
PATH = "/discord/interactions/"
SERIALS = itertools.count()


def signed(body, key=KEY):
    timestamp = str(int(timezone.now().timestamp()))
    return {"X-Signature-Timestamp": timestamp, "X-Signature-Ed25519": key.sign(timestamp.encode() + body).hex()}


def send(body, headers=None):
    client = Client(enforce_csrf_checks=True)
    return client.post(PATH, body, "application/json", headers=signed(body) if headers is None else headers)


def snowflake(seconds_ago=0):
    return str(int((timezone.now().timestamp() - seconds_ago - 1_420_070_400) * 1000) << 22 | next(SERIALS) % 4096)


class Answer:
    def __init__(self, reply):
        data = reply["data"]
        self.is_update, self.text, self.rows = reply["type"] == 7, data["content"], data["components"]
        self.parts = [part for row in self.rows for part in row["components"]]
        self.labels = [part["label"] for part in self.parts if part["type"] == 2]
        assert self.is_update or (reply["type"] == 4 and data["flags"] & 64)
        assert data["allowed_mentions"] == {"parse": []}
        assert 0 < len(self.text) <= 2000
        assert len(self.rows) <= 5
        for row in self.rows:
            kinds = Counter(part["type"] for part in row["components"])
            assert row["type"] == 1
            assert kinds == {3: 1} or (set(kinds) == {2} and kinds[2] <= 5)
        ids = [part["custom_id"] for part in self.parts if part.get("style") != 5]
        assert len(set(ids)) == len(ids)
        assert all(0 < len(each) <= 100 for each in ids)
        assert all(0 < len(label) <= 80 for label in self.labels)
        for part in self.parts:
            assert (part.get("style") == 5) == ("custom_id" not in part) == part.get("url", "").startswith("http")
            assert 0 < len(part.get("options", [None])) <= 25
            assert all(0 < len(text) <= 100 for option in part.get("options", []) for text in option.values())

    def button(self, words):
        return next(part for part in self.parts if words in part.get("label", ""))


class InDiscord:
    """A person there. `send` takes a body, and returns the site's response."""

    def __init__(self, number=1, send=send):
        self.user, self.send = {"id": str(10**17 + number), "username": f"someone{number}"}, send

    def ask(self, kind, data, *, direct=False, seconds_ago=0):
        who = {"user": self.user} if direct else {"member": {"user": self.user, "roles": []}}
        body = {"type": kind, "id": snowflake(seconds_ago), "token": "unused", "data": data, **who}
        response = self.send(json.dumps(body).encode())
        assert response.status_code == 200, response.content
        answer = Answer(response.json())
        assert kind == 3 or not answer.is_update
        return answer

    def downtime(self, code=None, **how):
        options = {"options": [{"type": 3, "name": "code", "value": code}]} if code else {}
        return self.ask(2, {"name": "downtime", "type": 1, **options}, **how)

    def press(self, button, **how):
        return self.ask(3, {"component_type": 2, "custom_id": button["custom_id"]}, **how)

    def choose(self, answer, value):
        return self.ask(3, {"component_type": 3, "custom_id": answer.parts[-1]["custom_id"], "values": [str(value)]})


def code_for(person):
    return person.post("/api/v1/account/discord/")["code"]


def linked(person):
    them = InDiscord(person.user.pk)
    them.downtime(code_for(person))
    return them
