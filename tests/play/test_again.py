"""Again, the button in a result that makes the same roll once more."""

import html
import re

import pytest

from tests.forms import Button
from tests.markup import words
from tests.research.outcome_tables import rows, table

SCRIPT = {"HX-Request": "true"}


def again_in(page):
    """Where the button posts, and what. None if there is no such button."""
    form = re.search(r'<form class="again" method="post" action="(.*?)".*?</form>', page, re.S)
    fields = form and re.findall(r'name="(\w+)" value="(.*?)"', form[0])
    return form and (form[1], {name: html.unescape(value) for name, value in fields})


def post(person, path, **sent):
    return person.browser().post(path if path.startswith("/") else person.page(path), sent, headers=SCRIPT)


def tap(person, button):
    return post(person, button[0], **button[1])


@pytest.mark.parametrize("sort", ["project", "text", "lesson"])
def test_again_rolls_once_for_each_key_and_is_gone_when_the_time_is(game, sort):
    ilse = game.character(game.anna, downtime=21, Lore=2)
    if sort == "lesson":
        sage = game.character(npc=True, Lore=30)
        path = f"lessons/{game.gm.post('lessons/', teacher=sage, skill='Lore', die=20, count=9, cost=7)['id']}/attend/"
    else:
        path = f"{game.text(die=20, cost=7)}study/" if sort == "text" else f"{game.project(cost=7)}attempt/"
    first = again_in(post(game.anna, path, character=ilse, key="first").text)
    second, repeated = (again_in(tap(game.anna, first).text) for _ in range(2))
    assert game.sheet(ilse)["downtime"] == 7
    assert len({"first", first[1]["key"], second[1]["key"], repeated[1]["key"]}) == 4
    assert again_in(tap(game.anna, second).text) is None
    assert game.sheet(ilse)["downtime"] == 0


@pytest.mark.parametrize("change", [{"cost": 8}, {"fee": "50 gp"}, {"paused": True}])
def test_again_states_its_price_and_does_nothing_on_other_terms(game, change):
    ilse, path = game.character(game.anna, downtime=30), game.project(cost=7, fee="5 gp")
    reply = post(game.anna, f"{path}attempt/", character=ilse).text
    assert "Again 7 days · fee: 5 gp" in words(reply)
    game.gm.patch(path, **change)
    assert tap(game.anna, again_in(reply)).status_code == 409
    assert game.sheet(ilse)["downtime"] == 23


@pytest.mark.parametrize("settings", [{"goal": 1}, {"pace": 1}, {"limit": "fixed", "limit_base": 1}, {"goal": 9}])
def test_again_is_absent_after_a_finish_a_limit_or_a_roadblock(game, settings):
    ilse, path = game.character(game.anna), game.project(method="steady", **settings)
    if settings == {"goal": 9}:
        game.gm.post(f"{path}roadblocks/", at=1, title="A lock")
    reply = post(game.anna, f"{path}attempt/", character=ilse)
    assert (reply.status_code, again_in(reply.text)) == (200, None)


def test_again_takes_the_same_approach_until_it_is_used_up(game):
    approaches = [{"name": "Alone"}, {"name": "A bribe", "fee": "50 gp", "most": 2}]
    ilse, path = game.character(game.anna), table(game, rows((None, 1)), approaches=approaches)
    reply = post(game.anna, f"{path}attempt/", character=ilse, approach="A bribe").text
    assert "Again 1 day · fee: 50 gp" in words(reply)
    last = tap(game.anna, again_in(reply)).text
    assert "A bribe:" in words(last)
    assert again_in(last) is None


def test_again_is_not_offered_for_dice_from_the_table_or_with_a_late_result(game):
    ilse, path = game.character(game.anna), game.project()
    assert again_in(post(game.gm, f"{path}attempt/", character=ilse, dice="7").text) is None
    assert again_in(post(game.anna, f"{path}attempt/", character=ilse, key="lost").text)
    late = game.anna.browser().get("/outcome/?key=lost", headers=SCRIPT).text
    assert "It went through after all" in late
    assert again_in(late) is None


def test_again_works_without_a_script(game):
    ilse = game.character(game.anna, downtime=9)
    game.project()
    roll = Button(game.anna, "", "Roll")
    roll.tap()
    url, fields = again_in(roll.client.get(game.anna.page()).text)
    roll.client.handler.enforce_csrf_checks = True
    assert roll.client.post(url, fields).status_code == 302
    assert game.sheet(ilse)["downtime"] == 7


def test_a_roadblock_is_named_above_the_discovery_that_came_with_it(game):
    ilse, path = game.character(game.anna), game.project(method="steady")
    game.gm.post(f"{path}discoveries/", at=1, title="A map", body="It shows a door.")
    game.gm.post(f"{path}roadblocks/", at=1, title="A lock")
    said = words(post(game.anna, f"{path}attempt/", character=ilse).text)
    assert "Then a roadblock stops the work: A lock A discovery" in said
