"""Ilse under a cap of 14, a long book, and short ways to read the pages about her work."""

import html
import re

import pytest

from tests.cast import id_of
from tests.forms import form_at
from tests.markup import words


@pytest.fixture
def ilse(game):
    game.gm.patch("", downtime_cap=14)
    return game.character(game.anna, downtime=0, Lore=2)


@pytest.fixture
def book(game):
    """Each period of 30 days gives a point, with no roll."""
    return game.text(title="The Annals", points=5, fee="25 gp")


def read(person, path=""):
    response = person.browser().get(path if path.startswith("/") else person.page(path))
    assert response.status_code == 200
    return words(response.text)


def keep_at(game, character, text):
    return form_at(game.anna, f"characters/{character}/keep-at/?text={id_of(text)}&skill=Lore")


def follow(person, path, label):
    page = person.browser().get(person.page(path)).text
    url = html.unescape(re.search(rf'href="([^"]*)"[^>]*>\s*{label}', page)[1])
    return form_at(person, url.removeprefix(person.page()))
