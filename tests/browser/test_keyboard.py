"""The focus goes where the next keystroke is wanted, and is never dropped."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser


def test_several_attempts_take_only_a_number_and_enter(game, visit):
    game.character(game.anna)
    game.project()
    page = visit(game.anna)
    page.get_by_role("link", name="Several").press("Enter")
    expect(page.get_by_label("Up to how many")).to_be_focused()
    page.keyboard.type("3\n")
    expect(page.locator("#tray-body .each-roll .result")).to_have_count(3)
    page.get_by_role("button", name="Dismiss").press("Enter")
    expect(page.get_by_role("link", name="Several")).to_be_focused()


def test_the_focus_returns_to_a_menu_after_its_form_is_sent(game, visit):
    page = visit(game.gm, game.project())
    menu = page.locator("#project-menu summary")
    menu.press("Enter")
    page.get_by_role("link", name="Adjust progress").press("Enter")
    expect(page.get_by_label("Change insight by")).to_be_focused()
    page.keyboard.type("2\n")
    expect(page.locator("#tray-body")).to_contain_text("Insight +2")
    expect(menu).to_be_focused()

    menu.press("Enter")
    page.get_by_role("button", name="Pause").press("Enter")
    expect(page.locator("#shelved")).to_be_visible()
    expect(menu).to_be_focused()


def test_the_focus_stays_nearby_when_its_link_leaves_the_page(game, visit):
    entry = game.roll(game.project(), game.character(game.anna), 17)
    page = visit(game.gm)
    row = page.locator(f"#entry-{entry['id']}")
    row.get_by_role("link", name="Undo").press("Enter")
    page.get_by_role("button", name="Undo it").press("Enter")
    expect(row).to_contain_text("Undone by gm")
    expect(row).to_be_focused()
    game.project(title="A codicil")
    expect(page.locator("#projects")).to_contain_text("A codicil")
    expect(row).to_be_focused()


def test_moving_a_deadline_starts_at_the_deadline_with_save_in_sight(game, visit):
    game.project(deadline=3)
    page = visit(game.gm, viewport=PHONE)
    page.get_by_role("link", name="Move it").click()
    expect(page.get_by_label("Deadline")).to_be_focused()
    page.get_by_label("Successes needed").focus()
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)


def test_a_gm_who_adds_an_npc_stays_with_the_party(game, visit):
    page = visit(game.gm, "characters/")
    page.get_by_role("link", name="New NPC").click()
    page.get_by_label("Name").fill("Sage")
    page.keyboard.press("Enter")
    expect(page.locator("#group-npcs")).to_contain_text("Sage")


def test_word_of_a_lost_connection_does_not_cover_the_button_that_tries_again(game, visit):
    game.character(game.anna)
    game.project()
    page = visit(game.anna, viewport=PHONE)
    page.get_by_role("link", name="Several").click()
    roll = page.locator("#panel").get_by_role("button", name="Roll")
    expect(roll).to_be_visible()
    page.context.set_offline(True)
    roll.click()
    expect(page.locator("#panel-alert")).to_contain_text("The connection was lost")
    expect(page.locator("#panel-alert")).to_be_in_viewport(ratio=1)
    page.context.set_offline(False)
    roll.click()
    expect(page.locator("#tray-body .die")).to_be_visible()
