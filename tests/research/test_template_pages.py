"""A template's page, and that of a copy which was given up."""

import html
import io
import json
import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from research.models import Project
from tests.cast import id_of
from tests.forms import form_at


@pytest.fixture
def ilse(game):
    return game.character(game.anna)


def start(person, template, character, **more):
    return f"projects/{person.post(f'{template}start/', character=character, **more)['id']}/"


def page(person, path):
    return html.unescape(person.browser().get(person.page(path)).text)


def starters(person, template):
    section = re.search(r'id="copies".*?</section>', page(person, template), re.S)
    return re.findall(r"<b>(.*?)</b>", section[0]) if section else []


def test_starting_from_a_templates_page_leads_to_the_copy(game, ilse):
    reply = form_at(game.anna, f"{game.project(template=True)}start/").save()
    assert reply.url == game.anna.page(f"projects/{game.anna.list('projects/')[-1]['id']}/")


@pytest.mark.parametrize(("private", "seen"), [(False, ["Ilse", "Odo"]), (True, ["Odo"])])
def test_a_template_lists_who_has_started_it_as_far_as_the_viewer_knows(game, ilse, private, seen):
    odo = game.character(game.bert, "Odo")
    template, other = (game.project(template=True, private=private, participants=[ilse, odo]) for _ in range(2))
    start(game.anna, template, ilse, title="Mine"), start(game.bert, template, odo)
    assert starters(game.bert, template) == seen
    assert (starters(game.gm, template), starters(game.gm, other)) == (["Ilse", "Odo"], [])


def test_a_copy_names_its_template_only_while_that_is_known_and_outlives_it(game, ilse):
    copy = start(game.anna, template := game.project(template=True), ilse)
    assert game.anna.get(copy)["started_from"] == id_of(template)
    game.gm.patch(template, draft=True)
    assert [person.get(copy)["started_from"] for person in (game.anna, game.gm)] == [None, id_of(template)]
    game.gm.delete(template)
    assert game.gm.get(copy)["started_from"] is None


def test_an_upgrade_links_each_copy_whose_title_only_one_template_has(game, ilse):
    templates = [game.project(template=True, title=title) for title in ("Elvish", "Twin", "Twin")]
    copies = [start(game.anna, each, ilse) for each in templates] + [game.project(title="Elvish")]
    Project.objects.update(started_from=None)
    import_module("research.migrations.0009_link_copies").link_copies(apps, SimpleNamespace(connection=connection))
    linked = [Project.objects.get(pk=id_of(each)).started_from_id for each in copies]
    assert linked == [id_of(templates[0]), None, None, None]


@pytest.mark.parametrize("old", [False, True])
def test_an_imported_copy_knows_its_template(game, ilse, old):
    start(game.anna, game.project(template=True), ilse)
    document = json.loads(game.gm.call("get", "export/", expect=200).getvalue())
    if old:
        document["version"] = 2
        del document["projects"][1]["started_from"]
    file = {"file": io.BytesIO(json.dumps(document).encode())}
    game.gm.campaign = game.gm.call("post", "/api/v1/campaigns/import/", file, format="multipart").json()["id"]
    template, copy = game.gm.list("projects/")
    assert copy["started_from"] == template["id"]


def test_a_template_that_cannot_be_started_says_why_and_offers_no_start(game, ilse):
    template = game.project(template=True, skills=["Lore"], minimum_skill=3)
    assert "does not know enough" in page(game.anna, template)
    assert "Start it" not in page(game.anna, template)


def test_a_project_that_was_given_up_says_so_and_offers_no_work(game, ilse):
    copy = start(game.anna, game.project(template=True, method="steady"), ilse)
    assert f"{copy}attempt/" in page(game.anna, copy)
    game.anna.post(f"{copy}give-up/")
    for shown in (page(game.anna, copy), page(game.gm, copy)):
        assert "Ilse gave this project up" in shown
        assert "is paused" not in shown
        assert "The work ahead" not in shown
        assert f"{copy}attempt/" not in shown
    assert game.anna.post(f"{copy}attempts/", 409, character=ilse)["detail"].startswith("This project is archived.")
