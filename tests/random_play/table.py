"""A game that is played at random: who acts, how they choose, and what they have managed to do."""

import random
import string
from datetime import UTC, datetime

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve

from campaigns.models import Campaign, Character, Entry, Lesson, Text
from campaigns.queries.kinds import KINDS
from campaigns.queries.viewer import viewer_for
from research.models import Project
from tests.cast import Game
from yaosc_web.transfer.layout import rows_of


class NotNow(Exception):
    """A move was refused, or had nothing to act on."""


class Table(Game):
    """Choices are made among the rows as they stand, in order of id, so they do not depend on the ids themselves."""

    def __init__(self, seed):
        super().__init__()
        self.seed, self.random = seed, random.Random(seed)
        # Cass's role changes. The others keep theirs.
        self.cass = self.join("cass")
        self.actor = self.gm
        # The real time, as the server is told it.
        self.now = datetime(2100, 3, 1, tzinfo=UTC)
        # The method and route of each write that has succeeded, and whether a player made it.
        self.written = set()

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.id)

    @property
    def guests(self):
        return [self.anna, self.bert, self.cass]

    def viewer(self, person):
        return viewer_for(person.user, self.id)

    def rows(self, model, **filters):
        return rows_of(model, self.id).filter(**filters).order_by("pk")

    def standing(self, **filters):
        return self.rows(Entry, voided_by=None, **filters)

    def voidable(self, after=0):
        """Ids, newest first."""
        kinds = [name for name, kind in KINDS.items() if kind.voidable and not kind.follows]
        return list(self.standing(kind__in=kinds, pk__gt=after).reverse().values_list("pk", flat=True))

    def pick(self, choices):
        if not (choices := list(choices)):
            raise NotNow("There is nothing to choose from.")
        return self.random.choice(choices)

    def some(self, choices, most):
        choices = list(choices)
        return self.random.sample(choices, min(self.random.randint(1, most), len(choices)))

    def chance(self, chance):
        return self.random.random() < chance

    def name(self, sort):
        """A new name. It has no digits, so every number in a summary is a figure."""
        return f"{sort} {''.join(self.random.choices(string.ascii_lowercase, k=8))}"

    def ids(self, model, **filters):
        return list(dict.fromkeys(self.rows(model, **filters).values_list("pk", flat=True)))

    def one(self, model, **filters):
        return self.pick(self.ids(model, **filters))

    def likely(self, model, usually, **filters):
        """A row's id: now and then any, to meet the refusals, and otherwise one that also matches `usually`."""
        return self.one(model, **filters if self.chance(0.1) else usually | filters)

    def any_character(self, **filters):
        own = {} if self.actor is self.gm else {"owner": self.actor.user}
        return self.likely(Character, {"state": "active", "away": False, **own}, **filters)

    def any_project(self, **filters):
        usually = {"draft": False, "template": False, "archived": False, "paused": False}
        return f"projects/{self.likely(Project, usually, **filters)}/"

    def any_text(self, **filters):
        return f"texts/{self.likely(Text, {'archived': False}, **filters)}/"

    def any_lesson(self, **filters):
        return f"lessons/{self.likely(Lesson, {'withdrawn': False}, **filters)}/"

    def send(self, method, path, body=None, *, by=None, **options):
        """Returns the reply, or raises `NotNow`. A fault in the server is raised as it is."""
        person = by or self.actor
        response = person.call(method, path, body, **options)
        if response.status_code in (400, 403, 404, 409):
            raise NotNow(method, path, body, response.json())
        assert response.status_code in (200, 201, 204), (method, path, body, response.content)
        self.written.add((method, resolve(person.url(path)).route, person in (self.anna, self.bert)))
        return response.json() if response.content else None

    def post(self, path, /, by=None, **body):
        return self.send("post", path, body, by=by)

    def patch(self, path, /, by=None, **body):
        return self.send("patch", path, body, by=by)

    def delete(self, path):
        self.send("delete", path)

    def upload(self, path, content, **fields):
        file = SimpleUploadedFile("file", content if isinstance(content, bytes) else content.encode())
        return self.send("post", path, {"file": file, **fields}, format="multipart")
