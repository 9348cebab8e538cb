"""A page says that the players will see something only if they will."""

import pytest

from tests.forms import form_at

SECRECIES = ("draft", "from all", "from some")


@pytest.fixture(params=SECRECIES)
def secret(request, game):
    ilse, npc = game.character(game.anna), game.character(name="The Red Hand", npc=True)
    secrecy = {
        "draft": {"draft": True},
        "from all": {"private": True, "participants": [npc]},
        "from some": {"private": True, "participants": [ilse]},
    }
    return game.project(method="steady", goal=8, **secrecy[request.param])


def test_a_discovery_put_behind_secret_work_is_not_said_to_be_shown(game, secret):
    game.gm.post(f"{secret}adjust/", successes=3)
    asked = form_at(game.gm, f"{secret}discoveries/new/").fail(409, at=2, heading="Footprints")
    assert "“Footprints” is found at once, and as secret as the project" in asked.complaints
    assert "Players see it" not in asked.html


def test_a_discovery_freed_on_secret_work_is_not_said_to_be_shown(game, secret):
    wall = game.gm.post(f"{secret}roadblocks/", at=1, title="A wall")
    game.gm.post(f"{secret}discoveries/", at=2, title="Footprints")
    game.gm.post(f"{secret}adjust/", successes=3)
    form = form_at(game.gm, f"{secret}roadblocks/{wall['id']}/edit/")
    assert "players learn" not in form.html
    assert "Found at once, and as secret as the project: “Footprints”." in form.fail(409, at=5).complaints


def test_a_discovery_taken_back_from_secret_work_is_not_said_to_have_been_shown(game, secret):
    game.gm.post(f"{secret}discoveries/", at=2, title="Footprints")
    moved = game.gm.post(f"{secret}adjust/", successes=3)
    assert "“Footprints” will no longer count as found." in form_at(game.gm, f"log/{moved['id']}/void/").complaints
    asked = form_at(game.gm, f"{secret}adjust/").fail(409, successes=-3)
    assert "No longer found, until the work gets there again" in asked.complaints


@pytest.mark.parametrize("private", [False, True])
def test_a_private_draft_is_not_said_to_open_to_the_table(game, private):
    project = game.project(draft=True, private=private)
    assert ("Open it to the table" in game.gm.browser().get(game.gm.page(project)).text) != private
