"""Every page, on a phone and a desktop, light and dark: nothing scrolls sideways, and axe finds no violation."""

import pytest

from campaigns.models import Campaign, Character, Text
from research.models import Discovery, Project, Roadblock
from tests.browser.accessibility import LOOKS, faults
from tests.cast import id_of
from tests.secrets.plot import Plot
from tests.secrets.roles import ANYONE, MEMBER, PAGES

pytestmark = pytest.mark.browser

UNBROKEN = "W" * 100


@pytest.fixture
def plot(browser, live_server):
    plot = Plot()
    card = plot.project(title="A vast card", die=100, head_start=30, prerequisites=[id_of(plot.veiled[0])])
    plot.more = [f"{card}", f"{card}print/", "projects/new/?start=tome", f"characters/{plot.npc}/", *plot.veiled[:1]]
    plot.gm.patch(f"characters/{plot.ilse}/", skills=[{"name": "W" * 80, "score": 3}, {"name": "Lore", "score": 51}])
    for model in (Text, Project, Discovery, Roadblock):
        model.objects.update(title=UNBROKEN)
    for model in (Campaign, Character):
        model.objects.update(name=UNBROKEN)
    return plot


def walk(page, urls):
    found, seen = [], 0
    for url in urls:
        # The stream, downloads and bare fragments are not pages, and neither is what only takes a POST.
        if url == "/pulse/":
            continue
        response = page.request.get(url)
        if not response.ok or "<main" not in response.text():
            continue
        page.goto(url)
        page.wait_for_function("() => !document.querySelector('.htmx-request')")
        page.evaluate("document.querySelectorAll('details:not(.menu)').forEach((fold) => fold.open = true)")
        # The forms share one template, so each takes half of the looks.
        seen += 1
        found += faults(page, LOOKS if page.locator("[data-live]").count() else LOOKS[seen % 2 :: 2])
    return seen, found


@pytest.mark.parametrize("role", ["gm", "anna"])
def test_a_members_pages(plot, visit, role):
    person = getattr(plot, role)
    routes = [route for route, level in PAGES.items() if role == "gm" or level == MEMBER or route == ""]
    seen, found = walk(visit(person), [*map(plot.url, routes), *map(person.page, plot.more)])
    assert found == []
    assert seen > 25


def test_a_visitors_pages(plot, live_server, new_page):
    seen, found = walk(
        new_page(live_server.url), [plot.url(route) for route, level in PAGES.items() if level == ANYONE]
    )
    assert found == []
    assert seen > 5


def test_the_tray_a_menu_and_a_panel(plot, visit):
    page, found = visit(plot.gm, reduced_motion="reduce"), []
    page.locator("#characters").get_by_role("link", name="Roll").first.click()
    page.locator("#panel .options").wait_for()
    found += faults(page, LOOKS)
    page.locator("#panel button.primary:not([aria-disabled])").first.click()
    page.locator("#tray-body .result").wait_for()
    page.locator("#projects summary").first.click()
    found += faults(page, LOOKS)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Undo").first.click()
    page.locator("#panel table").wait_for()
    assert found + faults(page, LOOKS) == []
