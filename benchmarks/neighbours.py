"""The longest that one large request makes another campaign's roll wait, with each at its stated limit.

python -m benchmarks.neighbours [--postgres]
"""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import httpx

from benchmarks.harness import sites, verdict
from benchmarks.transfer import TRAVEL, made, one_round, send, write_long
from campaigns.rules.sizes import MOST_CHARACTERS, MOST_SKILLS_IN_A_LIST, MOST_TEXTS
from tests.servers import PASSWORD, Server, Site
from yaosc_web.sheets.readers.sheets import MOST_TOTALS

LONGEST_WAIT = 0.5
ENTRIES = 100_000
PLAYED_BY_MOVER = """
from campaigns.models import Entry, Member
mover = Member.objects.filter(user__username="mover").latest("pk")
Entry.objects.filter(campaign=mover.campaign).update(actor=mover.user)
"""

Jobs = Iterator[tuple[str, Callable[[], httpx.Response]]]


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
        while not done.wait(0.05) or not waits:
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


def at_the_limits(api: httpx.Client) -> Jobs:
    other = made(api.post("campaigns/", json={"name": "Other"}))["id"]
    big = f"campaigns/{made(api.post('campaigns/', json={'name': 'Big'}))['id']}/"
    for name, kind, content in (
        ("A roster", "characters", roster(3)),
        ("The roster again, every total changed", "characters", roster(4)),
        ("A book list", "texts", book_list()),
        ("A design", "projects", design()),
    ):
        yield name, partial(api.post, f"{big}{kind}/import/", files={"file": content.encode()})
    everyone = [each["id"] for each in made(api.get(f"{big}characters/"))["results"]]
    project = f"{big}projects/{made(api.get(f'{big}projects/'))['results'][0]['id'] + 99}/"
    yield "Copying 100 projects elsewhere", partial(api.post, f"{project}duplicate/", json={"campaign": other})
    yield "Giving a project 500 participants", partial(api.patch, project, json={"participants": everyone})
    yield "Granting time to 500", partial(api.post, f"{big}downtime/", json={"characters": everyone, "amount": 1})
    for _ in range(100):
        made(api.post(f"{big}advance/", json={"amount": 1}))
    yield "Deleting a character after 100 advances", partial(api.delete, f"{big}characters/{everyone[0]}/")
    yield "Deleting all of that", partial(api.delete, big)


def at_work(site: Site, server: Server) -> Jobs:
    party = json.loads(site.shell("from benchmarks.bare.tables import make_workers; make_workers(500, name='foreman')"))
    site.tokens["foreman"] = party["gm"]["token"]
    api, at = server.api("foreman"), f"campaigns/{party['id']}/"
    advance, project = partial(api.post, f"{at}advance/", json={"amount": 1}), f"{at}projects/{party['project']}/"
    yield "An advance for 500 who keep at work", advance
    for step in (98, 99, 100):
        made(api.post(f"{project}discoveries/", json={"at": step, "title": "Gold", "gives": [{"tab": "1 gp"}] * 10}))
    steps = 100 - made(api.get(project))["progress"]
    yield "Finishing a project, with 3,000 rewards", partial(api.post, f"{project}adjust/", json={"successes": steps})


def long_played(site: Site, api: httpx.Client) -> Jobs:
    write_long(one_round(api), ENTRIES, file := site.folder / "long.json")
    long = send(api, file)
    first = made(api.get(f"{long}log/", params={"after": 0, "kind": "attempt", "count": 1}))["results"][0]["id"]
    undo = partial(api.post, f"{long}log/{first}/void/", json={"cascade": True})
    yield f"Undoing the first roll of {ENTRIES:,} entries", undo
    print(f"       {made(api.get(f'{long}log/', params={'count': 1}))['results'][0]['summary']}")
    site.shell(PLAYED_BY_MOVER)
    yield "Deleting the account that made them all", partial(api.post, "account/delete/", json={"password": PASSWORD})


def main() -> bool:
    with sites(__doc__) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        server = site.serve()
        site.add_users("mover", "player")
        api, other = server.api("mover"), server.api("player")
        api.timeout = httpx.Timeout(TRAVEL)
        table = f"campaigns/{made(other.post('campaigns/', json={'name': 'Next door'}))['id']}/"
        check = {"character": made(other.post(f"{table}characters/", json={"name": "Wren"}))["id"], "skill": "Lore"}
        jobs = chain(at_the_limits(api), at_work(site, server), long_played(site, api))
        results = [holds_up(*job, roll=lambda: made(other.post(f"{table}checks/", json=check))) for job in jobs]
        return all(results)


if __name__ == "__main__":
    sys.exit(not main())
