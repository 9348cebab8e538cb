"""A reply that never comes: the browser finds out what happened, and nothing is done twice or dropped."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.browser.chromium import PHONE
from tests.servers import wait_until

pytestmark = pytest.mark.browser

LOST, LATE, NOT_YET = "The connection was lost", "It went through after all", "has not gone through"
OUTCOME = "**/outcome/*"


@pytest.fixture
def ilse(game):
    return game.character(game.anna, Lore=3)


@pytest.fixture
def page(game, ilse, visit):
    game.codex = game.project()
    return visit(game.anna, viewport=PHONE, service_workers="block")


def tray(page):
    return page.locator("#tray-body")


def rolls(game):
    return game.gm.list("log/", kind="attempt")


def questions(game):
    return sorted(each["text"] for each in game.gm.list("requests/"))


def roll(page):
    page.get_by_role("button", name="Ilse, The Codex").click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def lose_reply(page, path):
    """The next post to `path` is done, and then nothing can be found out until `reconnect`."""

    def lose(route):
        if route.request.method != "POST":
            return route.fallback()
        route.fetch()
        page.context.unroute(path)
        return route.abort()

    page.context.route(path, lose)
    page.context.route(OUTCOME, lambda route: route.abort())


def reconnect(page):
    page.context.unroute(OUTCOME)


def lose_a_roll(page):
    lose_reply(page, "**/attempt/*")
    roll(page)
    expect(tray(page)).to_contain_text(LOST)


def ask(page, words):
    page.get_by_role("link", name="Ask the GM").click()
    page.get_by_label("Your question or idea").fill(words)


def expect_the_roll(game, page):
    expect(tray(page)).to_contain_text("was new")
    [only] = rolls(game)
    expect(tray(page)).to_contain_text(f"{only['dice'][0]['face']} was new")


@pytest.mark.parametrize("then", ["stay", "reload", "back", "new tab"])
def test_a_roll_whose_reply_was_lost_is_shown_once_wherever_the_player_has_gone(game, page, then):
    page.goto(game.anna.page("log/")), page.goto(game.anna.page())
    lose_a_roll(page)
    if then == "new tab":
        old, page = page, page.context.new_page()
        old.close()
        page.goto("/")
    elif then != "stay":
        page.reload() if then == "reload" else page.go_back()
    reconnect(page)
    expect(tray(page)).to_contain_text(LATE)
    expect_the_roll(game, page)
    page.goto(game.anna.page())
    roll(page)
    expect(tray(page)).to_contain_text("was")
    assert len(rolls(game)) == 2


def test_a_result_that_was_found_just_as_the_player_reloaded_is_shown_by_the_new_page(game, page):
    lose_a_roll(page)
    page.evaluate("""late => new MutationObserver(() => document.body.textContent.includes(late) && location.reload())
        .observe(document.getElementById("tray-body"), { childList: true })""", LATE)  # fmt: skip
    with page.expect_event("load"):
        reconnect(page)
    expect_the_roll(game, page)


def test_the_same_tap_after_a_reload_gets_the_first_roll_even_before_the_browser_has_found_out(game, page):
    lose_a_roll(page)
    page.reload()
    roll(page)
    expect_the_roll(game, page)


@pytest.mark.parametrize("second", ["3", "5"])
def test_a_reopened_panel_does_not_roll_again(game, page, second):
    def roll_several(times):
        page.get_by_role("link", name="Several").click()
        page.get_by_label("Up to how many").fill(times)
        page.locator("#panel").get_by_role("button", name="Roll").click()

    lose_reply(page, "**/attempt/*")
    roll_several("3")
    expect(page.locator("#panel-alert")).to_contain_text(LOST)
    press(page, "Cancel")
    roll_several(second)
    if second != "3":
        expect(page.locator("#panel")).to_contain_text("had already gone through")
    reconnect(page)
    expect(tray(page)).to_contain_text("The 3 rolls")
    assert len(rolls(game)) == 3


def test_a_roll_that_finished_its_project_is_shown_although_its_row_has_gone(game, ilse, visit):
    game.project(goal=1, method="falling_dc", dc=1), game.project(title="An atlas")
    page = visit(game.anna)
    lose_a_roll(page)
    expect(page.locator(".options button")).to_have_count(1)
    reconnect(page)
    expect(tray(page)).to_contain_text("The Codex")
    assert len(rolls(game)) == 1


@pytest.mark.parametrize("tapped_again", [True, False])
def test_a_request_that_arrives_after_the_browser_has_asked_is_still_done_once_and_shown(game, page, tapped_again):
    held = []
    page.route("**/attempt/*", lambda route: (held.append(route.request), route.abort()), times=1)
    roll(page)
    expect(tray(page)).to_contain_text(NOT_YET)
    page.reload()
    if tapped_again:
        roll(page)
        expect_the_roll(game, page)
    assert page.request.fetch(held[0]).ok
    expect_the_roll(game, page)


def test_a_proxys_error_in_place_of_the_reply_is_looked_into(game, page):
    page.route("**/attempt/*", lambda route: (route.fetch(), route.fulfill(status=504, body="Timed out")))
    roll(page)
    expect(tray(page)).to_contain_text(LATE)
    expect_the_roll(game, page)


def test_neither_another_account_nor_the_shared_screen_learns_of_what_was_sent_or_typed(game, page, served):
    def log_in_as(person, path=""):
        session = person.browser().cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": served.url}])
        page.goto(person.page(path))

    game.character(game.bert, "Odo")
    lose_a_roll(page)
    ask(page, "Is Odo the traitor?")
    page.goto("about:blank")
    reconnect(page)
    asked = []
    page.on("request", lambda request: "/outcome/" in request.url and asked.append(request))
    log_in_as(game.anna, "table/")
    log_in_as(game.bert, "requests/new/")
    expect(page.get_by_label("Your question or idea")).to_have_value("")
    assert asked == []
    log_in_as(game.anna)
    expect_the_roll(game, page)


@pytest.mark.parametrize("sent_again", [True, False])
def test_a_question_edited_after_a_lost_reply_is_kept_and_not_said_to_be_saved(game, page, sent_again):
    ask(page, "A bow?")
    lose_reply(page, "**/requests/new/*")
    press(page, "Ask")
    expect(page.locator("#panel-alert")).to_contain_text(LOST)
    page.get_by_label("Your question or idea").fill("A longbow?")
    if sent_again:
        press(page, "Ask")
        expect(page.locator("#panel-body")).to_contain_text("Your change was not saved")
    reconnect(page)
    expect(page.locator("#panel-alert")).to_contain_text("What you typed afterwards is not saved")
    expect(page.get_by_label("Your question or idea")).to_have_value("A longbow?")
    assert questions(game) == ["A bow?"]
    press(page, "Ask")
    expect(tray(page)).to_contain_text("Asked")
    assert questions(game) == ["A bow?", "A longbow?"]


def test_a_question_that_went_through_is_not_offered_again(game, page):
    ask(page, "A bow?")
    lose_reply(page, "**/requests/new/*")
    press(page, "Ask")
    expect(page.locator("#panel-alert")).to_contain_text(LOST)
    page.reload()
    expect(page.get_by_label("Your question or idea")).to_have_value("A bow?")
    reconnect(page)
    expect(tray(page)).to_contain_text("Asked")
    page.get_by_role("link", name="Ask the GM").click()
    expect(page.get_by_label("Your question or idea")).to_have_value("")


def test_a_page_form_whose_reply_was_lost_goes_on_to_its_page(game, page):
    page.goto(game.anna.page("characters/new/"))
    page.get_by_label("Name").fill("Odo")
    lose_reply(page, "**/characters/new/")
    page.keyboard.press("Enter")
    expect(tray(page)).to_contain_text(LOST)
    reconnect(page)
    expect(page.locator(".flashes")).to_contain_text("Odo")
    assert len(game.gm.list("characters/")) == 2
    page.goto(game.anna.page("characters/new/"))
    expect(page.get_by_label("Name")).to_have_value("")


def test_a_confirmed_page_form_that_went_through_unanswered_is_not_done_by_another_tap(game, page):
    craft = game.project(method="steady", template=True, size={"unit": "gp", "per_step": 50, "share": 0.5})
    page.goto(game.anna.page(f"{craft}start/"))
    page.get_by_label("What it is called").fill("A sword")
    page.get_by_label("Its full price").fill("500")
    page.keyboard.press("Enter")
    expect(page.locator("#warnings")).to_contain_text("Nothing happens until you confirm")
    page.route("**/start/", lambda route: (route.fetch(), route.abort()))
    press(page, "Start it")
    expect(tray(page)).to_contain_text(LATE, timeout=15000)
    page.unroute("**/start/")
    press(page, "Start it")
    expect(page.locator(".flashes")).to_contain_text("Ilse started")
    assert len([each for each in game.gm.list("projects/") if each["started_by"]]) == 1


def test_a_campaign_made_with_a_lost_reply_is_linked_after_a_reload(page):
    page.goto("/campaigns/new/")
    page.get_by_label("Name").fill("Thule")
    lose_reply(page, "**/campaigns/new/")
    page.keyboard.press("Enter")
    expect(tray(page)).to_contain_text(LOST)
    page.reload()
    reconnect(page)
    expect(page.get_by_label("Name")).to_have_value("")
    page.get_by_role("link", name="Go there").click()
    expect(page).to_have_title("Dashboard · Thule")
    assert Campaign.objects.filter(name="Thule").count() == 1


def test_offline_no_form_leaves_its_page(game, ilse, page):
    request = game.anna.post("requests/", character=ilse, text="May I?")["id"]
    game.gm.call("post", f"requests/{request}/answer/", {"text": "Yes."})
    for path, button in (("", "Got it"), ("", "Log out"), ("characters/new/", "Save")):
        page.goto(game.anna.page(path))
        page.context.set_offline(True)
        if path:
            page.get_by_label("Name").fill("Odo")
        page.locator("main form .primary").click() if path else press(page, button)
        expect(tray(page)).to_contain_text(LOST)
        assert page.url.endswith(game.anna.page(path))
        page.context.set_offline(False)
    expect(tray(page)).to_contain_text(NOT_YET)
    page.get_by_label("Name").press("Enter")
    expect(page.locator(".flashes")).to_contain_text("Odo")


def test_back_and_forward_return_to_the_panel_and_its_words_until_they_are_discarded(game, page):
    page.goto(game.anna.page("log/")), page.goto(game.anna.page())
    ask(page, "A bow?")
    page.go_back(), page.go_forward()
    expect(page.get_by_label("Your question or idea")).to_have_value("A bow?")
    page.once("dialog", lambda question: question.accept())
    press(page, "Cancel")
    page.get_by_role("link", name="Ask the GM").click()
    expect(page.get_by_label("Your question or idea")).to_have_value("")


def test_a_reload_does_not_reopen_a_panel_that_was_left_on_an_earlier_visit(game, page):
    ask(page, "A bow?")
    page.goto(game.anna.page("log/")), page.goto(game.anna.page())
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    page.evaluate("fetch('/healthz')")
    assert not any("requests/new" in url for url in asked)
    page.get_by_role("link", name="Ask the GM").click()
    expect(page.get_by_label("Your question or idea")).to_have_value("A bow?")


def test_no_copy_of_a_page_is_kept_for_whoever_logs_in_next(page):
    roll(page)
    expect(tray(page)).to_contain_text("was new")
    assert "Ilse" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_a_new_character_outlasts_back_a_refusal_and_an_expired_login(game, page, served):
    page.goto(game.anna.page("characters/new/"))
    page.get_by_label("Name").fill("Odo")
    press(page, "Another line"), press(page, "Another line")
    page.get_by_label("Skill", exact=True).last.fill("Maps")
    page.get_by_label("Score").last.fill("7")
    page.go_back(), page.go_forward()
    expect(page.get_by_label("Skill", exact=True).last).to_have_value("Maps")
    expect(page.get_by_label("Score").last).to_have_value("7")

    page.get_by_label("Score").last.fill("99999999")
    page.keyboard.press("Enter")
    expect(page.locator("main .notice.bad")).to_be_visible()
    Session.objects.all().delete()
    page.get_by_label("Name").press("Enter")
    expect(tray(page)).to_contain_text("Your login has expired")
    session = game.anna.browser().cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": served.url}])
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Odo")
    press(page, "Discard it")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("")


def test_a_draft_is_quoted_and_not_put_over_what_someone_has_saved_since(game, visit):
    text = game.text(title="Old")
    page = visit(game.gm, f"{text}edit/")
    page.get_by_label("Title").fill("Mine")
    game.gm.patch(text, title="Theirs")
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Theirs")
    expect(page.locator(".draft")).to_contain_text("this was not put back: “Mine”")


def test_a_secret_address_is_never_kept_and_logging_out_clears_every_draft(game, visit):
    page = visit(game.gm, "settings/discord/")
    page.get_by_label("Webhook address").fill("a secret")
    page.goto(game.gm.page("characters/new/"))
    page.get_by_label("Name").fill("Odo")
    kept = "JSON.stringify(localStorage)"
    assert ("Odo" in page.evaluate(kept), "a secret" in page.evaluate(kept)) == (True, False)
    press(page, "Log out")
    wait_until(lambda: page.get_by_role("link", name="Log in").count(), "the front page")
    assert page.evaluate(kept) == "{}"
