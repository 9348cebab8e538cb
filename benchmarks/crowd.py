"""1,500 players at once: `uv run --group benchmarks python -m benchmarks.crowd [--postgres]`. Allow 6 minutes."""

import asyncio
import random
import re
import secrets
import statistics
import sys
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from time import monotonic
from typing import Any

import aiohttp
import psutil

from benchmarks.harness import CSRF, Browser, make_campaigns, sites, verdict
from yaosc_web.server.connections import max_connections

# Of five players each: as many as one server must carry, and as many as it keeps up to date at once.
TABLES, FEWER_TABLES = 300, 160
SECONDS_TO_ARRIVE, SECONDS = 10, 60
SECONDS_BETWEEN_ROLLS = 60
DOUBLE_TAPS = 0.2
ROLLS_EACH = 20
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
        await asyncio.sleep(self.chooser.uniform(0, SECONDS_TO_ARRIVE - 2))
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
        while (moment := moment + self.chooser.expovariate(1 / SECONDS_BETWEEN_ROLLS)) < self.night.begins + SECONDS:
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
    def __init__(self, url: str) -> None:
        self.url, self.begins = url, 0.0
        self.took: dict[str, list[float]] = defaultdict(list)
        self.rolled: dict[int, list[tuple[float, int]]] = defaultdict(list)
        self.tasks: list[asyncio.Task[None]] = []

    def start(self, job: Any) -> asyncio.Task[None]:
        self.tasks.append(asyncio.create_task(job))
        return self.tasks[-1]

    async def play(self, tables: list[dict[str, Any]], server: psutil.Process) -> None:
        players = [Player(self, table, seat) for table in tables for seat in range(5)]
        for player in players:
            await player.open_page()
        self.begins = monotonic() + SECONDS_TO_ARRIVE
        for player in players:
            self.start(player.listen())
        rolling = [self.start(player.roll()) for player in players]
        await asyncio.sleep(self.begins - monotonic())
        cpu_before, database_before = sum(server.cpu_times()[:2]), postgres_seconds()
        await asyncio.wait(rolling)
        cpu, requests = sum(server.cpu_times()[:2]) - cpu_before, sum(map(len, self.took.values()))
        share = cpu / (monotonic() - self.begins)
        print(f"       the server used {share:.0%} of one core, {1000 * cpu / requests:.1f} ms a request")
        if database := postgres_seconds() - database_before:
            print(f"       PostgreSQL used {1000 * database / requests:.1f} ms of CPU a request")
        with suppress(TimeoutError):
            async with asyncio.timeout(30):
                while await asyncio.sleep(0.5, any(player.refreshing for player in players)):
                    pass
        self.took["wait to see another's roll"] = [delay for player in players for delay in player.delays()]
        self.errors = [repr(task.exception()) for task in self.tasks if failed(task)]
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*(player.http.close() for player in players))

    def miscounted(self, port: int, table: dict[str, Any]) -> int:
        """The rolls by which the log, and each character's attempts, differ from what was acknowledged."""
        gm, project = Browser(port, table["gm"]), table["projects"][1]
        wanted = Counter(who for _, who in self.rolled[table["id"]])
        log = gm.api(f"/campaigns/{table['id']}/log/?project={project}&kind=attempt&count=500")["results"]
        logged = Counter(entry["characters"][0] for entry in log)
        rows = gm.api(f"/campaigns/{table['id']}/projects/{project}/")["researchers"]
        gm.connection.close()
        return sum(
            abs(wanted[r["character"]] - count) for r in rows for count in (r["attempts_used"], logged[r["character"]])
        )


def postgres_seconds() -> float:
    """The CPU time of the PostgreSQL that this benchmark started, with that of its connections which have ended."""
    since, processes = psutil.Process().create_time(), psutil.process_iter(["name", "create_time", "cpu_times"])
    ours = (each.info for each in processes if each.info["name"] == "postgres" and each.info["create_time"] >= since)
    return sum(sum(each["cpu_times"][:4]) for each in ours)


def failed(task: asyncio.Task[None]) -> bool:
    return task.done() and not task.cancelled() and task.exception() is not None


def game_night(server: Any, tables: list[dict[str, Any]]) -> list[bool]:
    watch, night = MemoryWatch(server.process.pid), Night(server.url)
    asyncio.run(night.play(tables, watch.process))
    slowest = {kind: statistics.quantiles(took, n=100)[98] for kind, took in night.took.items()}
    for kind, took in night.took.items():
        median = statistics.median(took)
        print(f"       {kind}, {len(took):,} times: median {median:.0f} ms, 99th percentile {slowest[kind]:.0f} ms")
    return [
        verdict(f"a roll's 99th percentile among {5 * len(tables):,} players", slowest["roll"], 500, unit=" ms"),
        verdict("the server's peak memory", watch.finish() / 1e6, 300, unit=" MB"),
        verdict("errors", len(night.errors), 0, " ".join(night.errors[:3]), unit=""),
        verdict("rolls lost or doubled", sum(night.miscounted(server.port, table) for table in tables), 0, unit=""),
    ]


class MemoryWatch(threading.Thread):
    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.process, self.peak, self.done = psutil.Process(pid), 0, threading.Event()
        self.start()

    def finish(self) -> int:
        self.done.set()
        self.join()
        return self.peak

    def run(self) -> None:
        while not self.done.wait(0.05):
            self.peak = max(self.peak, self.process.memory_info().rss)


def main() -> None:
    max_connections()  # The players need as many files as the server does.
    with sites(__doc__) as new_site:
        site = new_site()
        tables, met = make_campaigns(site, TABLES + FEWER_TABLES, rolls=ROLLS_EACH), []
        for crowd in (tables[:TABLES], tables[TABLES:]):
            met += game_night(server := site.serve(), crowd)
            server.stop()
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
