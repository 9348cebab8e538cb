"""A year in one advance, for a party that all have automatic work and living costs; and the longest advance of all."""

from collections.abc import Callable
from typing import Any

import httpx
import psutil

from benchmarks.harness import cpu_seconds, note, parser_for, sites, verdict
from campaigns.rules.time import MOST_AT_ONCE
from tests.playing import made

TIMEOUT_SECONDS, YEAR, PROJECTS, BY_HAND = 900, 365, 6, 150
# Nobody finishes it in a year, and each roll has a die, a skill and a fee.
WORK = {"method": "percentile", "die": 100, "goal": 100, "skills": ["Lore"], "fee": "1 gp"}


class Party:
    """Each keeps at one of a few projects, at 5 to 10 days a roll, under a cap, and pays rent every week."""

    def __init__(self, api: httpx.Client, size: int) -> None:
        self.api, self.path = api, ""
        self.path = f"campaigns/{self.post('campaigns/', name='The Marches', downtime_cap=7)}/"
        self.projects = [self.post("projects/", title="Toil", cost=5 + each, **WORK) for each in range(PROJECTS)]
        self.free = self.post("projects/", title="A pastime", cost=1, **WORK)
        sheet = [{"name": "Lore", "score": 1}]
        self.characters = [self.post("characters/", name=f"Worker {seat}", skills=sheet) for seat in range(size)]
        for seat, pk in enumerate(self.characters):
            self.post(f"characters/{pk}/keep-at/", project=self.projects[seat % PROJECTS], auto=True)
        self.post("projects/", title="Rent", method="steady", endless=True, every=7, fee="7 gp", whole_party=True)
        self.idler = self.post("characters/", name="Idler", skills=sheet)
        self.post("downtime/", characters=[self.idler], amount=2 * BY_HAND)

    def post(self, path: str, **body: Any) -> int:
        return int(made(self.api.post(f"{self.path}{path}", json=body))["id"])

    def roll_by_hand(self) -> None:
        for _ in range(BY_HAND):
            self.post(f"projects/{self.free}/attempts/", character=self.idler)

    def automatic_rolls(self) -> int:
        rolls, page = 0, {"next": f"{self.path}log/?count=500"}
        while page["next"]:
            page = self.api.get(page["next"]).json()
            rolls += sum(each["auto"] for each in page["results"])  # type: ignore[index]
        return rolls


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("characters", type=int, nargs="?", default=60)
    options = parser.parse_args()
    with sites(options) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        server = site.serve()
        site.add_users("gm")
        api, process = server.api("gm"), psutil.Process(server.process.pid)
        api.timeout = httpx.Timeout(TIMEOUT_SECONDS)
        party, replies = Party(api, options.characters), list[httpx.Response]()

        def cpu_for(job: Callable[[], object]) -> float:
            before = cpu_seconds(process)
            job()
            return cpu_seconds(process) - before

        by_hand = cpu_for(party.roll_by_hand)
        year = cpu_for(lambda: party.post("advance/", amount=YEAR))
        by_hand = (by_hand + cpu_for(party.roll_by_hand)) / (2 * BY_HAND)
        rolls = party.automatic_rolls()
        note(f"a year makes {rolls:,} rolls, in {year:.1f} s of the server's CPU")
        each = f"{1000 * year / rolls:.1f} ms against {1000 * by_hand:.1f} ms"
        met = verdict("each of a year's rolls, to a roll by API", year / rolls / by_hand, 1, each)
        longest = cpu_for(lambda: replies.append(api.post(f"{party.path}advance/", json={"amount": MOST_AT_ONCE})))
        outcome = "done" if replies[0].is_success else f"refused as {replies[0].json()['code']}"
        met &= verdict(f"an advance of {MOST_AT_ONCE:,} days", longest, 5, outcome, " s")
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
