"""A page that keeps itself up to date, and a roll that survives bad luck with the network."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser


@pytest.fixture
def ilse(game):
    return game.character(game.anna, Lore=3)


def rolls(game):
    return len(game.gm.list("log/", kind="attempt"))


def roll_button(page):
    return page.get_by_role("button", name="Ilse, The Codex")


def test_another_persons_roll_leaves_typed_text_an_open_panel_and_the_focus_alone(game, ilse, visit):
    project = game.project()
    page = visit(game.gm)
    page.get_by_role("link", name="Let time pass").click()
    page.get_by_label("Note").press_sequentially("Half a sent")
    game.roll(project, ilse, 17)
    expect(page.locator("#lately")).to_contain_text("17 was new")
    page.keyboard.type("ence")
    expect(page.get_by_label("Note")).to_have_value("Half a sentence")

    page.keyboard.press("Escape")
    page.locator("#projects summary").click()
    page.get_by_role("searchbox").press_sequentially("cod")
    game.project(title="A codicil")
    expect(page.locator("#projects")).to_contain_text("A codicil")
    expect(page.get_by_role("searchbox")).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("cod")
    expect(page.get_by_role("link", name="DC and limits")).to_be_visible()


def test_a_half_written_note_survives_things_appearing_above_it(game, ilse, visit):
    project = game.project()
    page = visit(game.anna, project)
    page.get_by_label("A new note").press_sequentially("What if")
    game.gm.post(f"{project}roadblocks/", title="A locked door")
    game.bert.post(f"{project}notes/", body="Bert was first")
    expect(page.locator("#notes")).to_contain_text("Bert was first")
    page.keyboard.type(" we knock?")
    page.get_by_role("button", name="Add note").click()
    expect(page.locator("#note-list")).to_contain_text("What if we knock?")
    expect(page.get_by_label("A new note")).to_have_value("")


def test_the_gm_runs_the_table_without_leaving_the_dashboard(game, ilse, visit):
    project = game.project(method="doubling")
    page = visit(game.gm)
    page.evaluate("window.stayed = true")

    def do(link, fields, button, *, menu=False):
        if menu:
            page.locator("#projects summary").click()
        link.click()
        for label, value in fields.items():
            page.locator("#panel").get_by_label(label, exact=True).fill(value)
        page.locator("#panel").get_by_role("button", name=button).click()
        expect(page.locator("#panel")).to_be_hidden()

    def link(name, within="main"):
        return page.locator(within).get_by_role("link", name=name).first

    do(link("Let time pass"), {"How many days": "7"}, "Let time pass")
    page.locator("#characters summary").click()
    do(link("Grant downtime"), {"How many days": "3"}, "Grant")
    do(link("DC and limits"), {"DC": "0"}, "Save", menu=True)
    do(link("Roll", "#projects"), {"Dice rolled at the table": "4"}, "Roll")
    expect(page.locator("#tray-body")).to_contain_text("passes DC 0, so it counts twice")
    do(link("Adjust progress"), {"Change successes by": "2"}, "Adjust", menu=True)
    do(link("Add a roadblock"), {"Title": "A locked door"}, "Add the roadblock", menu=True)
    do(link("Clear it"), {}, "Clear the roadblock")
    expect(page.locator("#lately")).to_contain_text("cleared “A locked door”")
    page.locator("#lately li", has_text="worked on").get_by_role("link", name="Undo").click()
    expect(page.locator("#panel")).to_contain_text("2 later entries rest on it")
    expect(page.locator("#panel tr", has_text="Downtime")).to_contain_text("1010")
    page.get_by_role("button", name="Undo all 3").click()
    expect(page.locator("#lately s")).to_have_count(3)

    assert page.evaluate("window.stayed")
    assert [game.gm.get(project)[name] for name in ("dc", "insight", "successes")] == [0, 0, 0]
    assert game.sheet(ilse)["downtime"] == 1010


def test_invalid_input_in_a_panel_names_its_field_and_keeps_the_rest(game, ilse, visit):
    page = visit(game.gm)
    page.get_by_role("link", name="Let time pass").click()
    page.get_by_label("How many days").fill("0")
    page.get_by_label("Note").fill("Winter")
    page.get_by_role("button", name="Let time pass").click()
    expect(page.locator("#panel .notice")).to_contain_text("How many days: Give a whole number from 1")
    expect(page.get_by_label("Note")).to_have_value("Winter")
    expect(page.get_by_label("How many days")).to_be_focused()


def test_trying_again_after_a_lost_reply_shows_the_first_roll(game, ilse, visit):
    game.project()
    page = visit(game.anna, viewport=PHONE)
    page.route("**/attempt/", lambda route: (route.fetch(), route.abort()), times=1)
    roll_button(page).click()
    expect(page.locator("#tray-body")).to_contain_text("The connection was lost")
    # Even once the page has refreshed itself, the button keeps its key.
    expect(page.locator("#lately")).to_contain_text("worked on")
    roll_button(page).click()
    face = game.gm.list("log/")[0]["dice"][0]["face"]
    expect(page.locator("#tray-body")).to_contain_text(f"{face} was new")
    assert rolls(game) == 1


def test_an_expired_login_says_so_and_rolls_nothing(game, ilse, visit):
    game.project()
    page = visit(game.anna, viewport=PHONE)
    Session.objects.all().delete()
    roll_button(page).click()
    expect(page.locator("#tray-body")).to_contain_text("Your login has expired")
    page.get_by_role("link", name="Log in again").click()
    expect(page.locator("[name=next]")).to_have_value(game.anna.page())
    assert rolls(game) == 0


def test_a_hidden_tab_does_not_poll(game, visit):
    page = visit(game.anna)
    page.clock.install()
    page.reload()
    page.evaluate("""() => {
        window.polls = 0;
        const real = fetch;
        window.fetch = (...args) => (polls++, real(...args));
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        polls = 0;
    }""")
    page.clock.run_for(60_000)
    assert page.evaluate("polls") == 0
    with page.expect_request("**/pulse/"):
        page.evaluate("delete document.hidden")
        page.clock.run_for(2000)


def test_a_roll_by_keyboard_is_announced_keeps_the_focus_and_honours_reduced_motion(game, ilse, visit):
    game.project()
    for motion, animation in (("no-preference", "tumble"), ("reduce", "none")):
        page = visit(game.anna, reduced_motion=motion)
        for _ in range(25):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent.includes('Ilse, The Codex')"):
                break
        page.keyboard.press("Enter")
        die = page.get_by_role("status").get_by_role("img", name="d20 showing")
        expect(die).to_have_css("animation-name", animation)
        expect(page.locator("#lately li", has_text="worked on")).to_have_count(rolls(game))
        expect(roll_button(page)).to_be_focused()


def test_rolling_and_editing_work_without_javascript(game, ilse, visit):
    game.project()
    page = visit(game.anna, java_script_enabled=False)
    roll_button(page).click()
    expect(page.locator(".flashes")).to_contain_text("was new, and is now crossed off")
    page.get_by_role("link", name="Spend time").click()
    page.get_by_label("How many days").fill("9")
    page.get_by_role("button", name="Spend").click()
    expect(page.locator(".purse")).to_contain_text("990 days")


def test_the_project_form_shows_only_the_settings_that_its_method_uses(game, visit):
    page = visit(game.gm, "projects/new/?start=tome")
    expect(page.get_by_label("Sides on the die")).to_be_visible()
    expect(page.get_by_label("DC", exact=True)).to_be_hidden()
    page.get_by_text("Method and fine tuning").click()
    page.get_by_label("Method", exact=True).select_option("Two DCs")
    expect(page.get_by_label("Sides on the die")).to_be_hidden()
    expect(page.get_by_label("DC to learn from a miss")).to_be_visible()
