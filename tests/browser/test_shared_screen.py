"""The shared screen with long descriptions, deadlines and a party at work."""

import pytest
from playwright.sync_api import expect

from tests.cast import id_of

pytestmark = pytest.mark.browser

DESCRIPTION = "The *Alcyone* went down off the point, and nobody will say why. " * 12 + "\n\n- A list\n- of leads"


@pytest.mark.parametrize(("projects", "party"), [(1, 12), (2, 8), (3, 5), (5, 5), (6, 12), (12, 16)])
def test_descriptions_deadlines_and_work_fit_on_the_screen(game, visit, projects, party):
    settings = {"method": "steady", "cost": 7, "deadline": 30, "description": DESCRIPTION}
    paths = [game.project(title="A title that is long enough for two lines", **settings) for _ in range(projects)]
    for number in range(party):
        character = game.character(game.anna, f"Character {number}")
        game.anna.post(f"characters/{character}/keep-at/", project=id_of(paths[0]))
    page = visit(game.gm, "table/", viewport={"width": 1280, "height": 720})
    expect(page.locator(".keeps-at")).to_have_count(party)
    overflowing = "(all) => all.filter((each) => each.scrollHeight > each.clientHeight).map((each) => each.className)"
    assert page.locator("html, .wall, .wall > *").evaluate_all(overflowing) == []
