"""A result in the tray, the links beside a roll, and large text."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser

# Whether a word is broken across lines anywhere on the page.
BREAKS = """(word) => {
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        const [range, at] = [new Range(), text.data.indexOf(word)];
        if (at < 0 || text.parentElement.closest(".unseen")) continue;
        range.setStart(text, at);
        range.setEnd(text, at + word.length);
        if (range.getClientRects().length > 1) return true;
    }
    return false;
}"""


def test_again_rolls_from_the_tray_and_a_long_result_says_that_there_is_more(game, visit):
    ilse, path = game.character(game.anna, downtime=9), game.project(method="steady")
    game.gm.post(f"{path}discoveries/", at=2, title="A map", body="It shows a door.\n\n" * 30)
    game.gm.post(f"{path}roadblocks/", at=2, title="A lock")
    page = visit(game.anna, viewport=PHONE, reduced_motion="reduce")
    roll, more = page.locator(".options button"), page.locator(".more-below")
    for link in page.locator(".other-ways a").all():
        assert link.bounding_box()["height"] >= 44
        assert link.bounding_box()["y"] >= roll.bounding_box()["y"] + roll.bounding_box()["height"] + 8
    roll.click()
    again = page.get_by_role("button", name="Again")
    expect(again).to_be_in_viewport()
    expect(more).to_be_hidden()
    assert faults(page, LOOKS[:2]) == []
    again.click()
    expect(page.locator(".ahead")).to_be_in_viewport()
    expect(more).to_be_in_viewport()
    expect(again).to_have_count(0)
    expect(page.locator("#tray-body")).to_be_focused()
    assert game.sheet(ilse)["downtime"] == 7
    page.keyboard.press("End")
    expect(page.locator("#tray .opened.roadblock")).to_be_in_viewport()
    expect(more).to_be_hidden()


@pytest.mark.parametrize("size", [16, 20, 24, 32])
def test_large_text_keeps_a_skills_name_whole(game, visit, size):
    ilse, text = game.character(game.anna, Archaeology=3), game.text(skills=["Archaeology"])
    game.project(skills=["Archaeology"])
    game.anna.post(f"{text}study/", character=ilse)
    page = visit(game.anna, viewport=PHONE)
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": size}})
    for path in ("", f"characters/{ilse}/", "party/", "library/", text, "projects/", "log/"):
        page.goto(game.anna.page(path))
        assert page.evaluate("getComputedStyle(document.documentElement).fontSize") == f"{size}px"
        assert not page.evaluate(BREAKS, "Archaeology"), path
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path


def test_a_result_gives_way_to_word_that_it_was_undone(game, visit):
    game.character(game.anna, downtime=9)
    path = game.project(method="steady")
    game.gm.post(f"{path}discoveries/", at=1, title="A map", body="It shows a door.")
    page = visit(game.anna, viewport=PHONE)
    tray = page.locator("#tray-body")
    page.locator(".options button").click()
    expect(tray).to_contain_text("It shows a door.")
    [roll] = game.gm.list("log/", kind="attempt")
    game.void(game.roll(path, game.character(game.bert, "Odo")))
    game.project(title="Another matter")
    expect(page.locator("main")).to_contain_text("Another matter")
    expect(tray).to_contain_text("It shows a door.")
    page.get_by_role("button", name="Again").focus()
    game.void(roll)
    expect(tray).to_contain_text("This has since been undone")
    expect(tray.locator("a, button, .opened")).to_have_count(0)
    expect(page.locator("main")).to_be_focused()
