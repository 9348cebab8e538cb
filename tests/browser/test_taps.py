"""One tap does one thing. The page's clock stands still here, so the gap between two taps is exactly as stated."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE

pytestmark = pytest.mark.browser

SETTLED = 600
# A click has been handled, and any request that it causes has set out, by the time that it can be counted.
COUNTERS = """
    window.clicks = window.requests = 0;
    addEventListener("click", () => clicks++, true);
    addEventListener("htmx:beforeRequest", ({ detail }) => detail.boosted && requests++);
"""
HOLD_ANIMATIONS = """{
    const { animate } = Element.prototype;
    Element.prototype.animate = function (...how) { animate.apply(this, how).pause(); };
}"""


class Finger:
    """Taps a point of the screen, whatever is there by then."""

    def __init__(self, page, touch):
        self.page, self.touch = page, touch
        page.add_init_script(COUNTERS)
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.reload()
        self.wait(SETTLED)

    def wait(self, milliseconds):
        self.page.clock.run_for(milliseconds)

    def aim(self, control):
        box = control.bounding_box()
        self.point = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        assert self.is_over(control)

    def is_over(self, control):
        return control.evaluate("(control, point) => control.contains(document.elementFromPoint(...point))", self.point)

    def press(self):
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*self.point)

    def tap(self):
        """Returns whether the page asked anything of the server."""
        clicks, requests = self.page.evaluate("[clicks, requests]")
        self.press()
        self.page.wait_for_function("(before) => clicks > before", arg=clicks)
        return self.page.evaluate("requests") > requests


@pytest.fixture(params=["touch", "mouse"])
def hand(request, visit):
    def open_as(person, path=""):
        touch = request.param == "touch"
        page = visit(person, path, patient=False, has_touch=touch, viewport=PHONE if touch else DESKTOP)
        return page, Finger(page, touch)

    return open_as


def two_projects_about_to_finish(game):
    game.character(game.anna)
    for title in ("Codex A", "Codex B"):
        game.project(title=title, goal=1, method="falling_dc", dc=1)
    return game.anna, ".options button"


def two_texts_about_to_be_outgrown(game):
    game.character(game.anna, Lore=3, Maps=3)
    for skill in ("Lore", "Maps"):
        game.text(title=skill, skills=[skill], points=1, ceiling=4)
    return game.anna, ".options button"


def two_last_lessons(game):
    game.character(game.anna)
    sage = game.character(npc=True, Lore=9, Maps=9)
    for skill in ("Lore", "Maps"):
        game.gm.post("lessons/", teacher=sage, skill=skill, die=8, count=1)
    return game.anna, ".options button"


def two_characters_to_approve(game):
    game.gm.patch("", sheet_control="gm")
    game.character(game.anna, "Ilse", downtime=0), game.character(game.bert, "Ilsa", downtime=0)
    return game.gm, "#needs button"


@pytest.mark.parametrize("gap", [150, 300, 450])
@pytest.mark.parametrize(
    "scene", [two_projects_about_to_finish, two_texts_about_to_be_outgrown, two_last_lessons, two_characters_to_approve]
)
def test_the_row_that_slides_under_a_double_tap_does_not_take_it(game, hand, scene, gap):
    person, buttons = scene(game)
    page, finger = hand(person)
    buttons, tray = page.locator(buttons), page.locator("#tray-body")
    finger.aim(buttons.first)
    assert finger.tap()
    expect(buttons).to_have_count(1)
    result, version = tray.inner_text(), game.gm.get("")["version"]
    assert result
    assert finger.is_over(buttons)

    finger.wait(gap)
    assert not finger.tap()
    assert (tray.inner_text(), game.gm.get("")["version"]) == (result, version)

    finger.wait(SETTLED - gap)
    assert finger.tap()
    expect(buttons).to_have_count(0)


def test_a_row_that_someone_else_moves_under_the_finger_does_not_take_the_tap(game, hand):
    two_projects_about_to_finish(game)
    page, finger = hand(game.anna)
    buttons = page.locator(".options button")
    finger.aim(buttons.first)
    gone = next(each for each in game.gm.list("projects/") if each["title"] in buttons.first.text_content())
    game.gm.patch(f"projects/{gone['id']}/", archived=True)
    expect(buttons).to_have_count(1)
    assert finger.is_over(buttons)
    finger.wait(450)
    assert not finger.tap()
    finger.wait(150)
    assert finger.tap()


def test_a_button_that_someone_else_turns_into_its_opposite_does_not_take_the_tap(game, hand):
    game.character(game.anna), game.project()
    page, finger = hand(game.gm)
    finger.aim(page.get_by_role("button", name="Close the table"))
    game.gm.patch("", rolls_open=False)
    assert finger.is_over(page.get_by_role("button", name="Open the table"))
    assert not finger.tap()


def test_a_button_that_stays_put_rolls_once_for_a_double_tap_and_again_for_each_later_tap(game, hand):
    game.character(game.anna), game.project()
    page, finger = hand(game.anna)
    finger.aim(page.locator(".options button"))
    for count in (1, 2, 3):
        assert finger.tap()
        expect(page.locator("#lately .die")).to_have_count(count)
        finger.wait(450)
        assert not finger.tap()
        finger.wait(150)


def test_news_elsewhere_on_the_page_does_not_hold_up_a_tap(game, hand):
    game.character(game.anna)
    project, odo = game.project(), game.character(game.bert, "Odo")
    page, finger = hand(game.anna)
    finger.aim(page.locator(".options button"))
    game.roll(project, odo, 17)
    expect(page.locator("#lately")).to_contain_text("17 was new")
    assert finger.tap()


def test_what_was_scrolled_into_sight_takes_a_tap_at_once(game, hand):
    game.character(game.anna)
    page, finger = hand(game.gm, game.project(description="A line.\n\n" * 40))
    page.get_by_label("A new note").evaluate("(field) => (field.value = 'A hunch')")
    button = page.get_by_role("button", name="Add note")
    button.evaluate("(it) => new Promise((done) => { onscroll = done; it.scrollIntoView({ block: 'center' }); })")
    finger.aim(button)
    assert finger.tap()


def test_a_panels_button_and_the_one_that_dismisses_its_result_each_wait_their_turn(game, hand):
    game.character(game.anna), game.project()
    page, finger = hand(game.anna)
    tray = page.locator("#tray-body")
    finger.aim(page.get_by_role("link", name="Several"))
    assert finger.tap()
    finger.aim(page.locator("#panel").get_by_role("button", name="Roll"))
    assert not finger.tap()
    expect(page.get_by_label("Up to how many")).to_be_focused()
    finger.wait(SETTLED)
    assert finger.tap()
    expect(page.locator("#lately")).to_contain_text("worked on")

    finger.wait(450)
    finger.aim(page.get_by_role("button", name="Dismiss"))
    finger.tap()
    expect(tray).to_contain_text("was new")
    finger.wait(150)
    finger.tap()
    expect(tray).to_be_empty()


def test_the_other_half_of_a_double_tap_follows_no_link_that_has_come_under_it(game, hand):
    game.character(game.anna), game.project()
    page, finger = hand(game.anna)
    finger.aim(page.locator(".options button"))
    assert finger.tap()
    expect(page.locator("#lately")).to_contain_text("worked on")
    page.locator(".options form").evaluate("(form) => form.remove()")
    link = page.get_by_role("link", name="Several")
    link.evaluate(
        "(it, [x, y]) => (it.style.cssText = `position: fixed; left: ${x - 9}px; top: ${y - 9}px`)", finger.point
    )
    assert finger.is_over(link)
    assert not finger.tap()
    finger.wait(SETTLED)
    assert finger.tap()


def test_a_menu_that_has_just_opened_takes_no_choice_that_acts(game, hand):
    page, finger = hand(game.gm, game.project())
    finger.aim(page.locator("#project-menu summary"))
    finger.tap()
    finger.wait(300)
    finger.aim(page.get_by_role("button", name="Pause"))
    assert not finger.tap()
    finger.wait(300)
    assert finger.tap()


def test_what_a_closing_panel_uncovers_does_not_take_the_tap(game, hand):
    game.character(game.anna), game.project()
    page, finger = hand(game.anna)
    finger.aim(page.locator(".options button"))
    page.get_by_role("link", name="Several").press("Enter")
    expect(page.locator("#panel")).to_be_visible()
    finger.wait(SETTLED)
    page.keyboard.press("Escape")
    assert not finger.tap()


def test_on_a_page_that_has_just_loaded_fields_and_tabs_work_at_once_and_a_button_shows_that_it_waits(game, hand):
    page, finger = hand(game.anna, "characters/new/")
    page.add_init_script(HOLD_ANIMATIONS)
    page.reload()
    finger.aim(page.get_by_label("Name"))
    finger.tap()
    page.keyboard.type("Ilse")
    expect(page.get_by_label("Name")).to_have_value("Ilse")

    button = page.get_by_role("button", name="Log out")
    expect(button).to_have_css("opacity", "0.4")
    finger.aim(button)
    finger.tap()
    expect(button).to_have_css("outline-style", "dashed")
    finger.aim(page.get_by_role("link", name="Log", exact=True))
    finger.press()
    expect(page.get_by_role("heading", name="The log")).to_be_visible()


def test_the_keyboard_never_waits_and_enter_pressed_twice_rolls_once(game, visit):
    game.character(game.anna), game.project()
    page = visit(game.anna, patient=False)
    Finger(page, touch=False)
    page.reload()
    for _ in range(2):
        page.locator(".options button").press("Enter")
        expect(page.locator("#lately")).to_contain_text("worked on")
    assert page.evaluate("requests") == 1
    assert len(game.gm.list("log/", kind="attempt")) == 1
