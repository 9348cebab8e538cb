"""Ilse and Odo, who have no downtime yet, and short ways to look at their week."""

import json

from django.db import connection

from campaigns.models import Campaign
from tests.cast import Game, id_of
from tests.replay import disagreements
from tests.transfer.saga import download, exported, portable, upload


class Week(Game):
    def __init__(self):
        super().__init__()
        self.ilse = self.character(self.anna, downtime=0, Lore=2)
        self.odo = self.character(self.bert, "Odo", downtime=0, Lore=6)
        self.ILSE, self.ODO = f"characters/{self.ilse}/", f"characters/{self.odo}/"

    def slog(self, **settings):
        """A project that no test finishes by luck, at 7 days an attempt."""
        return self.project(**{"method": "steady", "cost": 7, **settings})

    def offer(self, **terms):
        """Odo's lessons. Returns their path."""
        terms = {"teacher": self.odo, "skill": "Lore", "die": 100, "count": None, "cost": 7, **terms}
        return f"lessons/{self.gm.post('lessons/', **terms)['id']}/"

    def keep_at(self, path=None, *, odo=False, expect=201, **body):
        """As Ilse's player, or Odo's."""
        named = {path.partition("s/")[0]: id_of(path)} if path else {}
        player, character = (self.bert, self.ODO) if odo else (self.anna, self.ILSE)
        return player.post(f"{character}keep-at/", expect=expect, **named, **body)

    def advance(self, amount, **options):
        return self.gm.post("advance/", amount=amount, **options)

    def work(self):
        return self.sheet(self.ilse)["work"]

    def time(self, character=None):
        """In the balance, and set aside."""
        sheet = self.sheet(character or self.ilse)
        return sheet["downtime"], sheet["set_aside"]

    def tab(self, character=None):
        return {line["unit"]: line["amount"] for line in self.sheet(character or self.ilse)["tab"]}

    def auto_rolls(self):
        """Those that stand, oldest first."""
        return [each for each in self.gm.list("log/", after=0, count=500) if each["auto"] and not each["voided"]]

    def news(self):
        return [each["summary"] for each in self.anna.get("news/")["entries"]]

    def assert_whole(self):
        connection.check_constraints()
        assert list(disagreements(Campaign.objects.get(pk=self.id))) == []
        for person in (self.gm, self.anna):
            assert all(entry["summary"] for entry in person.list("log/", count=500))
        document = exported(self.gm)
        copy = upload(self.gm, document)["id"]
        again = json.loads(download(self.gm, f"/api/v1/campaigns/{copy}/export/"))
        assert portable(again) == portable(document)
