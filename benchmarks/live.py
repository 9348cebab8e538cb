"""How long a roll takes from the tap to another player's page in Chromium."""

import random
import statistics
import sys
import time

from benchmarks.harness import Browser, make_campaigns, parser_for, sites, verdict
from tests.browser.chromium import PHONE, chromium

ROLLS = 21
WATCH = "window.shown = []; document.body.addEventListener('refreshed', () => shown.push(Date.now()))"


def main() -> None:
    with sites(parser_for(__doc__).parse_args()) as new_site, chromium() as browser:
        site = new_site()
        [table] = make_campaigns(site, 1, rolls=45)
        server, here = site.serve(), f"/campaigns/{table['id']}/"
        roller, page = Browser(server.port, table["players"][0]), browser.new_context(viewport=PHONE).new_page()
        page.context.add_cookies([{"name": "sessionid", "value": table["players"][1]["session"], "url": server.url}])
        page.goto(server.url + here)
        page.evaluate(WATCH)
        delays, chooser = [], random.Random(1)
        for number in range(ROLLS):
            page.wait_for_timeout(chooser.uniform(500, 900))
            tapped = 1000 * time.time()
            roller.tap(f"{here}projects/{table['projects'][1]}/attempt/", character=table["characters"][0])
            while not (shown := page.evaluate("number => shown[number]", number)):
                assert 1000 * time.time() < tapped + 30_000, "The roll never appeared."
                page.wait_for_timeout(100)
            delays.append(shown - tapped)
    median, slowest = statistics.median(delays), f"and {max(delays):.0f} ms at worst"
    sys.exit(not verdict("from a tap to another player's screen", median, 150, slowest, unit=" ms"))


if __name__ == "__main__":
    main()
