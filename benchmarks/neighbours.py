"""The longest that one large request makes another campaign's roll wait, with each at its stated limit.

python -m benchmarks.neighbours [--postgres]
"""

import json
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx

from benchmarks.harness import sites, verdict
from benchmarks.transfer import TRAVEL, made, one_round, send, write_long
from campaigns.rules.sizes import MOST_CHARACTERS, MOST_SKILLS_IN_A_LIST, MOST_TEXTS
from yaosc_web.sheets.readers.sheets import MOST_TOTALS

LONGEST_WAIT = 0.5
ENTRIES = 20_000


def roster(score: int) -> str:
    skills = [f"Lore {number}" for number in range(MOST_TOTALS // MOST_CHARACTERS)]
    rows = (f"Scholar {number}" + f",{score}" * len(skills) for number in range(MOST_CHARACTERS))
    return "\n".join([",".join(["Name", *skills]), *rows])


def book_list() -> str:
    skills = "; ".join(f"Lore {number}" for number in range(MOST_SKILLS_IN_A_LIST))
    return "\n".join(["Title,Skills,Die", *(f"Volume {number},{skills},d6" for number in range(MOST_TEXTS))])


def design() -> str:
    parts = [{"at": step, "title": "A step", "body": "Words. " * 100} for step in range(1, 6)]
    story = {"settings": {"title": "A riddle", "goal": 10}, "discoveries": parts, "roadblocks": parts}
    projects = [{"id": number, **story, "prerequisites": [number + 1][: 100 - number]} for number in range(1, 101)]
    return json.dumps({"format": "yaosc-design", "version": 1, "projects": projects})


def holds_up(name: str, work: Callable[[], httpx.Response], roll: Callable[[], Any]) -> bool:
    done, waits = threading.Event(), list[float]()

    def keep_rolling() -> None:
        while not done.wait(0.05):
            began = time.perf_counter()
            try:
                roll()
                waits.append(time.perf_counter() - began)
            except httpx.HTTPError:
                waits.append(float("inf"))

    (thread := threading.Thread(target=keep_rolling)).start()
    try:
        took = work().raise_for_status().elapsed.total_seconds()
    finally:
        done.set()
        thread.join()
    return verdict(name, max(waits), LONGEST_WAIT, f"over {len(waits)} rolls in {took:.1f} s", " s")


def main() -> bool:
    with sites(__doc__) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        server = site.serve()
        site.add_users("mover", "player")
        api, other = server.api("mover"), server.api("player")
        api.timeout = httpx.Timeout(TRAVEL)
        table = f"campaigns/{made(other.post('campaigns/', json={'name': 'Next door'}))['id']}/"
        check = {"character": made(other.post(f"{table}characters/", json={"name": "Wren"}))["id"], "skill": "Lore"}
        timed = partial(holds_up, roll=lambda: made(other.post(f"{table}checks/", json=check)))

        big = f"campaigns/{made(api.post('campaigns/', json={'name': 'Big'}))['id']}/"
        uploads = {
            "A roster": ("characters", roster(3)),
            "The roster again, every total changed": ("characters", roster(4)),
            "A book list": ("texts", book_list()),
            "A design": ("projects", design()),
        }
        results = [
            timed(name, partial(api.post, f"{big}{kind}/import/", files={"file": content.encode()}))
            for name, (kind, content) in uploads.items()
        ]
        results.append(timed("Deleting all of that", partial(api.delete, big)))

        write_long(one_round(api), ENTRIES, file := site.folder / "long.json")
        long = send(api, file)
        first = made(api.get(f"{long}log/", params={"after": 0, "kind": "attempt", "count": 1}))["results"][0]["id"]
        undo = partial(api.post, f"{long}log/{first}/void/", json={"cascade": True})
        results.append(timed(f"Undoing the first roll of {ENTRIES:,} entries", undo))
        print(f"       {made(api.get(f'{long}log/', params={'count': 1}))['results'][0]['summary']}")
        results.append(timed("Deleting that campaign", partial(api.delete, long)))
        return all(results)


if __name__ == "__main__":
    sys.exit(not main())
