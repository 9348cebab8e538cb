"""A roll and the main pages, each against a bare Django view on the same server."""

import re
import sys
from functools import partial
from typing import Any

from benchmarks.harness import Browser, make_campaigns, medians, note, parser_for, sites, verdict

# One player asks for thousands of pages a minute here.
RATE_LIMIT = "1000000"


def against_bare_views(port: int, table: dict[str, Any]) -> list[bool]:
    player, gm = Browser(port, table["players"][0]), Browser(port, table["gm"])
    here, who = f"/campaigns/{table['id']}/", table["characters"][0]
    # Each of these can take 90 rolls without reaching its roadblock.
    on_a_card, by_api = (f"{here}projects/{table['projects'][index]}/" for index in (0, 2))
    took = medians(
        {
            "bare write": partial(player.tap, f"/bare/write/{table['id']}/"),
            "roll": partial(player.tap, f"{on_a_card}attempt/", character=who),
            "roll by API": partial(player.api, f"{by_api}attempts/", character=who),
            "bare list": partial(player.get, f"/bare/rows/{table['id']}/"),
            "dashboard": partial(gm.get, here),
            "player's page": partial(player.get, here),
        },
        rounds=70,
    )
    targets = [
        ("roll", "bare write", 3.5),
        ("roll by API", "bare write", 3.5),
        ("dashboard", "bare list", 5),
        ("player's page", "bare list", 5),
    ]
    return [
        verdict(f"{name} / {bare}", took[name] / took[bare], most, f"{took[name]:.1f} and {took[bare]:.1f} ms")
        for name, bare, most in targets
    ]


def first_visit_kilobytes(port: int, table: dict[str, Any]) -> float:
    player, heaviest = Browser(port, table["players"][0]), 0
    for path in ("/", f"/campaigns/{table['id']}/", f"/campaigns/{table['id']}/projects/{table['projects'][0]}/"):
        files = set(re.findall(r'(?:href|src|hx-get)="(/static/[^"]+|[^"]+/forecast/)"', player.text(path)))
        heaviest = max(heaviest, sum(len(player.get(each)) for each in (path, *files)))
    return heaviest / 1000


def main() -> None:
    with sites(parser_for(__doc__).parse_args()) as new_site:
        site = new_site(YAOSC_RATE_LIMIT=RATE_LIMIT)
        [table] = make_campaigns(site, 1, rolls=1000)
        port = site.serve().port
        note(f"a first visit loads {first_visit_kilobytes(port, table):.0f} KB")
        met = against_bare_views(port, table)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
