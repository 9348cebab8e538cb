import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser


def test_a_gm_chooses_a_calendar_and_lets_time_pass_until_a_date(game, visit):
    page = visit(game.gm, "settings/", viewport=PHONE)
    page.get_by_role("link", name="Choose one").click()
    page.get_by_label("The months of your world").check()
    page.get_by_label("Months", exact=True).fill("Frost 30\nMidwinter\nThaw 28")
    page.get_by_label("Today's date").fill("24 Frost 1491 AR")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#warnings")).to_contain_text("Midwinter (a festival)")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#calendar")).to_contain_text("Today is 24 Frost 1491 AR")
    page.goto(game.gm.page())
    page.locator("#clock").get_by_role("link", name="Let time pass").click()
    page.get_by_label("Or until").fill("thaw 3")
    expect(page.locator("#until-reading")).to_have_text("That is 3 Thaw 1491 AR: 10 days from now.")
    page.get_by_role("button", name="Let time pass").click()
    expect(page.locator("#clock")).to_contain_text("3 Thaw 1491 AR")


def test_a_charge_is_said_back_as_it_is_typed_and_when_it_becomes_a_payment(game, visit):
    page = visit(game.gm, f"characters/{game.character(game.anna)}/")
    page.get_by_role("link", name="Charge or pay").click()
    page.get_by_label("How much").fill("25 gp")
    expect(page.locator("#tab-reading")).to_contain_text("Costs each character 25 gp")
    page.get_by_label("Pay them").check()
    expect(page.locator("#tab-reading")).to_contain_text("Pays each character 25 gp")
    page.get_by_role("button", name="Put it on the tab").click()
    expect(page.locator("#week")).to_contain_text("is owed 25 gp")
