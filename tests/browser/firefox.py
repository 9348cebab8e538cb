"""The system's Firefox, which Playwright cannot drive. This speaks Marionette to it, on loopback."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.servers import wait_until

# With no DNS, it can reach only the test's own server.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
}
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# A page ignores a tap on what has only just moved, so a click waits until its target has been still for this long.
SETTLE_SECONDS = 0.7
FIND = """
    const [selector, words] = arguments;
    const scope = document.querySelector("dialog[open]") ?? document;
    const says = (each) => [each, ...(each.labels ?? [])].some((part) => part.textContent.includes(words));
    const found = [...scope.querySelectorAll(selector)].find((each) => each.checkVisibility() && says(each));
    found?.scrollIntoView({ block: "center" });
    return document.readyState === "complete" && found ? [found, JSON.stringify(found.getBoundingClientRect())] : null;
"""


class Refusal(Exception):
    pass


class Firefox:
    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self._read()
        self.ask("NewSession")

    def _read(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has gone."
            length += byte
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, reply = self._read()
        if error:
            raise Refusal(f"{command}: {error['error']}: {error['message']}")
        return reply.get("value", reply) if isinstance(reply, dict) else reply

    def run(self, script, *arguments):
        return self.ask("ExecuteScript", script=script, args=arguments)

    def find(self, selector, words=""):
        """Waits for the first visible match whose text or label holds the words. Gives it, and where it is."""
        deadline = time.monotonic() + 60
        while not (found := self.run(FIND, selector, words)):
            assert time.monotonic() < deadline, (
                f"No {selector} says “{words}”: {self.run('return document.body.innerText')}"
            )
            time.sleep(0.05)
        return found[0][ELEMENT], found[1]

    def go(self, url):
        self.ask("Navigate", url=url)

    def click(self, words, selector="a, button, summary"):
        before = None
        while (now := self.find(selector, words)) != before:
            before = now
            time.sleep(SETTLE_SECONDS)
        self.ask("ElementClick", id=now[0])

    def fill(self, label, text, selector="input, textarea"):
        field, _ = self.find(selector, label)
        self.ask("ElementClear", id=field)
        self.ask("ElementSendKeys", id=field, text=text)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.ask("TakeScreenshot", full=False)))


@contextmanager
def firefox(profile):
    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "Install Firefox, or set FIREFOX to its path."
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command, port = (
        [path, "--headless", "--marionette", "--no-remote", "--profile", profile],
        profile / "MarionetteActivePort",
    )
    with subprocess.Popen(command, env={**os.environ, "HOME": str(profile)}) as process:
        try:
            wait_until(lambda: port.exists() and port.read_text(), "Firefox")
            with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
