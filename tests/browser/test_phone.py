"""Installing the site, the service worker, and the switch for notifications."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE
from tests.cast import PASSWORD as OLD
from tests.cast import id_of
from tests.notices.push.conftest import service  # noqa: F401
from tests.notices.push.sending import told
from tests.servers import PASSWORD, wait_until
from yaosc_web.notices.push.models import Device
from yaosc_web.notices.push.queries import is_logged_in

pytestmark = pytest.mark.browser

NEW = "a wholly new phrase"

# Chromium's own would call Google.
SUBSCRIBING = """{
    const subscription = { toJSON: () => (%s), unsubscribe: async () => localStorage.removeItem("site key") };
    PushManager.prototype.getSubscription = async () => (localStorage.getItem("site key") ? subscription : null);
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        localStorage.setItem("site key", applicationServerKey);
        return subscription;
    };
}"""
# Only a real tap may open or focus a window, so this reports which was asked for.
TAP = """async () => new Promise(async (resolve) => {
    clients.openWindow = async (url) => resolve(["open", url]);
    WindowClient.prototype.focus = async function () { resolve(["focus", this.url]); };
    const [notification] = await registration.getNotifications();
    dispatchEvent(Object.assign(new NotificationEvent("notificationclick", { notification }), { waitUntil() {} }));
})"""
ADDRESS_CHANGES = """(address) => new Promise((waitUntil) => {
    PushManager.prototype.getSubscription = async () => null;
    PushManager.prototype.subscribe = async () => ({ toJSON: () => address });
    dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), { waitUntil }));
})"""


def with_worker(page):
    page.wait_for_function("() => navigator.serviceWorker.controller?.state === 'activated'")
    return page


def button(page, name):
    return page.get_by_role("button", name=name)


@pytest.fixture
def page(game, visit, service):  # noqa: F811
    game.ilse = game.character(game.anna, downtime=0)
    page = visit(game.anna, "/offline/", viewport=PHONE, permissions=["notifications"])
    page.phone = service.new_phone(None)
    endpoint, p256dh, auth = page.phone.fields.values()
    page.add_init_script(SUBSCRIBING % json.dumps({"endpoint": endpoint, "keys": {"p256dh": p256dh, "auth": auth}}))
    page.goto(game.anna.page())
    return with_worker(page)


def turn_on(page):
    button(page, "Turn on notifications").click()
    expect(page.get_by_text("on for this device")).to_be_visible()
    page.phone.site_key = page.evaluate("localStorage.getItem('site key')")


def deliver(page, message):
    """As the push service would, once the browser has decrypted it."""
    tools, found = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda event: found.extend(event["registrations"]))
    tools.send("ServiceWorker.enable")
    wait_until(lambda: page.evaluate("1") and found, "the registration")
    target = {"origin": found[0]["scopeURL"], "registrationId": found[0]["registrationId"]}
    tools.send("ServiceWorker.deliverPushMessage", {**target, "data": json.dumps(message)})
    [worker] = page.context.service_workers
    shown = "async () => (await registration.getNotifications()).map(({ title, body }) => [title, body])"
    wait_until(lambda: worker.evaluate(shown), "the notification", seconds=20)
    return worker.evaluate(shown), worker.evaluate(TAP)


def test_the_manifest_is_sound_and_its_icons_are_the_sizes_that_it_says(game, visit):
    page = visit(game.anna)
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    size = """async (src) => {
        const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
        return `${width}x${height}`;
    }"""
    icons = json.loads(manifest["data"])["icons"]
    assert [page.evaluate(size, icon["src"]) for icon in icons] == [icon["sizes"] for icon in icons]
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in icons}


def test_offline_it_says_so_in_style_and_has_kept_nothing_of_the_campaign(new_page, sqlite_site):
    server = sqlite_site.serve()
    sqlite_site.add_users("ada")
    campaign = server.api("ada").post("campaigns/", json={"name": "Thule"}).json()["id"]
    page = new_page(server.url, viewport=PHONE)
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    with_worker(page).get_by_role("button", name="Log in").click()
    page.wait_for_url("/")
    assert page.goto(f"/campaigns/{campaign}/").from_service_worker
    server.kill()
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("The table is out of reach")
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 237, 223)")
    kept = page.evaluate("""async () => {
        const lists = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
        return lists.flat().map(({ url }) => new URL(url).pathname.split(".")[0]);
    }""")
    assert sorted(kept) == ["/offline/", "/static/app", "/static/icon"]
    sqlite_site.serve(port=server.port)
    page.get_by_role("link", name="Try again").click()
    expect(page).to_have_title("Dashboard · Thule")


@pytest.mark.parametrize("status", [502, 503, 504, 530])
def test_a_proxy_that_cannot_reach_the_server_gives_the_offline_page_too(game, page, served, status):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    served.stop()
    with ThreadingHTTPServer(("127.0.0.1", urlsplit(served.url).port), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        proxy.shutdown()
    served.start()
    expect(page.get_by_role("heading")).to_have_text("The table is out of reach")
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 237, 223)")


def test_the_sites_own_word_on_an_outage_is_not_replaced_by_the_offline_page(page, monkeypatch):
    def locked(*arguments):
        raise OperationalError("database is locked")

    monkeypatch.setattr("campaigns.web.pages.viewer_for", locked)
    page.reload()
    expect(page.locator("main")).to_contain_text("Another program has locked")


def test_the_worker_deletes_its_own_old_caches_and_no_other_apps(game, visit):
    page = visit(game.anna, "/offline/")
    page.evaluate("Promise.all(['offline-v1', 'yaosc-offline-old'].map((name) => caches.open(name)))")
    page.goto("/")
    others, ours = with_worker(page).evaluate("caches.keys()")
    assert (others, ours.startswith("yaosc-offline-"), ours.endswith("old")) == ("offline-v1", True, False)


@pytest.mark.parametrize("wanted", [True, False])
def test_the_worker_follows_a_new_address_unless_they_were_turned_off(page, service, wanted):  # noqa: F811
    turn_on(page)
    if not wanted:
        page.goto("/accounts/")
        button(page, "Turn off").click()
        expect(button(page, "Turn on notifications")).to_be_visible()
    endpoint, p256dh, auth = service.new_phone(None).fields.values()
    [worker] = page.context.service_workers
    worker.evaluate(ADDRESS_CHANGES, {"endpoint": endpoint, "keys": {"p256dh": p256dh, "auth": auth}})
    assert [each.endpoint for each in Device.objects.all()] == [endpoint] * wanted


def test_the_worker_leaves_a_pages_own_requests_and_streams_alone(game, page):
    replies = []
    page.on("response", replies.append)
    page.reload()
    game.gm.post("advance/", amount=3)
    expect(page.locator(".purse")).to_contain_text("3 days")
    own = [each for each in replies if each.request.resource_type in ("fetch", "xhr", "eventsource")]
    assert {each.from_service_worker for each in own} == {False}


def test_one_tap_turns_them_on_and_a_notification_leads_to_its_page(game, page):
    assert faults(page, LOOKS) == []
    turn_on(page)
    project = game.project(method="steady", cost=10)
    game.anna.call("post", f"characters/{game.ilse}/keep-at/", {"project": id_of(project)})
    game.gm.post("advance/", amount=10)
    told(page.phone)
    card, message = f"{page.url}play/#character-{game.ilse}", page.phone.latest
    assert deliver(page, message) == ([["Saltmarket", "Ilse has a roll ready: The Codex"]], ["open", card])
    page.goto(card)
    expect(button(page, "Turn on notifications")).to_be_hidden()
    assert deliver(page, {**message, "tag": "another"})[1] == ["focus", card]


def test_no_thanks_ends_the_invitations_and_the_account_page_has_the_switch(game, page):
    button(page, "No thanks").click()
    for path in (game.anna.page(), "/"):
        page.goto(path)
        expect(page.locator("#notifications")).to_have_text("", use_inner_text=True)
    page.goto("/accounts/")
    turn_on(page)
    assert (Device.objects.count(), faults(page, LOOKS)) == (1, [])
    button(page, "Turn off").click()
    expect(button(page, "Turn on notifications")).to_be_visible()
    page.reload()
    expect(button(page, "Turn on notifications")).to_be_visible()
    assert Device.objects.count() == 0


def test_they_stay_on_for_the_device_that_changes_the_password(page):
    turn_on(page)
    page.goto("/accounts/password/")
    for field, value in zip(page.locator("[type=password]").all(), [OLD, NEW, NEW], strict=True):
        field.fill(value)
    with page.expect_response("**/accounts/notifications/"):
        page.locator("main button.primary").click()
    assert is_logged_in(Device.objects.get())


def test_a_refusal_is_explained_and_leaves_them_off(page, settings):
    settings.PUBLIC_URL = ""
    button(page, "Turn on notifications").click()
    expect(page.locator("#notifications")).to_contain_text("served over https")
    expect(button(page, "Turn on notifications")).to_be_enabled()
