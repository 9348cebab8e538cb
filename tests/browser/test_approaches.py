"""A GM writes a library's approaches, and a player rolls by one."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE
from tests.research.outcome_tables import CAROUSING, table

pytestmark = pytest.mark.browser


def test_approaches_are_written_one_after_another_and_rolled_in_one_tap(game, visit):
    game.character(game.anna, Lore=30, Charm=2)
    project = table(game, CAROUSING, goal=10, against_dc=True)
    gm = visit(game.gm, f"{project}edit/")
    gm.get_by_text("Give players a choice at each roll").click()
    first, second = (gm.get_by_role("group", name=f"Approach {number}") for number in (1, 2))
    expect(second).to_be_hidden()
    first.get_by_label("Name").fill("The stacks")
    first.get_by_label("Skill", exact=True).fill("Lore")
    first.get_by_label("Its DC").first.fill("5")
    first.get_by_label("Most steps in all").fill("1")
    second.get_by_label("Name").fill("Bribe the librarian")
    second.get_by_label("Bonus").fill("4")
    second.get_by_label("Fee").fill("50 gp")
    expect(second).to_contain_text("costs 50 gp")
    assert faults(gm, LOOKS[:1]) == []
    gm.locator("#project-form .primary").click()
    expect(gm.locator("#approaches")).to_contain_text("0 of 1 section")

    anna = visit(game.anna, viewport=PHONE)
    anna.get_by_role("button", name="The stacks").click()
    expect(anna.locator("#tray-body")).to_contain_text("used up")
    anna.goto(game.anna.page(project))
    expect(anna.locator(".approaches .used-up")).to_contain_text("The stacks")
    assert faults(anna, LOOKS[1:3]) == []
