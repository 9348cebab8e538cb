"""A player joins with no password, loses their phone and comes back."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.cast import PASSWORD
from tests.newcomers import invite_path

pytestmark = pytest.mark.browser

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()


def shown_code(page):
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    return page.locator("#login-code").inner_text()


def assert_accessible(page):
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert Axe().run(page, options=WCAG).response["violations"] == []


@pytest.fixture
def link(game):
    game.gm.patch("", starting_downtime=30)
    game.project(skills=["Lore"], method="percentile", cost=1)
    return invite_path(game)


def join_and_roll(phone, link):
    """Three taps: the link, Join and Roll."""
    phone.goto(link)
    phone.get_by_label("Your name").fill("Cass")
    phone.get_by_label("Your character's name").fill("Wren")
    phone.get_by_label("Lore").fill("40")
    tap(phone, "Join the table")
    tap(phone, "The Codex")
    expect(phone.locator(".die").first).to_be_visible()


def test_a_player_joins_loses_their_phone_and_comes_back(game, link, served, new_page, visit):
    lost, new, tablet = (new_page(served.url, PHONE) for _ in range(3))
    join_and_roll(lost, link)

    new.goto(link)
    new.get_by_label("Your name").fill("cass")
    tap(new, "Join the table")
    expect(new.get_by_text("Is that you, on a new device?")).to_be_visible()
    assert_accessible(new)
    tap(new, "log in with a code", "link")

    gm = visit(game.gm, "characters/", viewport=PHONE)
    tap(gm, "Let back in", "link")
    tap(gm, "Make the code")
    new.get_by_label("Your code").fill(shown_code(gm).lower())
    assert_accessible(gm)
    tap(new, "Log in on this device")
    expect(new.get_by_text("29 days").first).to_be_visible()
    # The lost phone's open page finds out by itself.
    expect(lost.get_by_text("Your login has expired")).to_be_visible()
    lost.reload()
    expect(lost.get_by_role("heading", name="Log in")).to_be_visible()
    gm.goto(game.gm.page("log/"))
    expect(gm.get_by_text("Cass came back in with a GM's code")).to_be_visible()

    new.goto("/accounts/")
    assert_accessible(new)
    tap(new, "Add a device")
    tablet.goto(f"/code/{shown_code(new)}/")
    assert_accessible(new)
    tap(tablet, "Log in on this device")
    expect(tablet.get_by_text("Wren").first).to_be_visible()

    tap(tablet, "Log out")
    expect(tablet.get_by_role("heading", name="Log out without a password?")).to_be_visible()
    assert_accessible(tablet)
    tap(tablet, "Set a password", "link")
    tablet.get_by_label("New password", exact=True).fill(PASSWORD)
    tablet.get_by_label("New password again").fill(PASSWORD)
    assert_accessible(tablet)
    tap(tablet, "Set password")
    expect(tablet.get_by_text("From now on, log in as Cass.")).to_be_visible()


def test_joining_needs_no_script(link, served, new_page):
    join_and_roll(new_page(served.url, PHONE, java_script_enabled=False), link)
