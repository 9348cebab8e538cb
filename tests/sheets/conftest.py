import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


def upload_of(content):
    return SimpleUploadedFile("upload", content.encode() if isinstance(content, str) else content)


def sheet(score, ranks=0):
    return f"Name,Law,Law ranks\nIlse,{score},{ranks}"


def first(reply):
    assert reply.status_code == 201, reply.content
    return reply.json()["results"][0]


class Importer:
    """One of the cast, who also sends files: to the API with `upload`, and to the pages with `preview`."""

    def __init__(self, person):
        self.person, self.browser = person, person.browser()

    def __getattr__(self, name):
        return getattr(self.person, name)

    def upload(self, what, content, **fields):
        return self.call("post", f"{what}/import/", {"file": upload_of(content), **fields}, format="multipart")

    def preview(self, what, content, **fields):
        return self.browser.post(self.page(f"{what}/import/"), {"file": upload_of(content), **fields})

    def confirm(self, what, preview, **fields):
        return self.browser.post(self.page(f"{what}/import/"), {"carried": preview.context["carried"], **fields})

    def sheets(self):
        return {
            each["name"]: {skill["name"]: (skill["score"], skill["ranks"]) for skill in each["skills"]}
            for each in self.list("characters/")
        }

    def learn(self, character):
        text = self.post("texts/", title="Tome", skills=["Law"], points=10, cost=0)
        return self.post(f"texts/{text['id']}/study/", character=character)


@pytest.fixture
def gm(game):
    return Importer(game.gm)


@pytest.fixture
def player(game):
    return Importer(game.anna)
