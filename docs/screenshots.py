"""Retakes the manual's screenshots from a demo campaign: `uv run python -m docs.screenshots`.

They were taken with the fonts P052 and Noto Sans (in Debian, fonts-urw-base35 and fonts-noto-core).
"""

import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page

from tests.browser.chromium import DESKTOP, chromium
from tests.servers import PASSWORD, Server, Site

IMAGES = Path(__file__).parent / "images"
TALL_PHONE, TALL_DESKTOP = {"width": 412, "height": 820}, {"width": 1280, "height": 1420}


def log_in(browser: Browser, server: Server, name: str, **options: object) -> Page:
    page = browser.new_context(base_url=server.url, reduced_motion="reduce", **options).new_page()
    page.goto("/accounts/login/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.click("main button.primary")
    page.wait_for_url(lambda url: "/accounts/login/" not in url)
    return page


def take(page: Page, name: str, only: str = "") -> None:
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    page.wait_for_timeout(500)
    (page.locator(only) if only else page).screenshot(path=IMAGES / f"{name}.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, chromium() as browser:
        server = site.serve()
        site.add_users("mira", "anna")
        api = server.api("mira")
        here = f"campaigns/{api.post('campaigns/demo/').json()['id']}/"
        character = api.get(f"{here}characters/").json()["results"][0]["id"]
        codex = api.get(f"{here}projects/").json()["results"][0]["id"]
        # The roll that found the map is undone before Anna joins, and made again while she is not looking.
        found_the_map = api.get(f"{here}log/", params={"project": codex, "kind": "attempt"}).json()["results"][0]
        api.post(f"{here}log/{found_the_map['id']}/void/", json={"cascade": True}).raise_for_status()
        server.api("anna").post(f"invites/{api.post(f'{here}invites/', json={}).json()['code']}/accept/")
        api.patch(f"{here}characters/{character}/", json={"owner": "anna"})
        again = {"character": found_the_map["characters"][0], "dice": [found_the_map["dice"][0]["face"]]}
        api.post(f"{here}projects/{codex}/attempts/", json=again).raise_for_status()

        phone = log_in(browser, server, "anna", viewport=TALL_PHONE, device_scale_factor=1.5)
        phone.goto(f"/{here}")
        phone.locator("dialog[open] img").wait_for()
        take(phone, "discovery")
        phone.get_by_role("button", name="Carry on").click()
        take(phone, "player")
        phone.get_by_role("button", name="The Drowned Codex").click()
        phone.locator("#tray-body .die").wait_for()
        take(phone, "roll", only="#tray-body")

        desk = log_in(browser, server, "mira", viewport=TALL_DESKTOP)
        desk.goto(f"/{here}")
        take(desk, "dashboard")
        desk.set_viewport_size(DESKTOP)
        desk.goto(f"/{here}projects/{codex}/")
        take(desk, "project")
        desk.emulate_media(color_scheme="dark")
        desk.goto(f"/{here}projects/new/?start=tome")
        desk.get_by_label("Title", exact=True).fill("The Bellringer's Daybook")
        desk.wait_for_timeout(1500)
        take(desk, "designer")


if __name__ == "__main__":
    main()
