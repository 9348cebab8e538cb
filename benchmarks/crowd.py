"""Many tables of five at once, each player with a page open and rolling about once a minute."""

import asyncio
import random
import re
import secrets
import statistics
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

import aiohttp
import psutil
import psycopg

from benchmarks.harness import (
    CSRF,
    Browser,
    cpu_seconds,
    make_campaigns,
    megabytes,
    note,
    parser_for,
    sampling,
    sites,
    verdict,
)
from tests.servers import Server, Site
from yaosc_web.server.connections import max_connections

SECONDS_TO_ARRIVE = 5
SECONDS_BETWEEN_ROLLS = 60
DOUBLE_TAPS = 0.2
ROLLS_EACH = 20
# A larger crowd is measured, but has no target.
PLAYERS_KEPT_UP = 600
SEEN = "wait to see another's roll"
REST_SECONDS = 0.4  # As in live.js.


class Player:
    """Has the campaign open, and behaves as the page's script does."""

    def __init__(self, night: "Night", table: dict[str, Any], seat: int) -> None:
        self.night, self.table, self.character = night, table, table["characters"][seat]
        self.here, self.chooser = f"/campaigns/{table['id']}/", random.Random(table["id"] * 10 + seat)
        cookies = f"sessionid={table['players'][seat]['session']}; csrftoken={CSRF}"
        headers = {"Cookie": cookies, "HX-Request": "true", "Accept-Encoding": "gzip"}
        self.http = aiohttp.ClientSession(night.url, headers=headers, raise_for_status=True)
        self.heard = 0
        self.shown: list[tuple[float, int]] = []
        self.refreshing: asyncio.Task[None] | None = None

    async def ask(self, kind: str, method: str, path: str, **options: Any) -> bytes:
        start = monotonic()
        async with self.http.request(method, path, **options) as reply:
            body = await reply.read()
        self.night.took[kind].append(1000 * (monotonic() - start))
        return body

    async def open_page(self) -> None:
        async with self.http.get(self.here) as page:
            await page.read()

    async def listen(self) -> None:
        await asyncio.sleep(self.chooser.uniform(0, SECONDS_TO_ARRIVE - 1))
        async with self.http.get("/pulse/") as stream:
            async for line in stream.content:
                if line.strip():
                    self.heard = int(line.rpartition(b":")[2])
                    self.shown = self.shown or [(monotonic(), self.heard)]
                    self.catch_up()
        raise ConnectionError("The stream ended.")

    def catch_up(self) -> None:
        if not self.refreshing and self.heard > self.shown[-1][1]:
            self.refreshing = self.night.start(self.refresh("refresh", {"Live-Refresh": "true"}))

    async def refresh(self, kind: str, headers: dict[str, str]) -> None:
        [version] = re.findall(rb'data-versions="\d+:(\d+)', await self.ask(kind, "GET", self.here, headers=headers))
        self.shown.append((monotonic(), int(version)))
        await asyncio.sleep(REST_SECONDS)
        self.refreshing = None
        self.catch_up()

    async def roll(self) -> None:
        path, moment = f"{self.here}projects/{self.table['projects'][1]}/attempt/", self.night.begins
        while (moment := moment + self.chooser.expovariate(1 / SECONDS_BETWEEN_ROLLS)) < self.night.ends:
            await asyncio.sleep(moment - monotonic())
            form = {"csrfmiddlewaretoken": CSRF, "key": secrets.token_hex(8), "character": self.character}
            tapped = monotonic()
            await self.ask("roll", "POST", path, data=form)
            self.night.rolled[self.table["id"]].append((tapped, self.character))
            if self.chooser.random() < DOUBLE_TAPS:
                await self.ask("roll", "POST", path, data=form)
            if self.refreshing:
                self.refreshing.cancel()
            self.refreshing = self.night.start(self.refresh("roller's page", {}))

    def delays(self) -> list[float]:
        """How long each roll by someone else took to appear. Each raises the version by one."""
        return [
            1000 * (next((at for at, shown in self.shown if shown >= version), monotonic()) - tapped)
            for version, (tapped, who) in enumerate(self.night.rolled[self.table["id"]], self.shown[0][1] + 1)
            if who != self.character
        ]


