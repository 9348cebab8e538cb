"""A page that keeps itself up to date, and a roll that survives bad luck with the network."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from campaigns.actions.campaign import create_campaign
from campaigns.models import Member
from tests.browser.chromium import PHONE
from tests.servers import wait_until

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

    page.once("dialog", lambda question: question.accept())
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
    expect(page.locator("#panel tr", has_text="Downtime")).to_contain_text("1,010 days")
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


def test_an_open_list_of_what_a_character_can_do_keeps_up(game, ilse, visit):
    project = game.project()
    page = visit(game.gm)
    page.locator("#characters").get_by_role("link", name="Roll", exact=True).click()
    panel = page.locator("#panel")
    expect(panel).to_contain_text("1,000 days to spend")
    game.gm.post("advance/", amount=5)
    game.project(title="An atlas")
    game.gm.patch(project, archived=True)
    expect(panel).to_contain_text("1,005 days to spend")
    expect(panel).not_to_contain_text("The Codex")
    panel.get_by_role("button", name="Ilse, An atlas").click()
    expect(page.locator("#tray-body")).to_contain_text("was new")


def test_an_expired_login_says_so_and_rolls_nothing(game, ilse, visit):
    game.project()
    page = visit(game.anna, viewport=PHONE)
    page.route("**/pulse/*", lambda route: route.abort())
    page.reload()
    Session.objects.all().delete()
    roll_button(page).click()
    expect(page.locator("#tray-body")).to_contain_text("Your login has expired")
    page.get_by_role("link", name="Log in again").click()
    expect(page.locator("[name=next]")).to_have_value(game.anna.page())
    assert rolls(game) == 0


def set_hidden(page, hidden):
    page.evaluate(
        """(value) => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def expect_streams(served, count):
    wait_until(lambda: len(served.server.streams.open) == count, f"{count} streams", seconds=30)


def test_an_idle_page_asks_for_nothing_and_a_burst_is_fetched_once(game, ilse, visit, served):
    project = game.project()
    page = visit(game.anna)
    page.clock.install()
    page.reload()
    game.roll(project, ilse, 1)
    expect(page.locator("#lately")).to_contain_text("1 was new")
    page.evaluate("""() => {
        window.asked = 0;
        const real = fetch;
        window.fetch = (...args) => (asked++, real(...args));
    }""")
    page.clock.run_for(40_000)
    assert page.evaluate("asked") == 0

    held = []
    page.route(page.url, lambda route: held.append(route), times=1)
    for face in range(2, 8):
        game.roll(project, ilse, face)
        page.wait_for_timeout(150)
    wait_until(lambda: page.evaluate("asked") and held, "the refresh")
    held[0].continue_()
    expect(page.locator("#lately")).to_contain_text("7 was new")
    assert page.evaluate("asked") <= 2


def test_a_hidden_tab_holds_no_stream_and_catches_up_when_shown(game, ilse, visit, served):
    page = visit(game.anna)
    expect_streams(served, 1)
    set_hidden(page, True)
    expect_streams(served, 0)
    game.project(title="Made meanwhile")
    set_hidden(page, False)
    expect(page.locator("main")).to_contain_text("Made meanwhile")


def test_a_stream_that_has_gone_silent_is_replaced(game, visit):
    page = visit(game.anna)
    page.clock.install()
    with page.expect_response("**/pulse/"):
        page.reload()
    with page.expect_request("**/pulse/*"):
        page.clock.fast_forward("10:00")


def test_a_page_catches_up_after_the_server_restarts(game, ilse, visit, served):
    page = visit(game.anna)
    served.stop()
    expect(page.locator("#connection")).to_contain_text("No connection")
    game.project(title="Made meanwhile")
    served.start()
    expect(page.locator("main")).to_contain_text("Made meanwhile")
    expect(page.locator("#connection")).to_be_empty()


def test_a_dozen_tabs_share_one_stream_and_it_outlives_the_tab_that_held_it(game, ilse, visit, served):
    tabs = [visit(game.anna)]
    # Plain HTTP on a home network has neither of these.
    tabs[0].context.add_init_script("delete Navigator.prototype.locks; delete Crypto.prototype.randomUUID")
    for _ in range(12):
        tabs.append(tabs[0].context.new_page())
        tabs[-1].goto(game.anna.page())
    expect_streams(served, 1)
    tabs.pop().goto("about:blank")
    game.project(title="For every tab")
    for tab in tabs:
        expect(tab.locator("main")).to_contain_text("For every tab")
    expect_streams(served, 1)


@pytest.mark.parametrize("trouble", ["a proxy holds events back", "the server has no room"])
def test_without_a_stream_a_page_still_keeps_up(game, ilse, visit, served, trouble):
    served.server.streams.limit = 0
    page = visit(game.anna)
    if trouble == "a proxy holds events back":
        page.route("**/pulse/", lambda route: None)
        page.reload()
    for title in ("The first", "The second"):
        game.project(title=title)
        expect(page.locator("main")).to_contain_text(title)
    page.unroute_all(behavior="ignoreErrors")


def test_home_follows_every_campaign_and_new_ones(game, ilse, visit):
    page = visit(game.anna, "/")
    game.project(title="In the first campaign")
    expect(page.locator("main")).to_contain_text("In the first campaign")
    create_campaign(user=game.anna.user, values={"name": "A second campaign"})
    expect(page.locator("main")).to_contain_text("A second campaign")


@pytest.mark.parametrize(("gone", "words"), [(Member, "no longer open to you"), (Session, "Your login has expired")])
def test_a_page_that_is_no_longer_open_to_its_viewer_is_cleared(game, ilse, visit, gone, words):
    project = game.project()
    page = visit(game.anna, project, viewport=PHONE)
    assert "The Codex" in page.content()
    gone.objects.all().delete()
    expect(page.get_by_role("heading", level=1)).to_contain_text(words)
    assert "The Codex" not in page.content()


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
    page.get_by_text("More settings").click()
    page.get_by_text("Method and fine tuning").click()
    page.get_by_label("Method", exact=True).select_option("Two DCs")
    expect(page.get_by_label("Sides on the die")).to_be_hidden()
    expect(page.get_by_label("DC to learn from a miss")).to_be_visible()
