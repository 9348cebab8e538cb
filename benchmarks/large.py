"""A West Marches campaign, and ten times that: `uv run --group benchmarks python -m benchmarks.large [--postgres]`."""

import asyncio
import re
import secrets
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from benchmarks.crowd import MemoryWatch, Night, Player, failed
from benchmarks.harness import CSRF, Browser, Refusal, make_campaigns, medians, sites, verdict
from tests.secrets.roles import GM, TABLE

Table = dict[str, Any]
# Rolls after a pause, and gives the seconds that the roll took.
Roll = Callable[[float], float]

TIMED_AGAIN = 6
SECONDS = 20
# Downloads of the whole log are timed in `transfer`.
DOWNLOADS = ("/export/", "/log/csv/")


def reads(port: int, table: Table) -> dict[str, Callable[[], object]]:
    """Home, and every GET of a campaign that the benchmarks have a row for, as its GM and as a player."""
    gm, player = Browser(port, table["gm"]), Browser(port, table["players"][0])
    here = f"/campaigns/{table['id']}/"
    project = gm.api(f"{here}projects/{table['projects'][0]}/")
    ids = {
        "campaign_id": table["id"],
        "character_id": table["characters"][0],
        "text_id": table["texts"][0],
        "lesson_id": table["lesson"],
        "project_id": project["id"],
        "discovery_id": project["discoveries"][0]["id"],
        "roadblock_id": project["roadblocks"][0]["id"],
        "entry_id": gm.api(f"{here}log/?count=1")["results"][0]["id"],
        "member_id": gm.api(f"{here}members/")["results"][-1]["id"],
    }
    found: dict[str, Callable[[], object]] = {}
    for route, (level, _) in TABLE.items():
        named = set(re.findall(r"(\w+)>", route))
        if level is None or route.endswith(DOWNLOADS) or (route and not {"campaign_id"} <= named <= ids.keys()):
            continue
        path = "/" + re.sub(r"<id:(\w+)>", lambda name: str(ids[name[1]]), route)
        for role, browser in [("GM", gm), *([("player", player)] if level < GM else [])]:
            found[f"a {role}'s {path}"] = partial(browser.read, path)
    return found


def slowest(requests: dict[str, Callable[[], object]]) -> dict[str, tuple[float, str]]:
    """Among pages, and among pages and the API: the milliseconds, and which it is."""
    once = {}
    for name, request in requests.items():
        start = time.perf_counter()
        with suppress(Refusal):
            request()
            once[name] = time.perf_counter() - start
    ranked = sorted(once, key=once.__getitem__, reverse=True)
    pages = [name for name in ranked if "/api/" not in name][:TIMED_AGAIN]
    took = medians({name: requests[name] for name in {*pages, *ranked[:TIMED_AGAIN]}}, rounds=3, warm_ups=0)
    return {kind: max((took[name], name) for name in names) for kind, names in (("page", pages), ("any", took))}


def sizes(server: Any, small: Table, large: Table, largest: Table) -> list[bool]:
    usual, name = slowest(reads(server.port, small))["page"]
    print(f"       a five-player table's slowest page: {usual:.0f} ms, {name}")
    page, page_name = slowest(reads(server.port, large))["page"]
    watch = MemoryWatch(server.process.pid)
    before = watch.process.memory_info().rss
    worst, worst_name = slowest(reads(server.port, largest))["any"]
    return [
        verdict("a West Marches campaign's slowest page", page / usual, 3, page_name),
        verdict("the slowest page or list at ten times that", worst / usual, 12, worst_name),
        verdict("the memory that reading all of those added", (watch.finish() - before) / 1e6, 50, unit=" MB"),
    ]


def roll(port: int, table: Table) -> Roll:
    player = Browser(port, table["players"][0])

    def timed(pause: float) -> float:
        time.sleep(pause)
        start = time.perf_counter()
        player.tap(f"/campaigns/{table['id']}/projects/{table['endless']}/attempt/", character=table["characters"][0])
        return time.perf_counter() - start

    return timed


async def thirty_pages(server: Any, table: Table, next_door: Roll) -> list[bool]:
    def keep_rolling(times: int) -> list[float]:
        # Out of step with the rolls below, so that these fall at every point between two of them.
        return [next_door(0.37) for _ in range(times)]

    night, process = Night(server.url), psutil.Process(server.process.pid)
    players = [Player(night, {**table, "characters": table["characters"] * 6}, seat) for seat in range(30)]
    for player in players:
        night.start(player.listen())
    quiet = await asyncio.to_thread(keep_rolling, 27)
    began, cpu = time.monotonic(), sum(process.cpu_times()[:2])
    busy = asyncio.create_task(asyncio.to_thread(keep_rolling, int(SECONDS / 0.4)))
    for second in range(SECONDS):
        player = players[second % 5]
        form = {"csrfmiddlewaretoken": CSRF, "key": secrets.token_hex(8), "character": player.character}
        night.rolled[table["id"]].append((time.monotonic(), player.character))
        await player.ask("roll", "POST", f"{player.here}projects/{table['endless']}/attempt/", data=form)
        await player.ask("roller's page", "GET", player.here)
        await asyncio.sleep(began + second + 1 - time.monotonic())
    share = (sum(process.cpu_times()[:2]) - cpu) / (time.monotonic() - began)
    slower = statistics.median(await busy) / statistics.median(quiet)
    await asyncio.sleep(5)
    delays = [delay for player in players for delay in player.delays()]
    print(f"       {len(night.took['refresh'])} refreshes; a roll is seen in {statistics.median(delays):.0f} ms")
    behind = sum(map(failed, night.tasks)) + sum(p.shown[-1][1] < p.shown[0][1] + SECONDS for p in players)
    for task in night.tasks:
        task.cancel()
    await asyncio.gather(*(player.http.close() for player in players))
    return [
        verdict("30 pages open, with a roll a second", 100 * share, 30, unit="% of a core"),
        verdict("another campaign's median roll meanwhile", slower, 2),
        verdict("pages that failed, or were left behind", behind, 0, unit=""),
    ]


def four_libraries(port: int, table: Table, next_door: Roll) -> bool:
    def read() -> None:
        gm = Browser(port, table["gm"])
        for _ in range(10):
            gm.get(f"/campaigns/{table['id']}/library/")

    with ThreadPoolExecutor(4) as pool:
        readers, waits = [pool.submit(read) for _ in range(4)], []
        while not all(reader.done() for reader in readers):
            waits.append(next_door(0.05))
    for reader in readers:
        reader.result()
    return verdict("another campaign's slowest roll during four library pages", max(waits), 0.5, unit=" s")


def main() -> None:
    with sites(__doc__) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        small, large, largest = (make_campaigns(site, 1, rolls=1000, marches=size)[0] for size in (0, 1, 10))
        server = site.serve()
        met = sizes(server, small, large, largest)
        met += asyncio.run(thirty_pages(server, large, roll(server.port, small)))
        met.append(four_libraries(server.port, largest, roll(server.port, small)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
