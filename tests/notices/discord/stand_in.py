"""A stand-in for Discord on loopback, which is as strict about a message as Discord's documentation says it is."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

HOOK, TOKEN = "123456789012345678", "made-up_token." * 5
ADDRESS = f"https://discord.com/api/webhooks/{HOOK}/{TOKEN}"
OTHER_HOOK = "876543210987654321"
OTHER_ADDRESS = ADDRESS.replace(HOOK, OTHER_HOOK)


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    status: int = 0


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"])).decode()
        is_json = self.headers["Content-Type"] == "application/json"
        call = Call(self.path, dict(self.headers), json.loads(sent) if is_json else dict(parse_qsl(sent)))
        self.server.calls.append(call)
        self.server.meanwhile(call)
        call.status, body, headers = self.server.answers.pop(0) if self.server.answers else self.usual(call.body)
        if not call.status:
            return
        content = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(call.status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def usual(self, message):
        content, mentions = message["content"], message["allowed_mentions"].get("users", [])
        if not 0 < len(content) <= 2000 or len(mentions) > 100:
            return 400, {"code": 50035}, {}
        codes = [code for words, code in self.server.objections.items() if words in content]
        return (400, {"code": codes[0]}, {}) if codes else (200, {"id": "1"}, {})

    def log_message(self, *arguments):
        pass


class StandIn(ThreadingHTTPServer):
    """Set `meanwhile` to do something while a call waits for its answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.calls, self.answers = [], []
        # Words, each with the code of the refusal that a message gets for holding them.
        self.objections = {}
        self.meanwhile = lambda call: None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def will_answer(self, status, body="", **headers):
        """For the next call only. A status of 0 hangs up."""
        self.answers.append((status, body, {name.replace("_", "-"): value for name, value in headers.items()}))

    def lines(self, hook=HOOK):
        """What the channel shows."""
        posted = [call for call in self.calls if call.status == 200 and hook in call.path]
        return [line for call in posted for line in call.body["content"].split("\n")]

    @property
    def for_a_site(self):
        """The environment that points a real server here."""
        return {"DJANGO_SETTINGS_MODULE": "tests.notices.discord.settings", "STAND_IN_ORIGIN": self.origin}
