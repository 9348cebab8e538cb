"""A member's slowest roll and page while one visitor sends a burst, with the default settings."""

import asyncio
import secrets
import sys
import time
from collections import Counter
from functools import partial
from typing import Any

import aiohttp

from benchmarks.harness import CSRF, Browser, make_campaigns, note, parser_for, sampling, seconds_for, sites, verdict
from tests.servers import PASSWORD, Server

LONGEST_WAIT = 1
# Among the calculator's slowest questions: eight weak researchers, and a long way to go.
HEAVY = "/odds/?method=falling_dc&skills=1,2,3,4,5,6,7,8&goal=100&die=100&dc=50"
# The member stays under their own limit of requests a minute.
PAUSE = 0.25


async def send_at_once(url: str, path: str, forms: list[dict[str, str] | None], session: str) -> Counter[int]:
    """Sends a POST for each form, or a GET for each None, and counts the statuses. A stranger varies their cookie."""

    async def send(http: aiohttp.ClientSession, form: dict[str, str] | None) -> int:
        headers = {"Cookie": f"csrftoken={CSRF}; sessionid={session or secrets.token_hex(16)}"}
        method, data = ("POST", {**form, "csrfmiddlewaretoken": CSRF}) if form else ("GET", None)
        async with http.request(method, path, data=data, headers=headers, allow_redirects=False) as reply:
            await reply.read()
            return reply.status

    async with aiohttp.ClientSession(url, cookie_jar=aiohttp.DummyCookieJar()) as http:
        return Counter(await asyncio.gather(*(send(http, form) for form in forms)))


def during_burst(
    name: str, server: Server, table: dict[str, Any], path: str, forms: list[Any], session: str = ""
) -> bool:
    """The member is at the same address as the visitor, which is the harder case."""
    roller, reader, checker = (Browser(server.port, table["players"][seat]) for seat in range(3))
    here = f"/campaigns/{table['id']}/"
    roll = partial(roller.tap, f"{here}projects/{table['endless']}/attempt/", character=table["characters"][0])
    page, health = partial(reader.get, here), partial(checker.get, "/healthz")
    for warm_up in (roll, page, health):
        warm_up()
    began = time.perf_counter()
    with (
        sampling(partial(seconds_for, roll), PAUSE) as rolls,
        sampling(partial(seconds_for, page), PAUSE) as pages,
        sampling(partial(seconds_for, health), PAUSE) as checks,
    ):
        statuses = asyncio.run(send_at_once(server.url, path, forms, session))
    detail = f"roll {max(rolls):.2f} s, page {max(pages):.2f} s, /healthz {max(checks):.2f} s"
    met = verdict(name, max(rolls + pages + checks), LONGEST_WAIT, detail, " s")
    note(f"the burst took {time.perf_counter() - began:.1f} s, and got the statuses {dict(statuses)}")
    return met


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--logins", type=int, default=80, help="all with the right password")
    parser.add_argument("--calculations", type=int, default=55, help="of a heavy calculator page")
    options = parser.parse_args()
    logins, calculations = (
        [{"username": "visitor", "password": PASSWORD}] * options.logins,
        [None] * options.calculations,
    )
    with sites(options) as new_site:
        site = new_site()
        table, visitors = make_campaigns(site, 2, rolls=45)
        site.add_users("visitor")
        server = site.serve()
        met = [
            during_burst("12 logins, as from one table", server, table, "/accounts/login/", logins[:12]),
            during_burst(f"{options.logins} logins", server, table, "/accounts/login/", logins),
            during_burst(f"{options.calculations} calculator pages", server, table, HEAVY, calculations),
        ]
        server.stop()
        # The calculator's limit for this minute is spent.
        site.shell("from yaosc_web.hosting.models import Allowance; Allowance.objects.all().delete()")
        session = visitors["gm"]["session"]
        met.append(during_burst("the same, logged in", site.serve(), table, HEAVY, calculations, session))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
