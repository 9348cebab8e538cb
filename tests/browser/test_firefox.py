"""The main journey in Firefox, on the real server. The GM and the player take turns at one browser."""

import pytest

from tests.browser.firefox import firefox
from tests.servers import PASSWORD, Site

pytestmark = pytest.mark.browser


def sign_up(page, name):
    page.click("Make an account")
    page.fill("", name, "[name=username]")
    for field in ("password1", "password2"):
        page.fill("", PASSWORD, f"[name={field}]")
    page.click("", "main button.primary")


def set_up(page):
    sign_up(page, "morgan")
    page.click("Start a campaign")
    page.fill("Name", "Saltmarket")
    page.fill("starts with", "1")
    page.click("Start the campaign")
    page.click("Start a project")
    page.click("Translate a tome")
    page.fill("Title", "The Codex")
    page.fill("An attempt takes", "1")
    page.find(".verdict", "Half of the time")
    page.click("Create the project")
    page.find("h1", "The Codex")
    page.click("Dashboard")
    page.click("Invite your players")
    page.click("Make the link")
    page.find("#invite-url")
    return page.run("return document.getElementById('invite-url').value")


def test_from_sign_up_to_an_undone_week(tmp_path):
    with Site(tmp_path) as site, firefox(tmp_path / "profile") as page:
        url = site.serve().url
        page.go(url)
        link = set_up(page)
        page.click("Log out")
        page.find("a", "Log in")

        page.go(link)
        page.fill("Your name", "anna")
        page.fill("Your character's name", "Ilse")
        page.click("Join the table")
        page.click("The Codex", "button")
        page.find("#tray-body .die")
        # The page is patched in place.
        page.find("#lately .die")
        page.click("", "#tray .close")
        page.click("Keep at it")
        page.click("Roll for me", "label")
        page.click("", "button.primary")
        page.find("#tray-body", "The Codex")
        page.click("Log out")
        page.click("Log out anyway")

        page.click("Log in")
        page.fill("", "morgan", "[name=username]")
        page.fill("", PASSWORD, "[name=password]")
        page.click("", "main button.primary")
        page.click("Dashboard")
        page.click("Let time pass")
        page.fill("", "7", "[name=amount]")
        page.click("", "button.primary")
        page.click("Yes, let time pass")
        page.find("#clock", "7 days")
        page.click("", "#tray .close")
        page.find("#lately", "automatic")
        page.go(page.run("return location.href") + "log/?kind=advance")
        page.click("Undo", ".entries a")
        page.click("", "form button")
        page.find(".voided", "7 days passed")
        page.click("Dashboard")
        page.find("#projects", "nsight 1")
