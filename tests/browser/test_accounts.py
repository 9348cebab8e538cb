"""Double taps against a real server, where hashing a password is slow enough for the two to overlap."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.servers import PASSWORD

pytestmark = pytest.mark.browser


def double_tap(page, name):
    button = page.get_by_role("button", name=name)
    button.hover()
    page.wait_for_timeout(700)  # As long as a person would take, for a page ignores a tap on what has just appeared.
    for _ in range(2):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(150)


@pytest.mark.parametrize("scripts", [True, False])
def test_double_taps_sign_up_and_revoke_once(new_page, sqlite_site, scripts):
    page = new_page(sqlite_site.serve().url, PHONE, java_script_enabled=scripts, patient=False)
    page.goto("/accounts/signup/?next=/accounts/")
    for field, text in {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={field}]", text)
    double_tap(page, "Sign up")
    expect(page.get_by_text("Logged in as ada")).to_be_visible()

    for name in ("One", "Two", "Three"):
        page.get_by_label("Name of a new token").fill(name)
        page.get_by_label("Name of a new token").press("Enter")
        expect(page.get_by_role("button", name=f"Revoke {name}")).to_be_visible()
    page.goto("/accounts/")
    # However slow this machine is, the second tap comes the moment that the next page has loaded.
    page.add_init_script("performance.now = () => 0")
    double_tap(page, "Revoke Two")
    expect(page.get_by_text("no longer works")).to_be_visible()
    page.goto("/accounts/")
    expect(page.get_by_role("button", name="Revoke")).to_have_count(2)
