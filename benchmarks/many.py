"""Pages on a site with many campaigns, against the same pages on one with a tenth as many."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.harness import Browser, make_campaigns, medians, note, parser_for, sites, verdict

ROLLS_EACH = 45


def pages_of(port: int, table: dict[str, Any]) -> dict[str, Callable[[], object]]:
    gm, player = Browser(port, table["gm"]), Browser(port, table["players"][0])
    here = f"/campaigns/{table['id']}/"
    paths = {
        "player's page": here,
        "home": "/",
        "project": f"{here}projects/{table['projects'][0]}/",
        "library": f"{here}library/",
        "text": f"{here}texts/{table['texts'][0]}/",
        "journal": f"{here}characters/{table['characters'][0]}/",
        "log": f"{here}log/",
        "recap": f"{here}recap/",
    }
    return {"dashboard": partial(gm.get, here), **{name: partial(player.get, path) for name, path in paths.items()}}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--campaigns", type=int, default=1000, help="on the larger site")
    options, requests = parser.parse_args(), {}
    with sites(options) as new_site:
        for size, count in (("few", options.campaigns // 10), ("many", options.campaigns)):
            site = new_site(YAOSC_RATE_LIMIT="0")
            pages = pages_of(site.serve().port, make_campaigns(site, count, rolls=ROLLS_EACH)[count // 2])
            requests |= {f"{size} {name}": page for name, page in pages.items()}
        took = medians(requests, rounds=20)
    for name in pages:
        note(f"{name}: {took[f'few {name}']:.1f} and {took[f'many {name}']:.1f} ms")
    ratio, worst = max((took[f"many {name}"] / took[f"few {name}"], name) for name in pages)
    sys.exit(not verdict("the worst page among ten times the campaigns", ratio, 1.2, worst))


if __name__ == "__main__":
    main()
