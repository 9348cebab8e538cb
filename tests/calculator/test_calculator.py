import pytest

from yaosc_web.calculator import views as calculator
from yaosc_web.hosting import throttles
from yaosc_web.hosting.allowances import Leases

ODDS = "/api/v1/odds/"

pytestmark = pytest.mark.django_db


def test_anyone_gets_the_odds_that_the_same_project_has_in_a_campaign(game, client):
    settings = {"method": "percentile", "goal": 3, "die": 6}
    team = [game.character(name="Ilse", Lore=55), game.character(name="Odo", Lore=40)]
    inside = game.gm.get(game.project(skills=["Lore"], **settings) + "odds/", characters=f"{team[0]},{team[1]}")
    outside = client.get(ODDS, settings | {"skills": "55%, +40", "team_only": 0}).json()
    del inside["characters"]
    assert {name: outside[name] for name in inside} == inside


@pytest.mark.parametrize(("name", "value"), [("dc", 51), ("skills", "1," * 9), ("skills", "x"), ("method", "luck")])
def test_the_pages_bounds_hold_and_name_their_field(client, name, value):
    reply = client.get(ODDS, {name: value})
    assert (reply.status_code, list(reply.json())) == (400, [name])


def test_the_page_and_the_api_share_one_allowance(client, settings, monkeypatch):
    settings.RATE_LIMIT = 600
    monkeypatch.setattr(throttles, "leases", Leases())
    monkeypatch.setattr(calculator, "CALCULATIONS_A_MINUTE", 2)
    replies = [client.get(path) for path in ("/odds/", ODDS, ODDS)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert replies[2].json()["code"] == "throttled"
    assert int(replies[2]["Retry-After"]) > 0


@pytest.mark.parametrize("path", [ODDS, "/odds/"])
def test_a_head_start_stops_at_the_die_where_a_projects_does(client, path):
    assert client.get(path, {"die": 6, "head_start": 6}).status_code == 200
    assert client.get(path, {"method": "falling_dc", "die": 6, "head_start": 30}).status_code == 200
    reply = client.get(path, {"die": 6, "head_start": 7})
    assert (reply.status_code, "larger than the die, 6." in reply.text) == (400, True)
