"""The system's Chromium, for the browser tests and the screenshots."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
NAMES = ("chromium", "chromium-browser", "google-chrome")

# A button that has only just moved looks faint and ignores a tap. Rather than wait, this puts the clock on a second
# before each tap, and skips the fading.
PATIENCE = """{
    const now = performance.now.bind(performance);
    let waited = 0;
    performance.now = () => now() + waited;
    for (const name of ["mousedown", "click"]) addEventListener(name, () => (waited += 1000), true);
    const { animate } = Element.prototype;
    Element.prototype.animate = function (frames) { return animate.call(this, frames, 0); };
}"""


def with_patience(new_context):
    def new_patient_context(*, patient=True, **options):
        context = new_context(**options)
        if patient:
            context.add_init_script(PATIENCE)
        return context

    return new_patient_context


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    assert path, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=path, args=quiet)
        browser.new_context = with_patience(browser.new_context)
        yield browser
        browser.close()
