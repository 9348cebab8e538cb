"""What the server benchmarks share: a real server on loopback, a light client, and interleaved timing."""

import argparse
import gzip
import http.client
import json
import platform
import random
import secrets
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import psutil

from tests.servers import Postgres, Site

CSRF = "a" * 32
SETTINGS = {"DJANGO_SETTINGS_MODULE": "benchmarks.bare.settings", "PYTHONPATH": str(Path(__file__).parent.parent)}


class Refusal(RuntimeError):
    """A reply that is neither what was asked for nor the server's failure."""


class Browser:
    """One kept-alive connection. A heavier client would add its own time to both sides, and flatter every ratio."""

    def __init__(self, port: int, login: dict[str, str]) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.token = login["token"]
        self.headers = {"Cookie": f"sessionid={login['session']}; csrftoken={CSRF}", "Accept-Encoding": "gzip"}

    def _ask(self, method: str, path: str, body: str | None, headers: dict[str, str]) -> bytes:
        self.connection.request(method, path, body and body.encode(), headers)
        response = self.connection.getresponse()
        self.encoded, sent = response.getheader("Content-Encoding") == "gzip", response.read()
        if response.status >= 300:
            raise (Refusal if response.status < 500 else RuntimeError)(f"{method} {path}: {response.status}")
        return sent

    def get(self, path: str) -> bytes:
        return self._ask("GET", path, None, self.headers)

    def text(self, path: str) -> str:
        sent = self.get(path)
        return (gzip.decompress(sent) if self.encoded else sent).decode()

    def tap(self, path: str, key: str = "", **fields: object) -> bytes:
        """Post a form, as a one-tap button does."""
        body = urlencode({"csrfmiddlewaretoken": CSRF, "key": key or secrets.token_hex(8), **fields})
        form = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
        return self._ask("POST", path, body, self.headers | form)

    def api(self, path: str, **body: object) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        if not body:
            return json.loads(self._ask("GET", f"/api/v1{path}", None, headers))
        headers["Idempotency-Key"] = secrets.token_hex(8)
        return json.loads(self._ask("POST", f"/api/v1{path}", json.dumps(body), headers))


def medians(requests: dict[str, Callable[[], object]], rounds: int, warm_ups: int = 5) -> dict[str, float]:
    """Milliseconds. The requests take turns, so whatever else the machine does falls on all of them alike."""
    times: dict[str, list[float]] = {name: [] for name in requests}
    for turn in range(-warm_ups, rounds):
        for name, request in random.Random(turn).sample(list(requests.items()), len(requests)):
            start = time.perf_counter()
            request()
            if turn >= 0:
                times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(taken) for name, taken in times.items()}


def make_campaigns(site: Site, count: int, *, rolls: int, marches: int = 0) -> list[dict[str, Any]]:
    made = []
    for start in range(0, count, 100):
        call = f"make({min(100, count - start)}, rolls={rolls}, marches={marches}, name={secrets.token_hex(4)!r})"
        made += json.loads(site.shell(f"from benchmarks.bare.tables import make; {call}"))
    if "DATABASE_URL" in site.environment:
        # Autovacuum would do this within a minute. Until then PostgreSQL plans as if the new tables were empty.
        site.shell("from django.db import connection; connection.cursor().execute('ANALYZE')")
    return made


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--postgres", action="store_true", help="start a PostgreSQL server and use that")
    return parser


@contextmanager
def sites(options: argparse.Namespace) -> Iterator[Callable[..., Site]]:
    """Gives a function that makes a migrated site on the chosen database."""
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if options.postgres else None
        print(f"{'PostgreSQL' if postgres else 'SQLite'}, Python {platform.python_version()}, {platform.machine()}")

        def new_site(**settings: str) -> Site:
            database = {"DATABASE_URL": postgres.new_database()} if postgres else {}
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            site = stack.enter_context(Site(folder, **SETTINGS, **database, **settings))
            site.run("migrate")
            return site

        yield new_site


@contextmanager
def sampling(sample: Callable[[], float], pause: float) -> Iterator[list[float]]:
    """Calls `sample` over and over on another thread, at least once, during the block. Gives the list of results."""
    done, results = threading.Event(), list[float]()

    def keep_sampling() -> None:
        results.append(sample())
        while not done.wait(pause):
            results.append(sample())

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(keep_sampling)
        try:
            yield results
        finally:
            done.set()
        running.result()


def seconds_for(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def megabytes(process: psutil.Process) -> float:
    return process.memory_info().rss / 1e6


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def note(line: str) -> None:
    """Prints a figure that has no target."""
    print(f"       {line}", flush=True)


def verdict(what: str, figure: float, most: float, detail: str = "", unit: str = "×") -> bool:
    """Prints a figure beside its target, and returns whether it is met."""
    met = figure <= most
    print(f"  {'ok  ' if met else 'OVER'} {what}: {figure:.2f}{unit} (at most {most:g}{unit}) {detail}", flush=True)
    return met
