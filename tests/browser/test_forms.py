"""Fields that come and go, and fields that say how they read a skill."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser


def test_a_goal_and_a_dc_that_are_hidden_do_not_block_saving(game, visit):
    project = game.project(method="table", against_dc=True, dc=12)
    gm = visit(game.gm, f"{project}edit/?open")
    goal, dc = gm.get_by_label("Successes needed"), gm.get_by_label("DC", exact=True)
    goal.fill(""), dc.fill("9999")
    gm.get_by_label("Method", exact=True).select_option("steady")
    expect(dc).to_be_hidden()
    gm.get_by_label("Method", exact=True).select_option("table")
    expect(dc).to_be_visible()
    gm.get_by_label("Endless").check(), gm.get_by_label("Against a DC").uncheck()
    expect(goal).to_be_hidden(), expect(dc).to_be_hidden()
    gm.get_by_role("button", name="Save").click()
    expect(gm.locator("#progress")).to_contain_text("Ongoing")


def test_a_skill_that_nobody_has_is_pointed_out_as_it_is_typed(game, visit):
    game.character(game.anna, Lore=3, Charm=1)
    gm = visit(game.gm, "projects/ready/?start=carouse", viewport=PHONE)
    gm.get_by_label("Skills that apply").fill("Lore, Charms")
    expect(gm.locator("#skills-reading")).to_have_text("Read as 2 skills. Nobody has “Charms” yet. Did you mean Charm?")
    anna = visit(game.anna, "check/")
    anna.get_by_label("Skill").fill("Lores")
    expect(anna.locator("#skill-reading")).to_contain_text("Did you mean Lore?")
