"""Typing amounts and pasting a table, as a GM does."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.research.outcome_tables import CAROUSING, table

pytestmark = pytest.mark.browser

PRINTED = "d100\tResult\n01–10\tYou wake in jail.\n{}–95\tA quiet night.\n96-00\tA patron notices you."


@pytest.mark.parametrize(("script", "viewport"), [(True, PHONE), (False, DESKTOP)])
def test_a_table_is_pasted_and_given_a_cost_that_is_said_back(game, visit, script, viewport):
    project = table(game, CAROUSING)
    page = visit(game.gm, f"{project}edit/", java_script_enabled=script, viewport=viewport)
    page.get_by_text("Paste a table").click()
    page.get_by_label("The table, as it is printed").fill(PRINTED.format(12))
    page.get_by_role("button", name="Use these rows").click()
    expect(page.locator("#paste-table")).to_contain_text("Line 3 leaves a gap after line 2")
    page.get_by_label("The table, as it is printed").fill(PRINTED.format(11))
    page.get_by_role("button", name="Use these rows").click()
    expect(page.locator("#table-editor")).to_contain_text("3 rows, not saved yet")
    expect(page.locator("#id_roll")).to_have_value("d100")
    expect(page.get_by_label("Add the character's skill")).not_to_be_checked()

    reward = page.get_by_role("group", name="Row 1").get_by_role("group", name="Reward 1")
    reward.get_by_label("Gives").select_option(label="Pays them, on the tab")
    reward.get_by_label("How much").fill("1d4+1 SAN")
    if script:
        expect(reward).to_contain_text("Pays 2 to 5 SAN.")
    reward.get_by_label("Gives").select_option(label="Costs them, on the tab")
    if not script:
        page.get_by_role("button", name="Check it first").click()
    expect(reward).to_contain_text("Costs 2 to 5 SAN.")
    page.locator("#project-form .primary").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    rows = game.gm.get(project)["outcomes"]
    assert [(row["from"], row["gives"]) for row in rows] == [(None, [{"tab": "-(1d4+1) SAN"}]), (11, []), (96, [])]


@pytest.mark.parametrize("removing", [False, True])
def test_pasted_rows_and_what_was_typed_on_them_outlast_a_reload(game, visit, removing):
    project = table(game, CAROUSING)
    page, before = visit(game.gm, f"{project}edit/"), game.gm.get(project)["outcomes"]
    rows = page.locator(".outcomes > li")
    page.get_by_text("Paste a table").click()
    page.get_by_label("The table, as it is printed").fill(PRINTED.format(11))
    page.get_by_role("button", name="Use these rows").click()
    expect(page.locator("#table-editor")).to_contain_text("3 rows, not saved yet")
    rows.nth(1).get_by_label("Steps").fill("4")
    if removing:
        rows.first.get_by_role("button", name="Remove").click()
        expect(rows).to_have_count(2)
    rows.last.get_by_label("What happens").fill("A duke notices you.")
    page.reload()
    expect(rows.last.get_by_label("What happens")).to_have_value("A duke notices you.")
    assert game.gm.get(project)["outcomes"] == before
    page.locator("#project-form .primary").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    saved = game.gm.get(project)
    typed = [("You wake in jail.", 0), ("A quiet night.", 4), ("A duke notices you.", 0)][removing:]
    assert (saved["roll"], [(row["text"], row["steps"]) for row in saved["outcomes"]]) == ("d100", typed)
    assert not saved["adds_mod"]
