"""A busy server: `uv run --group benchmarks python -m benchmarks.crowd [--postgres]`. It takes about six minutes."""

import random
import secrets
import statistics
import sys
import threading
import time
from collections import Counter, defaultdict
from typing import Any

import psutil

from benchmarks.harness import Browser, make_campaigns, sites, verdict
from benchmarks.pages import RATE_LIMIT, compare, pages_of
from tests.servers import Site

TABLES = 40
SECONDS = 90
POLL_SECONDS = 1.5
SECONDS_BETWEEN_ROLLS = 60
DOUBLE_TAPS = 0.2
ROLLS_EACH = 45


class Night:
    """Every player has the campaign open, and behaves as the page's script does."""

    def __init__(self, port: int) -> None:
        self.port, self.end = port, time.monotonic() + SECONDS
        self.took: dict[str, list[float]] = defaultdict(list)
        self.rolled: list[int] = []
        self.errors: list[str] = []

    def timed(self, kind: str, request: Any, *args: Any, **fields: Any) -> Any:
        start = time.perf_counter()
        reply = request(*args, **fields)
        self.took[kind].append(1000 * (time.perf_counter() - start))
        return reply

    def play(self, table: dict[str, Any], seat: int) -> None:
        browser, chooser = Browser(self.port, table["players"][seat]), random.Random(table["id"] * 10 + seat)
        here, who, version = f"/campaigns/{table['id']}/", table["characters"][seat], None
        time.sleep(chooser.uniform(0, 4 * POLL_SECONDS))
        try:
            while time.monotonic() < self.end:
                if chooser.random() < POLL_SECONDS / SECONDS_BETWEEN_ROLLS:
                    key = secrets.token_hex(8)
                    for _ in range(1 + (chooser.random() < DOUBLE_TAPS)):
                        self.timed(
                            "roll", browser.tap, f"{here}projects/{table['projects'][1]}/attempt/", key, character=who
                        )
                    self.rolled.append(who)
                if version != (version := self.timed("poll", browser.get, f"{here}pulse/")):
                    self.timed("page", browser.get, here)
                time.sleep(POLL_SECONDS)
        except Exception as error:
            self.errors.append(repr(error))

    def miscounted(self, table: dict[str, Any]) -> int:
        """The rolls by which the log, and each character's attempts, differ from what was acknowledged."""
        gm, project, wanted = Browser(self.port, table["gm"]), table["projects"][1], Counter(self.rolled)
        log = gm.api(f"/campaigns/{table['id']}/log/?project={project}&kind=attempt&count=500")["results"]
        logged = Counter(entry["characters"][0] for entry in log)
        rows = gm.api(f"/campaigns/{table['id']}/projects/{project}/")["researchers"]
        return sum(
            abs(wanted[r["character"]] - count) for r in rows for count in (r["attempts_used"], logged[r["character"]])
        )


def game_night(server: Any, tables: list[dict[str, Any]]) -> list[bool]:
    night, process = Night(server.port), psutil.Process(server.process.pid)
    cpu_before = sum(process.cpu_times()[:2])
    players = [threading.Thread(target=night.play, args=(table, seat)) for table in tables for seat in range(5)]
    for player in players:
        player.start()
    for player in players:
        player.join()
    print(f"       the server used {(sum(process.cpu_times()[:2]) - cpu_before) / SECONDS:.0%} of one core")
    for kind, took in night.took.items():
        median, p99 = statistics.median(took), statistics.quantiles(took, n=100)[98]
        print(f"       {len(took):,} {kind}s: median {median:.0f} ms, 99th percentile {p99:.0f} ms")
    return [
        verdict(f"errors among {len(players)} players", len(night.errors), 0, " ".join(night.errors[:3]), unit=""),
        verdict(f"lost or doubled, of {len(night.rolled)} rolls", sum(map(night.miscounted, tables)), 0, unit=""),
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


def database_size(site: Site) -> int:
    sql = (
        "'select page_count * page_size from pragma_page_count, pragma_page_size' if c.vendor == 'sqlite' "
        "else 'select pg_database_size(current_database())'"
    )
    return int(
        site.shell(f"from django.db import connection as c; k = c.cursor(); k.execute({sql}); print(k.fetchone()[0])")
    )


def main() -> None:
    with sites(__doc__) as new_site:
        few, many = new_site(), new_site()
        hundred, thousand = make_campaigns(few, 100, rolls=ROLLS_EACH), make_campaigns(many, 1000, rolls=ROLLS_EACH)
        print(f"       1,000 campaigns of {ROLLS_EACH} rolls each take {database_size(many) / 1e6:.0f} MB")
        small, large = few.serve(YAOSC_RATE_LIMIT=RATE_LIMIT), many.serve(YAOSC_RATE_LIMIT=RATE_LIMIT)
        watch = MemoryWatch(large.process.pid)
        met = [compare("1,000 campaigns / 100", pages_of(small.port, hundred[50]), pages_of(large.port, thousand[500]))]
        peak = watch.finish()
        small.stop()
        large.stop()

        with_defaults = many.serve()
        watch = MemoryWatch(with_defaults.process.pid)
        met += game_night(with_defaults, thousand[:TABLES])
        met.append(verdict("the server's peak memory", max(peak, watch.finish()) / 1e6, 200, unit=" MB"))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
