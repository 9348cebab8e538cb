"""An open page in Chromium: `uv run python -m benchmarks.live [--postgres]`. It takes a minute and a half."""

import random
import statistics
import sys
import time

from benchmarks.harness import Browser, make_campaigns, sites, verdict
from tests.browser.chromium import PHONE, chromium

ROLLS = 21
WATCH = "window.shown = []; document.body.addEventListener('refreshed', () => shown.push(Date.now()))"


def main() -> None:
    with sites(__doc__) as new_site, chromium() as browser:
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
        asked: list[str] = []
        page.on("request", lambda request: asked.append(request.url))
        page.wait_for_timeout(60_000)
        median, slowest = statistics.median(delays), f"and {max(delays):.0f} ms at worst"
        met = [
            verdict("from a tap to another player's screen", median, 200, slowest, unit=" ms"),
            verdict("requests from an idle page in a minute", len(asked), 2, " ".join(asked[:3]), unit=""),
        ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
