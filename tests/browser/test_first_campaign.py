"""From an empty data folder to a finished translation, on the real server, by clicking alone."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.servers import PASSWORD, Site

pytestmark = pytest.mark.browser


def button(page, name):
    return page.get_by_role("button", name=name).last


def sign_up(page, name):
    page.get_by_role("link", name="Make an account").click()
    page.locator("[name=username]").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.locator("main button.primary").click()


def submit(page, name):
    """Submits the panel's form, and waits for the result."""
    page.locator("#panel").get_by_role("button", name=name).click()
    expect(page.locator("#panel")).to_be_hidden()
    return page.locator("#tray-body")


def set_up(gm):
    gm.goto("/")
    sign_up(gm, "morgan")
    gm.get_by_role("link", name="Start a campaign").click()
    gm.get_by_label("Name").fill("Saltmarket")
    gm.get_by_label("first character starts with").fill("300")
    button(gm, "Start the campaign").click()

    gm.get_by_role("link", name="Add a text").click()
    gm.get_by_label("Title").fill("A Primer")
    gm.get_by_label("Skills that it teaches").fill("Runes")
    gm.get_by_label("How it is studied").select_option("d4")
    gm.get_by_text("Ceiling, time and fee").click()
    gm.get_by_label("A period of study takes").fill("1")
    expect(submit(gm, "Add to the library")).to_contain_text("“A Primer” is in the library")

    gm.get_by_role("link", name="Start a project").click()
    gm.get_by_role("link", name="Translate a tome").click()
    gm.get_by_label("Title", exact=True).fill("The Codex")
    for label, number in (("Successes needed", "13"), ("Sides on the die", "20"), ("An attempt takes", "1")):
        gm.get_by_label(label).fill(number)
    button(gm, "Create the project").click()
    gm.get_by_role("link", name="Add a discovery").click()
    gm.get_by_label("Title").fill("A tide table")
    gm.get_by_label("Found at section").fill("3")
    gm.get_by_label("The handout").fill("Dry at the **new moon**.")
    submit(gm, "Add the discovery")
    gm.get_by_role("link", name="Add a roadblock").click()
    gm.get_by_label("Title").fill("The missing quire")
    gm.get_by_label("Stops the work after section").fill("6")
    submit(gm, "Add the roadblock")

    gm.get_by_role("link", name="Dashboard").click()
    gm.get_by_role("link", name="Invite your players").click()
    button(gm, "Make the link").click()
    return gm.get_by_label("Send them this").input_value()


def join(page, link, name, character):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Your character's name").fill(character)
    button(page, "Join the table").click()
    expect(page.get_by_text("300 days")).to_have_count(2 if name == "anna" else 3)


def roll(page, name):
    """One tap, on a page as fresh as a player's would be. Returns what it says."""
    page.reload()
    button(page, name).click()
    expect(page.locator("#tray-body .die")).to_be_visible()
    return page.locator("#tray-body").inner_text()


def take_turns(players, until):
    """A d20 card allows at most 20 misses, so 33 rolls always finish 13 sections."""
    results = []
    while not results or until not in results[-1]:
        assert len(results) < 33, results
        results.append(roll(players[len(results) % 2], "The Codex"))
    return " ".join(results)


def test_a_group_plays_a_translation_from_sign_up_to_the_last_section(tmp_path, new_page):
    with Site(tmp_path) as site:
        url = site.serve().url
        gm, anna, bert = new_page(url), new_page(url, PHONE), new_page(url, PHONE)
        link = set_up(gm)
        button(gm, "Log out").click()
        join(anna, link, "anna", "Ilse")
        join(bert, link, "bert", "Odo")

        expect(anna.locator(".options li", has_text="A Primer")).to_contain_text("25% chance to learn")
        anna.locator(".options li", has_text="A Primer").get_by_role("link", name="Several").click()
        anna.get_by_label("Up to how many periods").fill("100")
        said = submit(anna, "Roll")
        expect(said).to_contain_text("Runes 0 → 4")
        expect(said).to_contain_text("This text teaches up to 4 and no further")

        anna.get_by_role("link", name="The Codex", exact=True).click()
        assert "tide table" not in anna.content()
        assert "missing quire" not in anna.content()
        first_half = take_turns([anna, bert], "A ROADBLOCK STOPS THE WORK")
        assert "A success: section 3 of 13" in first_half
        assert "Dry at the new moon." in first_half
        expect(anna.locator("#in-the-way")).to_contain_text("The missing quire")
        expect(anna.locator("#discoveries strong")).to_have_text("new moon")
        bert.locator(".rest summary").click()
        expect(button(bert, "The Codex")).to_be_disabled()

        gm.get_by_role("link", name="Log in").first.click()
        gm.locator("[name=username]").fill("morgan")
        gm.locator("[name=password]").fill(PASSWORD)
        button(gm, "Log in").click()
        gm.get_by_role("link", name="Dashboard").click()
        gm.get_by_role("link", name="Clear it").click()
        submit(gm, "Clear the roadblock")

        assert "section 13 of 13" in take_turns([anna, bert], "COMPLETE!")
        expect(gm.locator("#lately")).to_contain_text("The project is complete!")
