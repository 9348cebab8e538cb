"""Discord is told what every player may see, and no more."""

import pytest

from tests.notices.stand_in import ADDRESS
from tests.notices.test_outbox import drain
from tests.secrets.plot import SECRET
from yaosc_web.notices.discord.rules import TOPICS


@pytest.fixture
def game(game, discord):
    game.ilse, game.odo = game.character(game.anna, Lore=20), game.character(game.bert, "Odo", Lore=20)
    game.gm.patch("discord/", address=ADDRESS, topics=list(TOPICS))
    return game


def tell_of(game, discord, **settings):
    """Play a project from end to end, and return the kinds of entry that it made and what the channel was told."""
    gm, start = game.gm, len(discord.lines())
    project = game.project(**{"method": "falling_dc", "goal": 50, "dc": 11, **settings})
    gm.post(f"{project}discoveries/", at=1, title="A clue")
    game.roll(project, game.ilse, 20)
    gm.post(f"{project}extra-attempts/", character=game.ilse, amount=1)
    for way_past in ("clear", "move"):
        roadblock = gm.post(f"{project}roadblocks/", title="A locked door")
        drain()
        if way_past == "clear":
            gm.post(f"{project}roadblocks/{roadblock['id']}/clear/")
        else:
            gm.patch(f"{project}roadblocks/{roadblock['id']}/", at=9)
    gm.post(f"{project}adjust/", successes=1)
    drain()
    gm.patch(project, goal=2)
    drain()
    kinds = {entry["kind"] for entry in gm.list("log/", project=gm.get(project)["id"])}
    return kinds, discord.lines()[start:]


@pytest.mark.parametrize("secrecy", ["private", "draft"])
def test_nothing_is_told_of_a_project_that_some_player_does_not_know_of(game, discord, secrecy):
    same = {"title": SECRET, "limit": "fixed", "participants": [game.ilse, game.odo]}
    kinds, told = tell_of(game, discord, **same)
    assert {"attempt", "roadblock", "clear", "adjust", "reroute"} <= kinds
    assert sum("changed the way ahead" in line for line in told) == 2
    if secrecy == "private":
        assert tell_of(game, discord, **same, private=True) == (kinds, [])
    else:
        project = game.project(**same, draft=True, goal=3)
        game.gm.post(f"{project}discoveries/", at=1, title="A clue")
        game.gm.post(f"{project}adjust/", successes=2)
        game.gm.patch(project, goal=2)
        drain()
        assert discord.lines() == told


def test_hidden_numbers_change_no_word_of_what_is_told(game, discord):
    def told(hide_numbers):
        numbers = [{"goal": 50, "dc": 11}, {"goal": 61, "dc": 13}]
        return [tell_of(game, discord, limit="fixed", hide_numbers=hide_numbers, **each)[1] for each in numbers]

    first, second = told(hide_numbers=False)
    assert first != second
    first, second = told(hide_numbers=True)
    assert first == second
    assert any("changed the way ahead" in line for line in first)
    assert not any(" of 2" in line for line in first)
