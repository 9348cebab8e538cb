"""Importing, exporting and deleting a long campaign: how long each takes, and the server's peak memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

import httpx
import psutil

from benchmarks.harness import megabytes, note, parser_for, sampling, sites
from tests.long_logs import made, one_round, write_long

TIMEOUT_SECONDS = 600


def download(api: httpx.Client, path: str) -> None:
    with api.stream("GET", path) as response:
        for _ in response.raise_for_status().iter_raw():
            pass


def upload(api: httpx.Client, file: Path) -> str:
    """Imports a campaign, and returns its path."""
    with file.open("rb") as opened:
        return f"campaigns/{made(api.post('campaigns/import/', files={'file': opened}))['id']}/"


@contextmanager
def measured(name: str, process: psutil.Process) -> Iterator[None]:
    began = perf_counter()
    with sampling(partial(megabytes, process), 0.02) as memory:
        yield
    note(f"{name}: {perf_counter() - began:.1f} s, {max(memory):.0f} MB")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("entries", type=int, nargs="*", default=[10_000, 100_000], help="a run for each of these")
    options = parser.parse_args()
    with sites(options) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        server = site.serve()
        site.add_users("mover")
        api, process = server.api("mover"), psutil.Process(server.process.pid)
        api.timeout = httpx.Timeout(TIMEOUT_SECONDS)
        document = one_round(api)
        note(f"the server starts at {megabytes(process):.0f} MB")
        for entries in options.entries:
            count = write_long(document, entries, file := site.folder / "long.json")
            print(f"{count:,} entries, {file.stat().st_size / 1e6:.1f} MB")
            with measured("import", process):
                campaign = upload(api, file)
            with measured("export", process):
                download(api, f"{campaign}export/")
            with measured("the log as CSV", process):
                download(api, f"{campaign}log/csv/")
            with measured("deleting", process):
                api.delete(campaign).raise_for_status()


if __name__ == "__main__":
    main()
