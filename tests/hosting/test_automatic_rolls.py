"""On real servers, every automatic roll is made exactly once, and every day is accounted for."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.playing import made
from tests.servers import wait_until

pytestmark = pytest.mark.server
PARTY, CAP, COST = 8, 3, 2

PAID = "from campaigns.models import TabLine; print(TabLine.objects.first().hundredths // -100)"
MAKE_DUE = """
from datetime import timedelta
from django.db.models import F
from campaigns.models import Campaign
Campaign.objects.update(next_tick=F("next_tick") - timedelta(days=2))
"""


class Party:
    """Everyone keeps at one project, under a cap, and pays 1 gp a roll."""

    def __init__(self, api, **project):
        self.path = f"campaigns/{made(api.post('campaigns/', json={'name': 'Thule', 'downtime_cap': CAP}))['id']}/"
        terms = {"title": "The Codex", "method": "percentile", "goal": 100, "die": 100, "skills": ["Lore"]}
        work = made(api.post(f"{self.path}projects/", json={**terms, "cost": COST, "fee": "1 gp", **project}))["id"]
        sheet = {"name": "Ysolde", "skills": [{"name": "Lore", "score": 1}]}
        self.characters = [made(api.post(f"{self.path}characters/", json=sheet))["id"] for _ in range(PARTY)]
        for pk in self.characters:
            made(api.post(f"{self.path}characters/{pk}/keep-at/", json={"project": work, "auto": True}))
        self.start = api.get(f"{self.path}log/").json()["results"][0]["id"]

    def advance(self, api, amount, key):
        return api.post(f"{self.path}advance/", json={"amount": amount}, headers={"Idempotency-Key": key})

    def log(self, api):
        """For each entry, who made an automatic roll, or else its kind."""
        entries, page = [], {"next": f"{self.path}log/?after={self.start}&count=500"}
        while page["next"]:
            page = api.get(page["next"]).json()
            entries += page["results"]
        return [each["characters"][0] if each["auto"] else each["kind"] for each in entries]

    def sheets(self, api):
        sheets = api.get(f"{self.path}characters/").json()["results"]
        return Counter(
            (each["downtime"], each["set_aside"], *(row["amount"] for row in each["tab"])) for each in sheets
        )


def test_advances_and_ticks_at_the_same_moment_on_two_servers_each_bring_their_own_rolls(either_site):
    servers = [either_site.serve(YAOSC_RATE_LIMIT="0") for _ in range(2)]
    either_site.add_users("gm")
    apis = [servers[number % 2].api("gm") for number in range(8)]
    party = Party(apis[0], pace=5)
    apis[0].patch(f"{party.path}schedule/", json={"amount": 10, "weekdays": list(range(7))}).raise_for_status()
    either_site.shell(MAKE_DUE)
    with ThreadPoolExecutor(8) as pool:
        # Each is sent twice, once to each server.
        replies = pool.map(lambda number: party.advance(apis[number], 10, f"week {number // 2}"), range(8))
        assert len({made(reply)["id"] for reply in replies}) == 4
    expected = ["advance", *party.characters * 5] * 6
    wait_until(lambda: len(party.log(apis[0])) >= len(expected), "the ticks")
    assert party.log(apis[1]) == expected
    assert party.sheets(apis[1]) == {(0, 0, -30): PARTY}


def test_a_run_survives_its_servers_being_killed_again_and_again(either_site):
    server = either_site.serve(YAOSC_RATE_LIMIT="0")
    either_site.add_users("gm")
    party, seen = Party(api := server.api("gm"), deadline=200), 0
    rent = {"title": "Rent", "method": "steady", "endless": True, "every": 20, "whole_party": True}
    made(api.post(f"{party.path}projects/", json=rent))
    party.start = api.get(f"{party.path}log/").json()["results"][0]["id"]
    # Ten rounds of work, and then everyone's rent.
    expected = ["advance", *party.characters * 11 * 10, *["time_lost"] * PARTY]

    def paid(api):
        return -sum(row["amount"] for row in api.get(f"{party.path}characters/{party.characters[0]}/").json()["tab"])

    with ThreadPoolExecutor(1) as pool:
        cut_off = pool.submit(party.advance, server.api("gm"), 210, "a long winter")
        for _ in range(2):
            wait_until(lambda api=api, seen=seen: paid(api) > seen, "more rolls")
            server.kill()
            seen = int(either_site.shell(PAID))
            assert seen < 100, "The run was over before its server was killed."
            api = (server := either_site.serve(YAOSC_RATE_LIMIT="0")).api("gm")
        assert isinstance(cut_off.exception(), httpx.TransportError)
    wait_until(lambda: paid(api) == 100, "the last rolls", seconds=300)
    made(party.advance(api, 210, "a long winter"))
    assert party.log(api) == expected
    rolls = api.get(f"{party.path}log/?character={party.characters[0]}&kind=attempt&count=500").json()["results"]
    assert [each["today"] for each in rolls[::-1]] == sorted([*range(2, 201, 2), *range(20, 201, 20)])
    # Of 210 days, 200 were spent, 3 are held, 2 are set aside and 5 were lost.
    assert party.sheets(api) == {(CAP, COST, -100): PARTY}
