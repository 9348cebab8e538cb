"""The longest that one campaign's large action makes another campaign's roll wait."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import httpx

from benchmarks.harness import note, parser_for, sampling, seconds_for, sites, verdict
from benchmarks.transfer import TIMEOUT_SECONDS, upload
from campaigns.rules.sizes import MOST_CHARACTERS, MOST_SKILLS_IN_A_LIST, MOST_TEXTS
from tests.long_logs import made, one_round, write_long
from tests.servers import PASSWORD, Server, Site
from yaosc_web.sheets.readers.sheets import MOST_TOTALS

LONGEST_WAIT = 0.5
# Undoing the first roll of a log this long takes 1,000 entries with it.
EVERYDAY_LOG = 1_800
SECONDS_FOR_A_BATCH = 2.5
PLAYED_BY_MOVER = """
from campaigns.models import Entry, Member
mover = Member.objects.filter(user__username="mover").latest("pk")
Entry.objects.filter(campaign=mover.campaign).update(actor=mover.user)
"""

# Each job's name, and a function that does it. What a generator does between two jobs is not measured.
Jobs = Iterator[tuple[str, Callable[[], object]]]


def roster(characters: int, score: int) -> str:
    skills = [f"Lore {number}" for number in range(MOST_TOTALS // MOST_CHARACTERS)]
    rows = (f"Scholar {number}" + f",{score}" * len(skills) for number in range(characters))
    return "\n".join([",".join(["Name", *skills]), *rows])


def book_list(books: int, skills_each: int) -> str:
    skills = "; ".join(f"Lore {number}" for number in range(skills_each))
    return "\n".join(["Title,Skills,Die", *(f"Volume {number},{skills},d6" for number in range(books))])


def design() -> str:
    parts = [{"at": step, "title": "A step", "body": "Words. " * 100} for step in range(1, 6)]
    story = {"settings": {"title": "A riddle", "goal": 10}, "discoveries": parts, "roadblocks": parts}
    projects = [{"id": number, **story, "prerequisites": [number + 1][: 100 - number]} for number in range(1, 101)]
    return json.dumps({"format": "yaosc-design", "version": 1, "projects": projects})


def undoing(site: Site, api: httpx.Client, entries: int) -> Jobs:
    write_long(one_round(api), entries, file := site.folder / "long.json")
    imported: list[str] = []
    yield f"Importing a log of {entries:,} entries", lambda: imported.append(upload(api, file))
    log = f"{imported[0]}log/"
    first = made(api.get(log, params={"after": 0, "kind": "attempt", "count": 1}))["results"][0]["id"]
    yield "Undoing its first roll", partial(api.post, f"{log}{first}/void/", json={"cascade": True})
    note(made(api.get(log, params={"count": 1}))["results"][0]["summary"])


def everyday(site: Site, api: httpx.Client) -> Jobs:
    at = f"campaigns/{made(api.post('campaigns/', json={'name': 'West Marches'}))['id']}/"
    yield "A roster of 60", partial(api.post, f"{at}characters/import/", files={"file": roster(60, 3).encode()})
    yield "200 books", partial(api.post, f"{at}texts/import/", files={"file": book_list(200, 3).encode()})
    yield from undoing(site, api, EVERYDAY_LOG)


def at_the_limits(api: httpx.Client) -> Jobs:
    other = made(api.post("campaigns/", json={"name": "Other"}))["id"]
    big = f"campaigns/{made(api.post('campaigns/', json={'name': 'Big'}))['id']}/"
    for name, kind, content in (
        (f"A roster of {MOST_CHARACTERS}", "characters", roster(MOST_CHARACTERS, 3)),
        ("The roster again, every total changed", "characters", roster(MOST_CHARACTERS, 4)),
        (f"{MOST_TEXTS:,} books", "texts", book_list(MOST_TEXTS, MOST_SKILLS_IN_A_LIST)),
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


def until_rolled(api: httpx.Client, advance: Callable[[], httpx.Response], log: str) -> None:
    """Advances the clock, then waits until the automatic rolls have stopped adding to the log."""
    advance().raise_for_status()
    before, latest = None, 0
    while latest != before:
        time.sleep(SECONDS_FOR_A_BATCH)
        before, latest = latest, made(api.get(log, params={"count": 1}))["results"][0]["id"]


def at_work(site: Site, server: Server) -> Jobs:
    party = json.loads(site.shell("from benchmarks.bare.tables import make_workers; make_workers(500, name='foreman')"))
    site.tokens["foreman"] = party["gm"]["token"]
    api, at = server.api("foreman"), f"campaigns/{party['id']}/"
    advance, project = partial(api.post, f"{at}advance/", json={"amount": 1}), f"{at}projects/{party['project']}/"
    yield "An advance for 500 who keep at work, and their rolls", partial(until_rolled, api, advance, f"{at}log/")
    for step in (98, 99, 100):
        made(api.post(f"{project}discoveries/", json={"at": step, "title": "Gold", "gives": [{"tab": "1 gp"}] * 10}))
    steps = 100 - made(api.get(project))["progress"]
    yield "Finishing a project, with 3,000 rewards", partial(api.post, f"{project}adjust/", json={"successes": steps})


def largest(site: Site, server: Server, api: httpx.Client, entries: int) -> Jobs:
    yield from at_the_limits(api)
    yield from at_work(site, server)
    yield from undoing(site, api, entries)
    site.shell(PLAYED_BY_MOVER)
    yield "Deleting the account that made them all", partial(api.post, "account/delete/", json={"password": PASSWORD})


def measure(jobs: Jobs, roll: Callable[[], object], *, has_target: bool) -> bool:
    """Rolls throughout each job, and prints the slowest roll. A roll or a job that fails ends the benchmark."""
    met = True
    for name, job in jobs:
        began = time.perf_counter()
        with sampling(partial(seconds_for, roll), 0.01) as waits:
            if isinstance(response := job(), httpx.Response):
                response.raise_for_status()
        detail = f"over {len(waits)} rolls in {time.perf_counter() - began:.1f} s"
        if has_target:
            met &= verdict(name, max(waits), LONGEST_WAIT, detail, " s")
        else:
            note(f"{name}: {max(waits):.2f} s {detail}")
    return met


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--largest", action="store_true", help="also do each job at its limit; no target on SQLite")
    parser.add_argument("--entries", type=int, default=100_000, help="in the largest log")
    options = parser.parse_args()
    with sites(options) as new_site:
        site = new_site(YAOSC_RATE_LIMIT="0")
        server = site.serve()
        site.add_users("mover", "player")
        api, other = server.api("mover"), server.api("player")
        api.timeout = other.timeout = httpx.Timeout(TIMEOUT_SECONDS)
        table = f"campaigns/{made(other.post('campaigns/', json={'name': 'Next door'}))['id']}/"
        check = {"character": made(other.post(f"{table}characters/", json={"name": "Wren"}))["id"], "skill": "Lore"}

        def roll() -> None:
            made(other.post(f"{table}checks/", json=check))

        roll()
        met = measure(everyday(site, api), roll, has_target=True)
        if options.largest:
            met &= measure(largest(site, server, api, options.entries), roll, has_target=options.postgres)
    sys.exit(not met)


if __name__ == "__main__":
    main()
