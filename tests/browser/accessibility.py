"""Checks a page with axe, and for sideways scrolling, in each size and colour scheme."""

from axe_playwright_python.sync_playwright import Axe

from tests.browser.chromium import DESKTOP, PHONE

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}
LOOKS = [(PHONE, "light"), (PHONE, "dark"), (DESKTOP, "dark"), (DESKTOP, "light")]


def faults(page, looks):
    found = []
    for viewport, scheme in looks:
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme)
        wide = "(each) => each && each.scrollWidth > each.clientWidth"
        if page.evaluate(f"[document.documentElement, document.querySelector('dialog[open]')].some({wide})"):
            found.append((page.url, viewport["width"], "scrolls sideways"))
        violations = Axe().run(page, options=WCAG).response["violations"]
        found += [(page.url, scheme, each["id"], each["nodes"][0]["html"][:120]) for each in violations]
    return found
