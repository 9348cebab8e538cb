"""Moments that others rolled, as they are played on a player's page and on the shared screen."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser

HIDDEN = "window.away = true; Object.defineProperty(document, 'hidden', { get: () => window.away })"
COME_BACK = "window.away = false; document.dispatchEvent(new Event('visibilitychange'))"


@pytest.fixture
def visit(visit):
    return partial(visit, moments=True)


@pytest.fixture
def work(game):
    """Takes a tome of three steps one further. The first two have a discovery."""
    game.character(game.anna)
    odo, path = game.character(game.bert, "Odo"), game.project(method="steady", goal=3)
    game.gm.post(f"{path}discoveries/", at=1, title="A map", body="It shows a door.")
    game.gm.post(f"{path}discoveries/", at=2, title="A key")
    return lambda: game.bert.post(f"{path}attempts/", character=odo)


def title(page, within="#moments"):
    return page.locator(f"{within} .title")


def test_each_moment_is_played_in_turn_and_on_one_device_only(game, visit, work):
    work(), work(), work()
    phone, laptop = visit(game.anna, viewport=PHONE, reduced_motion="reduce"), visit(game.anna)
    expect(title(laptop)).to_have_text("A map")
    for name, button in [("A map", "Next"), ("A key", "Next"), ("The Codex", "Carry on")]:
        expect(title(phone)).to_have_text(name)
        assert phone.evaluate("document.getAnimations().filter((each) => each.animationName).length") == 0
        assert faults(phone, LOOKS[:2]) == []
        phone.get_by_role("button", name=button).click()
    expect(phone.locator("#moments")).to_have_count(0)
    laptop.evaluate(COME_BACK)
    expect(laptop.locator("#moments")).to_have_count(0)
    assert game.anna.get("moments/")["waiting"] == []


def test_a_moment_arrives_live_and_goes_when_it_is_undone(game, visit, work):
    page = visit(game.anna)
    entry = work()
    expect(title(page)).to_have_text("A map")
    game.void(entry)
    expect(page.locator("#moments")).to_have_count(0)


def test_escape_puts_one_moment_away_and_leaves_the_rest_for_the_next_visit(game, visit, work):
    work(), work()
    page = visit(game.anna)
    expect(title(page)).to_have_text("A map")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press("Escape")
    page.reload()
    expect(title(page)).to_have_text("A key")


def test_a_moment_waits_for_a_hidden_tab_and_for_an_open_form(game, visit, work):
    page = visit(game.anna)
    page.get_by_role("link", name="Ask the GM").click()
    expect(page.locator("#panel")).to_be_visible()
    work()
    expect(page.locator("[data-moments]")).to_have_count(1)
    page.clock.run_for(20_000)
    expect(page.locator("#moments")).to_have_count(0)
    page.evaluate(HIDDEN)
    page.keyboard.press("Escape")
    page.clock.run_for(20_000)
    expect(page.locator("#moments")).to_have_count(0)
    page.evaluate(COME_BACK)
    expect(title(page)).to_have_text("A map")


def test_a_tap_that_was_on_its_way_does_not_put_a_moment_away(game, visit, work):
    page = visit(game.anna, patient=False)
    page.evaluate("performance.now = ((still) => () => still)(performance.now())")
    work()
    for control in ("button", "a"):
        page.locator(f"#moments {control}").click(force=True)
    page.wait_for_load_state()
    expect(title(page)).to_have_text("A map")
    assert len(game.anna.get("moments/")["waiting"]) == 1


def test_without_a_script_a_link_leads_through_the_moments(game, visit, work):
    work()
    page = visit(game.anna, java_script_enabled=False, reduced_motion="reduce")
    page.get_by_role("link", name="See what happened").click()
    expect(title(page, "main")).to_have_text("A map")
    page.get_by_role("button", name="Carry on").click()
    expect(page.locator("#mine")).to_be_visible()
    expect(page.locator(".awaits")).to_have_count(0)


def test_the_shared_screen_queues_moments_behind_one_another(game, visit, work):
    page = visit(game.gm, "table/", viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.clock.install()
    work()
    expect(title(page, "#spotlight")).to_have_text("A map")
    work(), work()
    expect(page.locator("#spotlight button")).to_have_text("Next (2 more)")
    assert faults(page, LOOKS[:2]) == []
    page.reload()
    expect(title(page, "#spotlight")).to_have_text("A map")
    page.clock.fast_forward(30_000)
    expect(title(page, "#spotlight")).to_have_text("A key")
    page.keyboard.press("Escape")
    expect(title(page, "#spotlight")).to_have_text("The Codex")
    page.get_by_role("button", name="Carry on").click()
    expect(page.locator("#spotlight")).to_be_empty()


def test_a_long_handout_on_the_shared_screen_shows_that_it_goes_on_until_its_end(game, visit):
    odo, path = game.character(game.bert, "Odo"), game.project(method="steady", goal=3)
    game.gm.post(f"{path}discoveries/", at=1, title="A diary", body="Another day at sea.\n\n" * 40)
    page = visit(game.gm, "table/", viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    game.bert.post(f"{path}attempts/", character=odo)
    expect(page.get_by_text("More follows")).to_be_in_viewport(ratio=1)
    page.locator("#spotlight .page").press("End")
    expect(page.get_by_text("More follows")).to_be_hidden()
    expect(title(page, "#spotlight")).to_have_text("A diary")
