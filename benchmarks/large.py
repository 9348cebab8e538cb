"""A West Marches campaign: its slowest page against a small table's, and what thirty open pages cost."""

import asyncio
import re
import secrets
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from benchmarks.crowd import SECONDS_TO_ARRIVE, Night, Player, failed
from benchmarks.harness import (
    CSRF,
    Browser,
    Refusal,
    cpu_seconds,
    make_campaigns,
    medians,
    note,
    parser_for,
    seconds_for,
    sites,
    verdict,
)
from tests.secrets.roles import GM, TABLE
from tests.servers import Server

Table = dict[str, Any]

TIMED_AGAIN = 6
SECONDS = 10
# Downloads of the whole log are timed in `transfer`.
DOWNLOADS = ("/export/", "/log/csv/")


def pages_of(port: int, table: Table) -> dict[str, Callable[[], object]]:
    """Home, and every page of a campaign that the benchmarks have a row for, as its GM and as a player."""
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
        if level is None or route.startswith("api/") or route.endswith(DOWNLOADS):
            continue
        if route and not {"campaign_id"} <= named <= ids.keys():
            continue
        path = "/" + re.sub(r"<id:(\w+)>", lambda name: str(ids[name[1]]), route)
        for role, browser in [("GM", gm), *([("player", player)] if level < GM else [])]:
            found[f"a {role}'s {path}"] = partial(browser.get, path)
    return found


def slowest(pages: dict[str, Callable[[], object]]) -> tuple[float, str]:
    """Reads each page once, and the slowest few again. Returns the worst median in milliseconds, and its page."""
    once = {}
    for name, page in pages.items():
        with suppress(Refusal):
            once[name] = seconds_for(page)
    ranked = sorted(once, key=once.__getitem__, reverse=True)
    took = medians({name: pages[name] for name in ranked[:TIMED_AGAIN]}, rounds=5, warm_ups=0)
    return max((milliseconds, name) for name, milliseconds in took.items())


async def thirty_pages(server: Server, table: Table) -> bool:
    night, process = Night(server.url), psutil.Process(server.process.pid)
    players = [Player(night, {**table, "characters": table["characters"] * 6}, seat) for seat in range(30)]
    for player in players:
        night.start(player.listen())
    await asyncio.sleep(SECONDS_TO_ARRIVE)
    began, cpu = time.monotonic(), cpu_seconds(process)
    for second in range(SECONDS):
        player = players[second % 5]
        form = {"csrfmiddlewaretoken": CSRF, "key": secrets.token_hex(8), "character": player.character}
        night.rolled[table["id"]].append((time.monotonic(), player.character))
        await player.ask("roll", "POST", f"{player.here}projects/{table['endless']}/attempt/", data=form)
        await player.ask("roller's page", "GET", player.here)
        await asyncio.sleep(began + second + 1 - time.monotonic())
    share = (cpu_seconds(process) - cpu) / (time.monotonic() - began)
    await asyncio.sleep(3)
    delay = statistics.median(delay for player in players for delay in player.delays())
    note(f"30 pages open, with a roll a second: {share:.0%} of a core, and a roll is seen in {delay:.0f} ms")
    behind = sum(map(failed, night.tasks)) + sum(p.shown[-1][1] < p.shown[0][1] + SECONDS for p in players)
    for task in night.tasks:
        task.cancel()
    await asyncio.gather(*(player.http.close() for player in players))
    return verdict("pages that failed, or were left behind", behind, 0, unit="")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--ten-times", action="store_true", help="also read a campaign of ten times that size")
    options = parser.parse_args()
    with sites(options) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        small, large = (make_campaigns(site, 1, rolls=1000, marches=size)[0] for size in (0, 1))
        server = site.serve()
        usual, name = slowest(pages_of(server.port, small))
        note(f"a five-player table's slowest page: {usual:.0f} ms, {name}")
        took, name = slowest(pages_of(server.port, large))
        met = [verdict("a West Marches campaign's slowest page", took / usual, 3, f"{took:.0f} ms, {name}")]
        met.append(asyncio.run(thirty_pages(server, large)))
        if options.ten_times:
            took, name = slowest(pages_of(server.port, make_campaigns(site, 1, rolls=1000, marches=10)[0]))
            met.append(verdict("the slowest page at ten times that", took / usual, 12, f"{took:.0f} ms, {name}"))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
