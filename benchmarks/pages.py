"""Rolls, pages and polls beside bare Django views: `uv run python -m benchmarks.pages [--postgres]`."""

import re
import sys
from functools import partial
from typing import Any

from benchmarks.harness import Browser, make_campaigns, medians, sites, verdict

# One player asks for thousands of pages a minute here.
RATE_LIMIT = "1000000"


def pages_of(port: int, table: dict[str, Any]) -> dict[str, Any]:
    gm, player = Browser(port, table["gm"]), Browser(port, table["players"][0])
    here, character, project = f"/campaigns/{table['id']}/", table["characters"][0], table["projects"][0]
    paths = {
        "player's page": here,
        "home": "/",
        "project": f"{here}projects/{project}/",
        "project with the most rolls": f"{here}projects/{table['endless']}/",
        "research": f"{here}projects/",
        "library": f"{here}library/",
        "text": f"{here}texts/{table['texts'][0]}/",
        "journal": f"{here}characters/{character}/",
        "log": f"{here}log/",
        "log of one character": f"{here}log/?character={character}",
        "log of one kind": f"{here}log/?kind=study",
        "recap": f"{here}recap/",
        "shared screen": f"{here}table/",
    }
    return {"dashboard": partial(gm.get, here), **{name: partial(player.get, path) for name, path in paths.items()}}


def against_bare_views(port: int, table: dict[str, Any]) -> list[bool]:
    player, pages = Browser(port, table["players"][0]), pages_of(port, table)
    here, who = f"/campaigns/{table['id']}/", table["characters"][0]
    # Each of these can take 90 rolls without reaching its roadblock.
    on_a_card, by_api = (f"{here}projects/{table['projects'][index]}/" for index in (0, 2))
    took = medians(
        {
            "bare view": partial(player.get, "/bare/nothing/"),
            "poll": partial(player.get, "/pulse/?once"),
            "bare write": partial(player.tap, f"/bare/write/{table['id']}/"),
            "roll": partial(player.tap, f"{on_a_card}attempt/", character=who),
            "roll by API": partial(player.api, f"{by_api}attempts/", character=who),
            "bare list": partial(player.get, f"/bare/rows/{table['id']}/"),
            "dashboard": pages["dashboard"],
            "player's page": pages["player's page"],
        },
        rounds=70,
    )
    targets = [
        ("poll", "bare view", 1.5),
        ("roll", "bare write", 3),
        ("roll by API", "bare write", 3),
        ("dashboard", "bare list", 5),
        ("player's page", "bare list", 5),
    ]
    return [
        verdict(f"{name} / {bare}", took[name] / took[bare], most, f"{took[name]:.1f} and {took[bare]:.1f} ms")
        for name, bare, most in targets
    ]


def compare(what: str, small: dict[str, Any], large: dict[str, Any]) -> bool:
    """Every page is held to the ratio, not only the one that takes longest."""
    both = {f"{size} {name}": pages[name] for name in small for size, pages in (("small", small), ("large", large))}
    took = medians(both, rounds=40)
    ratios = {name: took[f"large {name}"] / took[f"small {name}"] for name in small}
    for name, ratio in ratios.items():
        print(f"       {name}: {took[f'small {name}']:.1f} and {took[f'large {name}']:.1f} ms, {ratio:.2f}×")
    worst = max(ratios, key=ratios.__getitem__)
    return verdict(what, ratios[worst], 1.2, f"for {worst}")


def first_visit(port: int, table: dict[str, Any]) -> bool:
    player, heaviest = Browser(port, table["players"][0]), 0
    for path in ("/", f"/campaigns/{table['id']}/", f"/campaigns/{table['id']}/projects/{table['projects'][0]}/"):
        files = set(re.findall(r'(?:href|src|hx-get)="(/static/[^"]+|[^"]+/forecast/)"', player.text(path)))
        heaviest = max(heaviest, sum(len(player.get(each)) for each in (path, *files)))
    return verdict("a first visit, compressed", heaviest / 1000, 150, unit=" KB")


def main() -> None:
    with sites(__doc__) as new_site:
        young, old = new_site(YAOSC_RATE_LIMIT=RATE_LIMIT), new_site(YAOSC_RATE_LIMIT=RATE_LIMIT)
        [short], [long] = make_campaigns(young, 1, rolls=1000), make_campaigns(old, 1, rolls=10_000)
        port, other_port = young.serve().port, old.serve().port
        met = [compare("10,000 entries / 1,000", pages_of(port, short), pages_of(other_port, long))]
        met += [first_visit(port, short), *against_bare_views(port, short)]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
