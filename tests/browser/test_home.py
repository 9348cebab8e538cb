"""Home on a phone, after three weeks in two campaigns."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.three_weeks import ThreeWeeks

pytestmark = pytest.mark.browser
SCREEN = {"width": 390, "height": 844}


@pytest.fixture
def scene(browser, live_server):
    """Her discoveries have been played already, so nothing lies over the page."""
    scene = ThreeWeeks()
    for campaign in (scene.salt.id, scene.arkham.id):
        path = f"/api/v1/campaigns/{campaign}/moments/"
        scene.anna.post(path, played=[each["key"] for each in scene.anna.get(path)["waiting"]])
    return scene


def test_the_first_screen_has_every_headline_and_the_first_action(scene, visit):
    page = visit(scene.anna, "/", viewport=SCREEN)
    for line in page.locator(".headlines > li").all():
        expect(line).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".banner")).to_have_count(2)
    assert faults(page, LOOKS[1:]) == []
    page.locator(".next").get_by_role("button", name="Study").click()
    expect(page.locator("#tray-body")).to_contain_text("Vera studied Latin")
    page.get_by_role("button", name="Got it").click()
    expect(page.get_by_text("he hates it")).to_have_count(0)
    expect(page.locator(".did")).to_contain_text("five times")


def test_news_goes_once_it_has_been_on_the_screen_unless_something_of_her_own_was_not(scene, visit):
    scene.salt.gm.post(f"{scene.salt.text(title='A Primer', cost=0)}study/", character=scene.ilse)
    page = visit(scene.anna, "/accounts/", viewport=SCREEN)
    page.clock.install()
    page.goto("/")
    expect(page.locator(f"#more-news-{scene.arkham.id} > .entries")).to_be_hidden()
    page.locator(f"#more-news-{scene.salt.id} > summary").click()
    expect(page.locator(f"#more-news-{scene.salt.id} > .entries")).to_be_hidden()
    page.clock.run_for(4000)
    with page.expect_response("**/looked/"):
        page.evaluate("dispatchEvent(new Event('pagehide'))")
    page.get_by_role("link", name="Saltmarket").click()
    page.go_back()
    expect(page.locator(".banner")).to_have_count(1)
    expect(page.locator(".banner")).to_contain_text("A Map of the Sunken Stair")


def test_a_loss_to_the_cap_that_is_the_only_news_is_in_view_and_waits_to_be_read(game, visit):
    game.gm.patch("", downtime_cap=10)
    game.character(game.anna, downtime=10)
    game.anna.browser().post(game.anna.page("looked/"), {"entry": game.anna.get("news/")["latest"]})
    game.gm.post("advance/", amount=4)
    page = visit(game.anna, "/", viewport=SCREEN)
    expect(page.locator(".headlines > .unread")).to_have_text("Ilse lost 4 days to the cap.")
    expect(page.locator(".headlines > .unread")).to_be_in_viewport(ratio=0.99)
