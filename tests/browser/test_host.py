"""The host, from the first account to a downloaded backup, with no shell."""

import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.servers import PASSWORD
from yaosc_web.accounts.models import User

pytestmark = pytest.mark.browser
CODE = "B0jrphAPOY7pg92/AN0c9MN4yecczLMdwnx4OkG+1KU="


@pytest.fixture(autouse=True)
def site(browser, settings, tmp_path):
    settings.DATA_DIR, settings.SETUP_CODE, settings.INVITE_ONLY = tmp_path, CODE, True
    # So that the page has a fault to show, even on a new site.
    settings.DAILY_BACKUPS = False


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    expect(page.get_by_role("heading", name=f"Welcome, {name}")).to_be_visible()


def confirm(page, button):
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def expect_sound(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert Axe().run(page, options={"runOnly": ["wcag2a", "wcag2aa", "wcag21aa"]}).response["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_a_host_sets_up_lets_a_gm_in_and_downloads_a_backup(served, new_page, scripts):
    page = new_page(served.url, PHONE, java_script_enabled=scripts)
    look = expect_sound if scripts else lambda page: None
    page.goto("/accounts/signup/")
    page.get_by_label("Set-up code").fill(CODE)
    look(page)
    sign_up(page, "morgan")
    page.get_by_role("link", name="The host's page").click()
    expect(page.locator("#check-stream .state")).to_have_text("Fine" if scripts else "Note")
    expect(page.locator("#check-clock .state")).to_have_text("Fine" if scripts else "Note")
    expect(page.locator("#check-backup .state")).to_have_text("Fault")
    look(page)

    page.get_by_role("link", name="A new GM").click()
    confirm(page, "Make the link")
    gm = new_page(served.url, PHONE)
    gm.goto(page.get_by_label("Send this to").input_value())
    look(page)
    sign_up(gm, "cass")

    page.get_by_role("link", name="Back to the host's page").click()
    page.get_by_role("button", name="Back up now").click()
    expect(page.locator("#check-backup .state")).to_have_text("Fine")
    look(page)
    page.get_by_role("link", name="Download").click()
    confirm(page, "Continue")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the file").click()
    look(page)
    assert b"cass" in download.value.path().read_bytes()


def test_the_browser_finds_a_wrong_clock_a_wrong_address_and_a_stream_that_ends(
    live_server, new_page, settings, client
):
    settings.PUBLIC_URL, settings.BEHIND_TLS_PROXY = "https://downtime.example.org", True
    settings.ALLOWED_HOSTS = ["*"]
    client.force_login(User.objects.create_user("morgan", password=PASSWORD, is_host=True))
    page = new_page(live_server.url)
    page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])
    page.clock.set_system_time(time.time() + 3600)
    page.goto("/host/")
    faults = {"clock": "60 minutes apart", "address": "YAOSC_PUBLIC_URL", "https": "unencrypted", "stream": "cut short"}
    for line, words in faults.items():
        expect(page.locator(f"#check-{line}.fault")).to_contain_text(words)