class Night:
    """One run: the players' tasks, and what they measured."""

    def __init__(self, url: str) -> None:
        self.url, self.begins, self.ends = url, 0.0, 0.0
        self.took: dict[str, list[float]] = defaultdict(list)
        self.rolled: dict[int, list[tuple[float, int]]] = defaultdict(list)
        self.tasks: list[asyncio.Task[None]] = []

    def start(self, job: Any) -> asyncio.Task[None]:
        self.tasks.append(asyncio.create_task(job))
        return self.tasks[-1]

    async def play(self, tables: list[dict[str, Any]], server: Server, seconds: int) -> None:
        process, database = psutil.Process(server.process.pid), postgres_process(server.site)
        players = [Player(self, table, seat) for table in tables for seat in range(5)]
        for first in range(0, len(players), 5):
            await asyncio.gather(*(player.open_page() for player in players[first : first + 5]))
        self.begins = monotonic() + SECONDS_TO_ARRIVE
        self.ends = self.begins + seconds
        for player in players:
            self.start(player.listen())
        rolling = [self.start(player.roll()) for player in players]
        await asyncio.sleep(self.begins - monotonic())
        cpu_before, database_before = cpu_seconds(process), postgres_seconds(database)
        await asyncio.wait(rolling)
        await asyncio.sleep(self.ends - monotonic())
        cpu, requests = cpu_seconds(process) - cpu_before, sum(map(len, self.took.values()))
        share = cpu / (monotonic() - self.begins)
        note(f"the server used {share:.0%} of one core, {1000 * cpu / requests:.1f} ms a request")
        if database:
            used = postgres_seconds(database) - database_before
            note(f"PostgreSQL used {1000 * used / requests:.1f} ms of CPU a request")
        with suppress(TimeoutError):
            async with asyncio.timeout(30):
                while await asyncio.sleep(0.5, any(player.refreshing for player in players)):
                    pass
        self.took[SEEN] = [delay for player in players for delay in player.delays()]
        self.errors = [repr(task.exception()) for task in self.tasks if failed(task)]
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*(player.http.close() for player in players))


def rolls_counted(port: int, tables: list[dict[str, Any]]) -> Counter[tuple[str, int]]:
    """Each character's rolls at the project that the crowd works on: by the log, and by their count of attempts."""
    counted = Counter[tuple[str, int]]()
    for table in tables:
        gm, here, project = Browser(port, table["gm"]), f"/campaigns/{table['id']}/", table["projects"][1]
        log = gm.api(f"{here}log/?project={project}&kind=attempt&count=500")["results"]
        counted.update(("log", entry["characters"][0]) for entry in log)
        rows = gm.api(f"{here}projects/{project}/")["researchers"]
        counted.update({("attempts", row["character"]): row["attempts_used"] for row in rows})
        gm.connection.close()
    return counted


def postgres_seconds(database: psutil.Process | None) -> float:
    """PostgreSQL's CPU time, with that of its connections, whether they have ended or not."""
    total = 0.0
    for process in (database, *database.children()) if database else ():
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def postgres_process(site: Site) -> psutil.Process | None:
    if "DATABASE_URL" not in site.environment:
        return None
    with psycopg.connect(site.environment["DATABASE_URL"]) as connection:
        return psutil.Process(connection.info.backend_pid).parent()


def failed(task: asyncio.Task[None]) -> bool:
    return task.done() and not task.cancelled() and task.exception() is not None


def game_night(server: Server, tables: list[dict[str, Any]], seconds: int) -> list[bool]:
    players, night, expected = 5 * len(tables), Night(server.url), rolls_counted(server.port, tables)
    print(f"{players:,} players for {seconds} s")
    with sampling(partial(megabytes, psutil.Process(server.process.pid)), 1) as memory:
        asyncio.run(night.play(tables, server, seconds))
    for kind, took in night.took.items():
        median, slowest = statistics.median(took), sorted(took)[len(took) * 99 // 100]
        note(f"{kind}, {len(took):,} times: median {median:.0f} ms, 99th percentile {slowest:.0f} ms")
    note(f"memory: at most {max(memory):.0f} MB; every 30 s: {', '.join(f'{each:.0f}' for each in memory[::30])}")
    expected.update((way, who) for rolls in night.rolled.values() for _, who in rolls for way in ("log", "attempts"))
    expected.subtract(rolls_counted(server.port, tables))
    met = [
        verdict("errors", len(night.errors), 0, " ".join(night.errors[:3]), unit=""),
        verdict("rolls lost or doubled", sum(map(abs, expected.values())), 0, unit=""),
    ]
    if players <= PLAYERS_KEPT_UP:
        met.append(verdict(f"the median {SEEN}", statistics.median(night.took[SEEN]), 500, unit=" ms"))
    return met


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("players", type=int, nargs="*", default=[600, 800], help="a run for each of these")
    parser.add_argument("--seconds", type=int, default=30, help="of rolling, in each run")
    options = parser.parse_args()
    max_connections()  # The players need as many files as the server does.
    with sites(options) as new_site:
        site = new_site()
        tables, met = make_campaigns(site, max(options.players) // 5, rolls=ROLLS_EACH), []
        for players in options.players:
            met += game_night(server := site.serve(), tables[: players // 5], options.seconds)
            server.stop()
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
