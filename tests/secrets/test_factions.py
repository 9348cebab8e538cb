"""A faction's NPC is as secret as its clock, and is known as soon as anything that a player knows names it."""

import re

import pytest

from campaigns.models import Campaign
from tests.cast import id_of
from tests.copies import copy_of
from tests.forms import form_at
from tests.secrets.plot import NONCES, Plot
from tests.secrets.roles import TABLE
from tests.secrets.visitor import Visitor
from tests.transfer.saga import download, upload

NAME = "The Red Hand"


def start_clock(game, **typed):
    """The clock's path, and its NPC's id."""
    form_at(game.gm, "projects/ready/?start=faction").save(faction=NAME, project_title="Seize the quay", **typed)
    clock = max(game.gm.list("projects/"), key=lambda each: each["id"])
    return f"projects/{clock['id']}/", clock["participants"][0]


def is_known(game, npc):
    found = game.anna.call("get", f"characters/{npc}/").status_code == 200
    assert found == (npc in [each["id"] for each in game.anna.list("characters/")])
    assert found == bool(game.anna.list("log/", character=npc))
    return found


def test_a_secret_clock_and_its_npc_change_not_a_byte_of_what_a_player_is_sent(db):
    plot = copy_of(Plot)
    visitor = Visitor(plot.anna)
    urls = [plot.url(route) for route in TABLE if not re.search("schema|docs|notifications", route)]
    urls += [plot.anna.page("characters/?q=red"), plot.anna.page(f"log/?character={plot.faction + 1}")]

    def everything():
        number = Campaign.objects.get(pk=plot.id).version
        version = re.compile(rf'\b{plot.id}:{number}\b|"version": ?{number}\b'.encode())
        return {url: version.sub(b"", NONCES.sub(b"", visitor.ask("get", url).body)) for url in urls}

    before = everything()
    clock, npc = start_clock(plot)
    plot.gm.patch(f"characters/{npc}/", name="The Redder Hand", skills=[{"name": "Smuggling", "score": 4}])
    plot.void(plot.gm.post(f"{clock}attempts/", character=npc))
    plot.gm.post(f"{clock}attempts/", character=npc)
    plot.void(plot.gm.post("checks/", character=npc, skill="Smuggling"))
    plot.gm.post("downtime/", characters=[npc], amount=3)
    plot.gm.patch(f"characters/{npc}/", away=True)
    plot.text(hidden=True, holders=[npc])
    after = everything()
    assert [url for url in urls if before[url] != after[url]] == []


def test_a_player_who_names_a_hidden_npc_is_answered_as_if_there_were_none(game):
    ilse, (_, npc) = game.character(game.anna, Lore=5), start_clock(game)
    for path, field, body in [
        ("checks/", "character", {"skill": "Lore"}),
        ("lessons/", "student", {"teacher": ilse, "skill": "Lore", "die": 6}),
    ]:
        hidden, missing = (game.anna.post(path, expect=400, **body, **{field: pk}) for pk in (npc, 999_999))
        assert str(hidden) == str(missing).replace("999999", str(npc))


def test_the_npc_is_shown_and_hidden_with_its_clock(game):
    clock, npc = start_clock(game, shown="on")
    game.gm.post("advance/", amount=7)
    assert is_known(game, npc)
    for private in (True, False):
        game.gm.patch(clock, private=private)
        assert is_known(game, npc) != private


NAMING = {
    "a project": lambda game, npc, ilse: game.project(participants=[npc]),
    "a player's private project": lambda game, npc, ilse: game.project(private=True, participants=[npc, ilse]),
    "a roll on an open project": lambda game, npc, ilse: game.gm.post(f"{game.project()}attempts/", character=npc),
    "a team": lambda game, npc, ilse: game.gm.post(
        f"{game.project(method='percentile', skills=['Lore'])}volunteers/", character=npc
    ),
    "a text's holders": lambda game, npc, ilse: game.text(holders=[npc]),
    "study": lambda game, npc, ilse: game.gm.post(f"{game.text(die=100)}study/", character=npc),
    "a teacher": lambda game, npc, ilse: game.gm.post("lessons/", teacher=npc, skill="Lore", die=6),
    "a student": lambda game, npc, ilse: game.gm.post("lessons/", teacher=ilse, student=npc, skill="Lore", die=6),
    "a hand-over": lambda game, npc, ilse: game.gm.patch(f"characters/{npc}/", owner="bert"),
    "a player character": lambda game, npc, ilse: game.gm.patch(f"characters/{npc}/", npc=False),
    "the switch": lambda game, npc, ilse: form_at(game.gm, f"characters/{npc}/edit/").save(secret=False),
}


@pytest.mark.parametrize("how", NAMING)
def test_whatever_a_player_knows_of_names_no_hidden_character(game, how):
    ilse, (_, npc) = game.character(game.bert, Lore=5), start_clock(game)
    game.gm.patch(f"characters/{npc}/", skills=[{"name": "Lore", "score": 9}])
    assert not is_known(game, npc)
    NAMING[how](game, npc, ilse)
    assert is_known(game, npc)


