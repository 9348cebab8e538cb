import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, chromium
from tests.cast import Game
from tests.servers import InProcess

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    # Playwright keeps an event loop in this thread, which Django would take for asynchronous code.
    with pytest.MonkeyPatch.context() as patch, chromium() as launched:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield launched


def skip_moments(dialog):
    """Moves on from whatever others have found, as a player would. A test about that passes `moments=True`."""
    dialog.evaluate_all("(all) => all.forEach((each) => each.querySelector('.onward button:last-of-type')?.click())")


@pytest.fixture
def new_page(browser):
    """Opens a browser of its own for each person. An error in a script, or a breach of the CSP, fails the test."""
    contexts, errors = [], []

    def open_page(url, viewport=DESKTOP, moments=False, **options):
        contexts.append(browser.new_context(base_url=url, viewport=viewport, **options))
        page = contexts[-1].new_page()
        if not moments:
            page.add_locator_handler(page.locator("#moments"), skip_moments, no_wait_after=True)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def game(browser, live_server):
    return Game()


@pytest.fixture
def served(live_server):
    """The server that `serve` runs, on the test's database. Django's `live_server` cannot stream."""
    with InProcess() as server:
        yield server


@pytest.fixture
def visit(served, new_page):
    """Opens a page of the campaign as one of the cast, already logged in."""

    def open_as(person, path="", **options):
        page = new_page(served.url, **options)
        session = person.browser().cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": served.url}])
        page.goto(path if path.startswith("/") else person.page(path))
        return page

    return open_as
