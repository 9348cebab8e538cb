"""A tick for a party who all roll for themselves: what a roll costs, and how long another campaign waits."""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psutil

from benchmarks.harness import Browser, make_campaigns, sites, verdict
from tests.servers import Server, Site

DAYS, BY_API = 7, 200
# Once the rolls are over, it prints their number and the seconds that they took.
TICK = """
import time
from django.utils import timezone
from campaigns.models import AutoRolls, Campaign, Entry
campaign = Campaign.objects.filter(pk={id})
log = Entry.objects.filter(campaign={id}, pk__gt=Entry.objects.latest("pk").pk)
campaign.update(next_tick=timezone.now())
while not log.exists() or AutoRolls.objects.exists():
    time.sleep(0.2)
print(log.filter(auto=True).count(), (log.latest("pk").created - log.earliest("pk").created).total_seconds())
"""


def cpu_used(server: Server, job: Callable[[], Any]) -> tuple[float, Any]:
    """The server's own seconds, and the job's result."""
    process = psutil.Process(server.process.pid)
    before, result = sum(process.cpu_times()[:2]), job()
    return sum(process.cpu_times()[:2]) - before, result


def measure(site: Site, server: Server, other: dict[str, Any], size: int) -> list[bool]:
    code = f"from benchmarks.bare.tables import make_workers; make_workers({size}, name='party-{size}')"
    party = json.loads(site.shell(code))
    gm, player = Browser(server.port, party["gm"]), Browser(server.port, other["players"][0])

    def tick() -> tuple[int, float]:
        rolls, seconds = site.shell(TICK.format(id=party["id"])).split()
        if int(rolls) != DAYS * (size - 1):
            raise RuntimeError(f"{rolls} rolls were made, and not {DAYS * (size - 1)}.")
        return int(rolls), float(seconds)

    def by_api() -> float:
        start = time.perf_counter()
        for _ in range(BY_API):
            gm.api(f"/campaigns/{party['id']}/projects/{party['project']}/attempts/", character=party["by_hand"])
        return time.perf_counter() - start

    api_cpu, api_seconds = cpu_used(server, by_api)
    tick_cpu, (rolls, tick_seconds) = cpu_used(server, tick)
    waits, attempts = [], f"/campaigns/{other['id']}/projects/{other['endless']}/attempts/"
    with ThreadPoolExecutor(1) as pool:
        ticking = pool.submit(tick)
        while not ticking.done():
            start = time.perf_counter()
            player.api(attempts, character=other["characters"][0])
            waits.append(time.perf_counter() - start)
            time.sleep(0.05)
        ticking.result()

    def against_api(what: str, in_tick: float, by_api: float) -> bool:
        each, one = 1000 * in_tick / rolls, 1000 * by_api / BY_API
        return verdict(f"{what} for each roll, against a roll by API", each / one, 1, f"{each:.1f} and {one:.1f} ms")

    print(f"{size} characters, {rolls:,} rolls")
    return [
        against_api("The server's CPU time", tick_cpu, api_cpu),
        against_api("Wall time", tick_seconds, api_seconds),
        verdict("Another campaign's slowest roll", max(waits), 0.5, f"of {len(waits)}", unit=" s"),
    ]


def main() -> bool:
    with sites(__doc__) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        [other] = make_campaigns(site, 1, rolls=45)
        server = site.serve()
        verdicts = [met for size in (61, 500) for met in measure(site, server, other, size)]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