def test_a_holder_comes_with_a_text_that_a_roll_reveals_and_goes_when_that_is_undone(game):
    ilse, (_, npc) = game.character(game.anna), start_clock(game)
    text, project = game.text(hidden=True, holders=[npc]), game.project(method="steady")
    game.gm.post(f"{project}discoveries/", at=1, title="A ledger", gives=[{"text": id_of(text)}])
    roll = game.anna.post(f"{project}attempts/", character=ilse)
    assert is_known(game, npc)
    game.void(roll)
    assert not is_known(game, npc)


def test_time_is_not_given_to_a_hidden_npc_in_an_entry_that_players_see(game):
    ilse, (_, npc) = game.character(game.anna), start_clock(game)
    assert "is secret" in str(game.gm.post("downtime/", expect=400, characters=[ilse, npc], amount=1))


def test_an_npc_that_players_know_stays_known_when_it_is_given_a_secret_clock(game):
    npc = game.character(name=NAME, npc=True)
    assert start_clock(game)[1] == npc
    assert is_known(game, npc)
    assert b'name="secret"' not in game.gm.browser().get(game.gm.page(f"characters/{npc}/edit/")).content


def test_only_a_gm_makes_a_secret_and_only_of_an_npc(game):
    game.anna.post("characters/", expect=403, name="Ilse", secret=True)
    game.gm.post("characters/", expect=400, name="Ilse", secret=True)
    assert game.gm.post("characters/", name=NAME, npc=True, secret=True)["hidden"]


def test_an_imported_npc_is_still_hidden(game):
    start_clock(game)
    copy = upload(game.gm, download(game.gm))
    [npc] = game.gm.api.get(f"/api/v1/campaigns/{copy['id']}/characters/").json()["results"]
    assert (npc["secret"], npc["hidden"]) == (True, True)


GIVEN_AWAY = f"Every player will know of {NAME}"


def hidden_scholar(game):
    _, npc = start_clock(game)
    game.gm.patch(f"characters/{npc}/", skills=[{"name": "Lore", "score": 9}])
    return npc


def test_a_gms_list_marks_an_npc_who_is_hidden(game):
    hidden_scholar(game)
    game.character(name="Sage", npc=True)
    listed = form_at(game.gm, f"{game.project()}attempt/").html
    assert f"{NAME} (NPC, hidden from players)" in listed
    assert "Sage (NPC)" in listed


SLIPS = {
    "a roll": lambda game, npc: (f"{game.project()}attempt/", {"character": npc}),
    "a team roll": lambda game, npc: (
        f"{game.project(method='percentile', skills=['Lore'])}team-roll/",
        {"characters": [npc, game.character(game.anna, Lore=5)]},
    ),
    "a project": lambda game, npc: (f"{game.project()}edit/", {"participants": [npc]}),
    "a project that is no clock": lambda game, npc: (
        f"{game.project(private=True, participants=[npc])}edit/",
        {"private": False},
    ),
    "study": lambda game, npc: (f"{game.text(die=100)}study/", {"character": npc}),
    "a text": lambda game, npc: (f"{game.text(hidden=True, holders=[npc])}edit/", {"hidden": False}),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_page_asks_before_it_shows_a_hidden_npc_by_the_way(game, slip):
    npc = hidden_scholar(game)
    path, typed = SLIPS[slip](game, npc)
    asked = form_at(game.gm, path).fail(409, **typed)
    assert GIVEN_AWAY in asked.complaints
    assert not is_known(game, npc)
    asked.save()
    assert is_known(game, npc)


def test_a_form_that_foresees_warnings_of_its_own_can_still_confirm_this_one(game):
    npc, project = hidden_scholar(game), game.project(method="steady")
    text = game.text(hidden=True, holders=[npc])
    game.gm.post(f"{project}adjust/", successes=1)
    setback = game.gm.post(f"{project}adjust/", successes=-1)
    game.gm.post(f"{project}discoveries/", at=1, title="A ledger", gives=[{"text": id_of(text)}])
    asked = form_at(game.gm, f"log/{setback['id']}/void/").fail(409)
    assert GIVEN_AWAY in asked.complaints
    asked.save()
    assert is_known(game, npc)


def test_showing_a_factions_clock_or_rolling_on_a_secret_one_asks_nothing_about_its_npc(game):
    clock, npc = start_clock(game)
    form_at(game.gm, f"{clock}attempt/").save(character=npc)
    assert not is_known(game, npc)
    asked = form_at(game.gm, f"{clock}edit/").fail(409, private=False)
    assert GIVEN_AWAY not in asked.complaints
    asked.save()
    assert is_known(game, npc)


@pytest.mark.parametrize("who", ["player", "gm", "faction"])
def test_a_roll_whose_discovery_shows_a_hidden_npc_is_never_held_up(game, who):
    ilse, (_, npc) = game.character(game.anna), start_clock(game)
    text, project = game.text(hidden=True, holders=[npc]), game.project(method="steady", private=who == "faction")
    game.gm.post(f"{project}discoveries/", at=1, title="A ledger", gives=[{"text": id_of(text)}])
    roller = game.anna if who == "player" else game.gm
    form_at(roller, f"{project}attempt/").save(character=npc if who == "faction" else ilse)
    assert is_known(game, npc)
