"""Discord is told what every player may see, and no more."""

import pytest
from django.db import transaction

from campaigns.rules.dice import SYSTEM_RANDOM
from tests.cast import id_of
from tests.copies import copy_of
from tests.notices.discord.discord_app import linked
from tests.notices.discord.sending import drain
from tests.notices.discord.stand_in import ADDRESS
from tests.secrets.plot import SECRET, Plot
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


def on_every_screen(plot, discord):
    """All that Anna is shown by every button, and then the digest. It is all rolled back."""
    shown = []

    def walk(answer, depth):
        shown.append((answer.text, answer.labels))
        for button in [each for each in answer.parts if depth and "custom_id" in each]:
            with transaction.atomic():
                after = plot.her.press(button)
                walk(after, depth - 1 if "Cancel" in after.labels else 0)
                transaction.set_rollback(True)

    for project in plot.veiled:
        with transaction.atomic():
            plot.anna.post(
                f"characters/{plot.ilse}/keep-at/", project=id_of(project), **plot.approach_at(id_of(project))
            )
            plot.gm.post("downtime/", characters=[plot.ilse], amount=1)  # Too little to earn a discovery.
            walk(plot.her.downtime(), 2 if project == plot.veiled[0] else 1)
            transaction.set_rollback(True)
    with transaction.atomic():
        plot.gm.post("advance/", amount=2)
        discord.calls = []
        drain()
        transaction.set_rollback(True)
    return shown, discord.lines()


def test_no_marker_or_secret_number_reaches_a_button_or_the_digest(db, discord, slash_command, monkeypatch):
    monkeypatch.setattr(SYSTEM_RANDOM, "randint", min)
    plot = copy_of(Plot)
    plot.her = linked(plot.anna)
    # With one character, /downtime opens on her buttons.
    plot.gm.patch(f"characters/{plot.wren}/", owner=None)
    plot.gm.patch("discord/", topics=list(TOPICS))
    for character in (plot.ilse, plot.odo):
        plot.gm.post("downtime/", characters=[character], amount=-plot.sheet(character)["downtime"])
    plot.anna.post(f"characters/{plot.ilse}/keep-at/", project=id_of(plot.veiled[1]), auto=True)
    plot.bert.post(f"characters/{plot.odo}/keep-at/", project=id_of(plot.private), auto=True)
    drain()
    told = []
    for more in (0, 1):
        plot.set_secret_numbers(more, rolling=True)
        told.append(on_every_screen(plot, discord))
    assert told[0] == told[1]
    assert SECRET not in str(told)
    screens, digest = map(str, told[0])
    assert [words for words in ("Ilse worked on", "Roll for me", "keeps at") if words not in screens] == []
    assert "Ilse worked on" in digest
    # Odo's work is private, so he is named only as one who has none.
    assert {"Idle" in line for line in told[0][1] if "Odo" in line} == {True}
