"""The roll, Home and the shared screen, as they look and move."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser

ENDS = "document.getAnimations().map((each) => each.effect.getComputedTiming().endTime)"
# Holds every animation at its start, so that nothing depends on how fast the machine is.
HOLD = "addEventListener('htmx:afterSwap', () => document.getAnimations().forEach((each) => each.pause()))"


def test_a_moment_lasts_under_a_second_can_be_skipped_and_is_still_for_those_who_ask(game, visit):
    game.character(game.anna)
    path = game.project(method="steady", goal=2)
    game.gm.post(f"{path}discoveries/", at=1, title="A map", body="It shows a door.")
    page = visit(game.anna, viewport=PHONE)
    page.evaluate(HOLD)
    page.locator(".options button").click()
    expect(page.get_by_role("status").filter(has_text="It shows a door.")).to_have_count(1)
    assert 0 < max(page.evaluate(ENDS)) < 1000
    page.keyboard.press("Shift")
    assert page.evaluate(ENDS) == []
    assert faults(page, LOOKS[:2]) == []

    page.emulate_media(reduced_motion="reduce")
    page.get_by_role("link", name="Add a line about it").click()
    page.get_by_label("In a line").fill("She reads it by candlelight")
    page.keyboard.press("Enter")
    expect(page.locator("#lately")).to_contain_text("by candlelight")
    page.locator(".options button").click()
    expect(page.locator(".finale")).to_contain_text("The work of Ilse")
    assert page.evaluate(ENDS) == []
    assert faults(page, LOOKS[:2]) == []


def test_the_shared_screen_fits_five_projects_and_plays_each_roll(game, visit):
    cast = [game.character(game.anna, f"Character number {number}") for number in range(6)]
    paths = [game.project(title="A title that is long enough for two lines", die=die) for die in (20, 100, 20, 40, 6)]
    page = visit(game.gm, "table/", viewport={"width": 1280, "height": 720})
    game.roll(paths[0], cast[0], 7)
    expect(page.locator("#stage [data-fresh]")).to_have_text("7")
    game.roll(paths[0], cast[1], 7)
    expect(page.locator("#stage [data-hit]")).to_have_text("7")
    overflows = "(each) => each.scrollHeight > each.clientHeight"
    assert not page.evaluate(f"[...document.querySelectorAll('html, .wall')].some({overflows})")
    page.keyboard.press("Shift")
    assert faults(page, LOOKS) == []


@pytest.mark.parametrize(("projects", "party"), [(5, 12), (10, 4), (25, 20)])
def test_all_that_a_crowded_shared_screen_shows_fits_on_it(game, visit, projects, party):
    for number in range(party):
        game.character(game.anna, f"Character {number}")
    npc = game.character(name="The Spirit Wardens", npc=True)
    clock = {"method": "steady", "goal": 8, "step_name": "segment", "every": 7, "participants": [npc]}
    for number in range(projects):
        path = game.project(title="A title that is long enough for two lines", **(clock if number % 2 else {}))
        if number == 2:
            game.gm.post(f"{path}roadblocks/", title="A locked door")
        elif number in (3, 4):
            game.gm.post(f"{path}adjust/", successes=8)
    page = visit(game.gm, "table/", viewport={"width": 1280, "height": 720})
    expect(page.locator("#party")).to_be_in_viewport(ratio=1)
    overflowing = "(all) => all.filter((each) => each.scrollHeight > each.clientHeight).map((each) => each.id)"
    assert page.locator("html, .wall, .wall > *").evaluate_all(overflowing) == []
    assert faults(page, LOOKS[:1]) == []


def test_home_leads_with_an_action_is_light_and_keeps_up(game, visit):
    game.character(game.anna)
    odo, paths = game.character(game.bert, "Odo"), [game.project(title=f"Codex {number}") for number in range(6)]
    for path in paths:
        game.bert.post(f"{path}attempts/run/", character=odo, times=4)
    page = visit(game.anna, "/", viewport={"width": 390, "height": 844})
    expect(page.locator(".options button").first).to_be_in_viewport(ratio=1)
    loaded = page.evaluate("performance.getEntries().filter(each => each.transferSize).map(each => each.name)")
    # `serve` compresses static files, which the tests' server does not.
    assert 30_000 < sum(len(gzip.compress(page.request.get(url).body())) for url in loaded) < 80_000

    game.gm.patch("", rolls_open=False)
    expect(page.locator(".table-closed")).to_be_visible()
    game.gm.patch("", rolls_open=True)
    game.gm.post("advance/", amount=3)
    expect(page.locator(f"#news-{game.id}")).to_contain_text("3 days passed")
    expect(page.locator(f"#news-{game.id}")).to_contain_text("four times")
    expect(page.locator(".table-closed")).to_have_count(0)


def test_the_header_follows_a_change_of_name_or_role_and_goes_with_the_page(game, visit):
    page = visit(game.anna, "log/")
    anna = next(each["id"] for each in game.gm.list("members/") if each["username"] == "anna")
    game.gm.patch("", name="Eelmouth")
    game.gm.patch(f"members/{anna}/", role="gm")
    expect(page.locator(".masthead")).to_contain_text("Dashboard")
    expect(page).to_have_title("Log · Eelmouth")
    expect(page.locator(".where")).to_have_text("Eelmouth")
    game.gm.delete(f"members/{anna}/")
    expect(page.locator("body")).not_to_contain_text("Eelmouth")
