import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("script", [True, False])
def test_a_gm_asks_for_thirty_days_and_saves_the_proposal(game, visit, script):
    game.character(Lore=7), game.character(Lore=2)
    page = visit(game.gm, "projects/new/?start=tome", java_script_enabled=script)
    page.get_by_label("Title").fill("The Codex")
    page.get_by_label("Sides on the die").fill("20")
    page.get_by_label("An attempt takes").fill("1")
    page.get_by_text("Or say how long it should take").click()
    page.locator("[name=wish_time]").fill("30")
    if script:
        page.keyboard.press("Enter")
    else:
        page.get_by_role("button", name="See the odds").click()
    page.get_by_role("button", name=re.compile("Apply.*A goal of 40")).click()
    expect(page.locator(".verdict")).to_contain_text("nine times in ten within 60")
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_role("heading", name="The Codex", level=1)).to_be_visible()
    assert [project["goal"] for project in game.gm.list("projects/")] == [40]


def test_a_forecast_follows_other_peoples_rolls_and_keeps_the_chosen_team(game, visit):
    ilse, _ = game.character(game.anna), game.character(name="Oswin")
    project = game.project(goal=13)
    page = visit(game.anna, project)
    expect(page.locator(".verdict")).to_contain_text("28 attempts (about 14 days)")
    page.get_by_text("Who works on it").click()
    page.get_by_role("checkbox", name="Ilse").check()
    expect(page.locator(".verdict")).to_contain_text("28 attempts (about 28 days)")
    game.roll(project, ilse, 4)
    expect(page.locator(".verdict")).to_contain_text("27 attempts (about 27 days)")
    expect(page.get_by_role("checkbox", name="Ilse")).to_be_checked()
    game.gm.patch(project, hide_numbers=True)
    expect(page.locator(".verdict")).to_have_count(0)


def test_the_calculator_follows_typing_and_its_address_can_be_shared(live_server, new_page):
    page = new_page(live_server.url)
    page.goto("/odds/")
    page.get_by_label("The researchers' skills").fill("seven")
    expect(page.locator("#answer")).to_contain_text("Type only whole numbers")
    page.get_by_label("The researchers' skills").fill("5")
    page.get_by_label("Method").select_option("falling_dc")
    expect(page.locator(".verdict")).to_contain_text("within 31 attempts")
    friend = new_page(live_server.url)
    friend.goto(page.url)
    expect(friend.locator(".verdict")).to_contain_text("within 31 attempts")


@pytest.mark.parametrize("script", [True, False])
@pytest.mark.parametrize("typed", ["", "1.5"])
def test_a_spoilt_field_that_no_longer_applies_does_not_hold_up_create(game, visit, script, typed):
    page = visit(game.gm, "projects/new/?start=team&open", java_script_enabled=script)
    page.get_by_label("Title").fill("The Codex")
    page.get_by_label("Team rolls only").check()
    page.get_by_label("Sides on the die").fill(typed)
    page.get_by_text("Or say how long it should take").click()
    page.locator("[name=wish_chance]").fill("100")
    page.get_by_label("Method", exact=True).select_option("falling_dc")
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_role("heading", name="The Codex", level=1)).to_be_visible()
    assert [project["team_only"] for project in game.gm.list("projects/")] == [False]


@pytest.mark.parametrize("script", [True, False])
def test_an_emptied_field_that_is_folded_away_is_brought_back(game, visit, script):
    page = visit(game.gm, "projects/new/?open", java_script_enabled=script)
    page.get_by_label("Title").fill("The Codex")
    page.get_by_label("Each success is one").fill("")
    page.get_by_text("Method and fine tuning").click()
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_label("Each success is one")).to_be_visible()


@pytest.mark.parametrize("viewport", [{"width": 1366, "height": 768}, PHONE])
def test_a_warning_is_in_sight_whenever_create_is(game, visit, viewport):
    game.character()
    page = visit(game.gm, "projects/new/?start=tome&open", viewport=viewport)
    page.get_by_label("Attempts for each character").select_option("fixed")
    warning = page.get_by_role("link", name=re.compile("Finishing is impossible"))
    expect(warning).to_be_visible()
    page.get_by_role("button", name=re.compile("Use.*Knowledge")).scroll_into_view_if_needed()
    page.get_by_role("button", name="Create the project").scroll_into_view_if_needed()
    expect(warning.locator("b")).to_be_in_viewport(ratio=1)
    warning.click()
    expect(page.get_by_role("button", name="Fix it")).to_be_in_viewport()


@pytest.mark.parametrize("script", [True, False])
def test_a_gm_writes_a_table_row_by_row_and_sees_each_ones_chance(game, visit, script):
    game.character()
    page = visit(game.gm, "projects/new/?start=table", java_script_enabled=script)
    page.get_by_label("Title").fill("Carousing")
    page.get_by_role("button", name="Add a row").click()
    last = page.get_by_role("group", name="Row 4")
    last.get_by_label("What happens").fill("A brawl")
    last.get_by_label("Tell me").check()
    page.get_by_role("button", name="Remove row 3").click()
    expect(last).to_have_count(0)
    last = page.get_by_role("group", name="Row 3")
    last.get_by_label("Total from").fill("16")
    if not script:
        page.get_by_role("button", name="See the odds").click()
    expect(last).to_contain_text("25%")
    last.get_by_label("Steps").press("Enter")
    expect(page.get_by_role("heading", name="Carousing", level=1)).to_be_visible()
    [saved] = game.gm.list("projects/")
    assert [(row["from"], row["text"], row["tell_gm"]) for row in saved["outcomes"]] == [
        (None, "", False),
        (10, "", False),
        (16, "A brawl", True),
    ]
    assert saved["adds_mod"]
