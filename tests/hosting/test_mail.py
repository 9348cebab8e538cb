"""A reset message, from a real server to a mail server on loopback, over real TLS."""

import base64
import email
import re
import socketserver
import ssl
import threading

import pytest

from tests.servers import certify, free_port, submit

pytestmark = pytest.mark.server


class Conversation(socketserver.BaseRequestHandler):
    """As much SMTP as one message needs. What it hears before TLS begins is kept apart."""

    def handle(self):
        self.secure, self.stream = False, self.request.makefile("rwb", 0)
        try:
            if self.server.tls_at_once:
                self.start_tls()
            self.say("220 ready")
            while line := self.stream.readline().decode().strip():
                (self.server.encrypted if self.secure else self.server.plain).append(line)
                self.answer(line.split()[0].upper())
        except OSError:
            pass  # The client has refused the certificate.
        finally:
            self.stream.close()
            self.request.close()

    def answer(self, verb):
        if verb == "EHLO":
            self.say("250-hello\r\n250-STARTTLS\r\n250 AUTH PLAIN")
        elif verb == "STARTTLS":
            self.say("220 go on")
            self.start_tls()
        elif verb == "DATA":
            self.say("354 go on")
            lines = iter(self.stream.readline, b".\r\n")
            self.server.messages.append(email.message_from_bytes(b"".join(lines)))
            self.say("250 taken")
        else:
            self.say({"AUTH": "235 welcome", "QUIT": "221 bye"}.get(verb, "250 fine"))

    def start_tls(self):
        self.stream.close()
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.secure, self.stream = True, self.request.makefile("rwb", 0)

    def say(self, line):
        self.stream.write(f"{line}\r\n".encode())


def ask_for_a_link(site, scheme, **settings):
    certify(site.folder)
    post = site.enter_context(socketserver.TCPServer(("127.0.0.1", 0), Conversation))
    post.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    post.tls.load_cert_chain(site.folder / "fullchain.pem", site.folder / "privkey.pem")
    post.tls_at_once, post.plain, post.encrypted, post.messages = scheme != "smtp+tls", [], [], []
    threading.Thread(target=post.serve_forever).start()
    site.callback(post.shutdown)

    port, url = free_port(), f"{scheme}://me%40example.org:p%2Fa+ss@127.0.0.1:{post.server_address[1]}"
    server = site.serve(port=port, YAOSC_PUBLIC_URL=f"http://127.0.0.1:{port}", YAOSC_EMAIL_URL=url, **settings)
    site.shell("from yaosc_web.accounts.models import User; User.objects.create_user('ada', 'ada@example.org', 'old')")
    assert submit(server.browser(), "/accounts/forgotten/", email="ada@example.org").status_code == 302
    return server, post


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl", "smtps"])
def test_the_password_and_the_link_travel_only_encrypted(sqlite_site, scheme):
    server, post = ask_for_a_link(sqlite_site, scheme, SSL_CERT_FILE=str(sqlite_site.folder / "fullchain.pem"))
    assert {line.split()[0].upper() for line in post.plain} <= {"EHLO", "STARTTLS"}
    assert "AUTH PLAIN " + base64.b64encode(b"\0me@example.org\0p/a+ss").decode() in post.encrypted
    [message] = post.messages
    assert message["To"] == "ada@example.org"
    link = re.search(rf"{server.url}/\S+", message.get_payload(decode=True).decode())[0]
    assert "Choose a password</h1>" in server.browser().get(link, follow_redirects=True).text


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps"])
def test_a_mail_server_with_an_unknown_certificate_is_told_nothing(sqlite_site, scheme):
    server, post = ask_for_a_link(sqlite_site, scheme)
    assert {line.split()[0].upper() for line in post.plain} <= {"EHLO", "STARTTLS"}
    assert (post.encrypted, post.messages) == ([], [])
    assert "CERTIFICATE_VERIFY_FAILED" in server.log
