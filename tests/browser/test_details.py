"""Small things that only a browser shows: Escape, Back, large text, a lost connection."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser

TABLE = "| Harbour | Constellation | Tonnage | Correspondent | Underwriter |\n|-|-|-|-|-|\n" + "| 1234567890 " * 5
LINES = """(cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
}"""


def test_escape_asks_before_it_discards_typed_words(game, visit):
    page, answers = visit(game.gm, game.project()), [False, False, True]
    page.on("dialog", lambda question: question.accept() if answers.pop(0) else question.dismiss())
    for typed in ("", "Dry at the new moon."):
        page.get_by_role("link", name="Add a discovery").click()
        expect(page.locator("#panel")).to_be_visible()
        page.get_by_label("The handout").press_sequentially(typed)
        for _ in range(2 if typed else 0):
            page.keyboard.press("Escape")
            expect(page.get_by_label("The handout")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator("#panel")).to_be_hidden()
    assert answers == []


def test_back_from_a_text_shows_the_plan_for_the_skill_that_is_chosen(game, visit):
    ilse = game.character(game.anna, Law=1, Runes=1)
    for skill in ("Law", "Runes"):
        game.text(title=f"On {skill}", skills=[skill])
    page = visit(game.anna, f"characters/{ilse}/")
    page.locator("#ambition select").select_option("Runes")
    page.locator("#plan").get_by_role("link", name="On Runes").click()
    page.wait_for_url("**/texts/*/")
    page.go_back()
    expect(page.locator("#ambition select")).to_have_value("Runes")
    expect(page.locator("#plan")).to_contain_text("On Runes")


def test_back_after_an_import_sends_nothing_again(game, visit):
    page = visit(game.anna, "characters/import/")
    page.get_by_label("File").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"Name,Law\nIlse,5"})
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Ilse has been imported")).to_be_visible()
    assert page.go_back().request.method == "GET"
    expect(page.get_by_role("button", name="Preview")).to_be_visible()


def test_large_text_leaves_room_between_the_tabs(game, visit):
    page = visit(game.gm, viewport=PHONE)
    for size in range(100, 201, 10):
        page.evaluate(f"document.documentElement.style.fontSize = '{size}%'")
        boxes = page.locator(".tabs a").evaluate_all("(tabs) => tabs.map((tab) => tab.getBoundingClientRect())")
        gaps = [b["left"] - a["right"] for a, b in pairwise(boxes) if a["top"] == b["top"]]
        assert min(gaps) >= 8 * size / 100


def test_a_wide_table_in_a_handout_keeps_its_words_whole(game, visit):
    project = game.project()
    game.gm.post(f"{project}discoveries/", at=1, title="Ledger", body=TABLE)
    page = visit(game.gm, f"{project}print/?all", viewport=PHONE)
    assert faults(page, LOOKS[:1]) == []
    for media in ("screen", "print"):
        page.emulate_media(media=media)
        assert {cell.evaluate(LINES) for cell in page.locator(".prose :is(th, td)").all()} == {1}


def test_the_calculator_marks_its_figures_while_offline_and_then_catches_up(game, visit):
    page = visit(game.anna, "/odds/", viewport=PHONE)
    before = page.locator(".verdict").inner_text()
    page.context.set_offline(True)
    page.locator("[name=goal]").fill("2")
    expect(page.locator("#answer")).to_have_class(re.compile("stale"))
    for part in ("#answer", "#odds-line"):
        assert "of date" in page.locator(part).evaluate("(part) => getComputedStyle(part, '::before').content")
    assert faults(page, LOOKS[:2]) == []
    page.context.set_offline(False)
    expect(page.locator(".verdict")).not_to_have_text(before)
    expect(page.locator(".stale")).to_have_count(0)


def test_the_verdict_does_not_cover_the_fees_reading(game, visit):
    page = visit(game.gm, "projects/new/?start=tome&open", viewport=PHONE)
    expect(page.locator("#odds-line")).not_to_be_empty()
    page.get_by_label("Fee", exact=True).fill("25 gp")
    reading = page.locator("#fee-reading")
    expect(reading).to_contain_text("It costs 25 gp each time.")
    reading.evaluate("(reading) => scrollBy(0, reading.getBoundingClientRect().bottom - innerHeight + 20)")
    box = reading.bounding_box()
    assert page.evaluate(f"document.elementFromPoint(100, {box['y'] + box['height'] - 2}).id") == "fee-reading"


def test_the_next_tick_names_the_readers_zone(game, visit):
    game.gm.patch("schedule/", running=True, zone="Asia/Tokyo")
    page = visit(game.gm, "settings/", timezone_id="Pacific/Honolulu", locale="en-US")
    expect(page.locator("#schedule time")).to_contain_text("11:00 PM HST")


def test_a_new_clock_offers_the_browsers_zone_even_under_an_older_name(game, visit):
    page = visit(game.gm, "settings/clock/", timezone_id="Asia/Calcutta")
    expect(page.get_by_label("In the time zone of")).to_have_value("Asia/Kolkata")


def test_the_number_of_lessons_follows_the_teacher_until_one_is_typed(game, visit):
    game.character(game.anna, Lore=5), game.character(name="Sage", npc=True, Lore=9)
    page = visit(game.gm, "lessons/new/")
    teacher, count = page.get_by_label("Teacher", exact=True), page.get_by_label("How many lessons")
    for name, usual in (("Ilse", "1"), ("Sage (NPC)", "")):
        teacher.select_option(label=name)
        expect(count).to_have_value(usual)
    count.fill("5")
    teacher.select_option(label="Ilse")
    expect(count).to_have_value("5")
