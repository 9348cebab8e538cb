"""A fixed cast, who play through the API as any program would."""

from functools import cached_property

from django.contrib.auth import get_user_model
from django.test import Client
from rest_framework.test import APIClient

PASSWORD = "a long enough password"


class Person:
    """Paths are relative to the campaign. A call fails unless it has the status that it `expect`s."""

    def __init__(self, name):
        self.name = name
        self.user = get_user_model().objects.create_user(name, password=PASSWORD)
        self.campaign = None

    def __getstate__(self):
        """A copy of a person makes a client of their own."""
        return {name: value for name, value in vars(self).items() if name != "api"}

    @cached_property
    def api(self):
        client = APIClient()
        client.force_authenticate(self.user)
        return client

    def url(self, path):
        return path if path.startswith("/") else f"/api/v1/campaigns/{self.campaign}/{path}"

    def call(self, method, path, data=None, *, expect=None, **options):
        response = getattr(self.api, method)(self.url(path), data, **options)
        assert expect is None or response.status_code == expect, (method, path, response.status_code, response.content)
        return response

    def get(self, path, expect=200, **query):
        return self.call("get", path, query, expect=expect).json()

    def list(self, path, **query):
        return self.get(path, **query)["results"]

    def list_all(self, path, **query):
        """Every page of a list."""
        page = self.get(path, **query)
        results = page["results"]
        while page["next"]:
            page = self.get(page["next"].removeprefix("http://testserver"))
            results += page["results"]
        return results

    def post(self, path, /, expect=201, **data):
        return self.call("post", path, data, expect=expect).json()

    def patch(self, path, /, expect=200, **data):
        return self.call("patch", path, data, expect=expect).json()

    def delete(self, path, expect=204):
        self.call("delete", path, expect=expect)

    def refused(self, path, /, **data):
        return self.post(path, expect=409, **data)["code"]

    def browser(self):
        client = Client()
        client.force_login(self.user)
        return client

    def page(self, path=""):
        return f"/campaigns/{self.campaign}/{path}"


class Game:
    """A campaign with a GM and two players, Anna and Bert."""

    def __init__(self, prefix="", **settings):
        self.gm = Person(f"{prefix}gm")
        self.id = self.gm.campaign = self.gm.post("/api/v1/campaigns/", name="Saltmarket", **settings)["id"]
        self.anna, self.bert = self.join(f"{prefix}anna"), self.join(f"{prefix}bert")

    def join(self, name, role="player"):
        person = Person(name)
        person.campaign = person.post(f"/api/v1/invites/{self.gm.post('invites/', role=role)['code']}/accept/")["id"]
        return person

    def character(self, player=None, name="Ilse", *, downtime=1000, intelligence=0, npc=False, **scores):
        skills = [{"name": skill, "score": score} for skill, score in scores.items()]
        values = {"name": name, "skills": skills, "intelligence": intelligence, "npc": npc}
        pk = (player or self.gm).post("characters/", **values)["id"]
        if downtime and not npc:
            self.gm.post("downtime/", characters=[pk], amount=downtime)
        return pk

    def project(self, **settings):
        """Returns the project's path."""
        return f"projects/{self.gm.post('projects/', **{'title': 'The Codex', 'goal': 100, **settings})['id']}/"

    def text(self, **settings):
        """Returns the text's path."""
        size = {} if "points" in settings else {"die": 4}
        return f"texts/{self.gm.post('texts/', **{'title': 'A Primer', 'skills': ['Lore'], **size, **settings})['id']}/"

    def roll(self, project, character, *faces):
        return self.gm.post(f"{project}attempts/", character=character, dice=list(faces))

    def void(self, entry, **options):
        return self.gm.post(f"log/{entry['id']}/void/", **options)

    def sheet(self, character):
        return self.gm.get(f"characters/{character}/")

    def skill(self, character, name="Lore"):
        blank = {"name": name, "score": 0, "ranks": 0, "momentum": 0}
        return next((line for line in self.sheet(character)["skills"] if line["name"] == name), blank)

    def researcher(self, project, character):
        return next(each for each in self.gm.get(project)["researchers"] if each["character"] == character)


def id_of(path):
    return int(path.rstrip("/").rpartition("/")[2])
