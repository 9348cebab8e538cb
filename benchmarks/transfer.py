"""Export, import, CSV and deletion of long campaigns on a real server, while another table keeps rolling.

python -m benchmarks.transfer [--postgres] [ENTRIES ...]
"""

import argparse
import json
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import psutil

from tests.servers import Postgres, Site

TRAVEL = 600


def made(response: httpx.Response) -> Any:
    return response.raise_for_status().json()


def one_round(api: httpx.Client) -> dict[str, Any]:
    """The export of a campaign that has played one round: time passes, and five characters each roll three times."""
    at = f"campaigns/{made(api.post('campaigns/', json={'name': 'Long', 'study_cost': 1}))['id']}/"
    sheet = {"name": "Scholar", "skills": [{"name": "Lore", "score": 3}]}
    party = [made(api.post(f"{at}characters/", json=sheet))["id"] for _ in range(5)]
    text = made(api.post(f"{at}texts/", json={"title": "A Primer", "skills": ["Lore"], "die": 20}))["id"]
    project = made(api.post(f"{at}projects/", json={"title": "The Codex", "method": "two_dc", "skills": ["Lore"]}))[
        "id"
    ]
    made(api.post(f"{at}advance/", json={"amount": 3}))
    for character in party:
        for path, face in ((f"texts/{text}/study/", 20), *[(f"projects/{project}/attempts/", 1)] * 2):
            made(api.post(at + path, json={"character": character, "dice": [face]}))
    made(api.post(f"{at}log/{made(api.post(f'{at}advance/', json={'amount': 1}))['id']}/void/"))
    return made(api.get(f"{at}export/"))


def write_long(document: dict[str, Any], entries: int, file: Path) -> int:
    """That round over and over. Its rolls all miss, so each round differs from the last only by the clock."""
    start = next(place for place, entry in enumerate(document["entries"]) if entry["kind"] == "advance")
    opening, turn = document["entries"][:start], document["entries"][start:]
    rounds = -(-(entries - start) // len(turn))
    steps = {"campaign.today": 3, "researcher.attempts_used": 2}

    def log() -> Iterator[dict[str, Any]]:
        yield from opening
        for count in range(rounds):
            for entry in turn:
                shift = {name: entry[name] + count * len(turn) for name in ("id", "voided_by") if name in entry}
                changes = [
                    [figure, row, *(value + count * steps.get(figure, 0) for value in values)]
                    for figure, row, *values in entry["changes"]
                ]
                yield {**entry, **shift, "today": entry["today"] + 3 * count, "changes": changes}

    rest = {
        **{name: value for name, value in document.items() if name != "entries"},
        "campaign": {**document["campaign"], "today": 3 * rounds},
        "researchers": [{**row, "attempts_used": 2 * rounds} for row in document["researchers"]],
    }
    with file.open("w") as out:
        out.write(json.dumps(rest)[:-1] + ',"entries":[')
        out.writelines(("," if each["id"] > 1 else "") + json.dumps(each, separators=",:") for each in log())
        out.write("]}")
    return start + rounds * len(turn)


def measure(name: str, work: Callable[[], Any], server: psutil.Process, roll: Callable[[], Any]) -> Any:
    done, waits, memory = threading.Event(), [0.0], [server.memory_info().rss]

    def keep_rolling() -> None:
        while not done.wait(0.1):
            began = time.perf_counter()
            roll()
            waits.append(time.perf_counter() - began)

    def keep_watching() -> None:
        while not done.wait(0.02):
            memory.append(server.memory_info().rss)

    threads = [threading.Thread(target=each) for each in (keep_rolling, keep_watching)]
    began, busy = time.perf_counter(), sum(server.cpu_times()[:2])
    for thread in threads:
        thread.start()
    try:
        result = work()
        took, busy = time.perf_counter() - began, sum(server.cpu_times()[:2]) - busy
    finally:
        done.set()
        for thread in threads:
            thread.join()
    print(f"| {name} | {took:.1f} s | {busy:.1f} s | {max(memory) / 2**20:.0f} MB | {max(waits):.2f} s |", flush=True)
    return result


def drain(api: httpx.Client, path: str) -> None:
    with api.stream("GET", path, timeout=TRAVEL) as response:
        for _ in response.raise_for_status().iter_raw():
            pass


def send(api: httpx.Client, file: Path) -> str:
    with file.open("rb") as opened:
        return f"campaigns/{made(api.post('campaigns/import/', files={'file': opened}, timeout=TRAVEL))['id']}/"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = {"DATABASE_URL": stack.enter_context(Postgres()).new_database()} if options.postgres else {}
        site = stack.enter_context(Site(folder, YAOSC_RATE_LIMIT="0", **database))
        server = site.serve()
        site.add_users("mover", "player")
        api, other = server.api("mover"), server.api("player")
        table = f"campaigns/{made(other.post('campaigns/', json={'name': 'Next door'}))['id']}/"
        check = {"character": made(other.post(f"{table}characters/", json={"name": "Wren"}))["id"], "skill": "Lore"}
        process, document = psutil.Process(server.process.pid), one_round(api)
        timed = partial(measure, server=process, roll=lambda: made(other.post(f"{table}checks/", json=check)))
        print(f"The server starts at {process.memory_info().rss / 2**20:.0f} MB.")
        for size in options.sizes:
            count = write_long(document, size, file := folder / "long.json")
            print(f"\n{count:,} entries, {file.stat().st_size / 2**20:.1f} MB")
            print("| Job | Time | Server's CPU time | Peak memory | Slowest roll next door |\n|---|---|---|---|---|")
            at = timed("Import", partial(send, api, file))
            timed("Export", partial(drain, api, f"{at}export/"))
            timed("Log as CSV", partial(drain, api, f"{at}log/csv/"))
            timed("Delete", lambda at=at: api.delete(at, timeout=TRAVEL).raise_for_status())


if __name__ == "__main__":
    main()
