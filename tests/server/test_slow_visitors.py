"""Connections that stall, on a real server that may open only 256 files, as on macOS."""

import gzip
import http.client
import socket
import sys
from contextlib import ExitStack, suppress
from select import select

import pytest

from tests.playing import made
from tests.servers import MANAGE, Site, log_in, wait_until

pytestmark = [pytest.mark.server, pytest.mark.skipif(sys.platform == "win32", reason="It has no ulimit.")]
MB = 1024 * 1024
FILE = "multipart/form-data; boundary=x"
# Notes that do not compress, so that the export outgrows every socket's buffer.
LONG_LOG = """
import secrets
from campaigns.actions.writer import open_server_writer
from campaigns.actions.time import advance_clock
from campaigns.models import Entry
with open_server_writer({}) as writer:
    advance_clock(writer, amount=1)
entry = Entry.objects.values().last()
Entry.objects.bulk_create(Entry(**entry | dict(id=None, note=secrets.token_urlsafe(60_000))) for _ in range(100))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("slow"), ["sh", "-c", 'ulimit -n 256; exec "$@"', "sh", *MANAGE]) as site:
        server = site.serve()
        site.add_users("gm")
        server.login = {"Authorization": f"Bearer {site.tokens['gm']}"}
        yield server


@pytest.fixture
def connect(server):
    """Sends a request's head, and leaves the connection open. Afterwards, the server must have logged nothing."""
    logged = server.log
    with ExitStack() as stack:

        def begin(line=None, headers=()):
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32 * 1024)
            connection.settimeout(60)
            connection.connect(("127.0.0.1", server.port))
            if line:
                lines = [f"{line} HTTP/1.1", "Host: localhost", *map(": ".join, dict(headers).items())]
                connection.sendall("\r\n".join([*lines, "", ""]).encode())
            return connection

        yield begin
    assert server.browser().get("/healthz").status_code == 200
    assert server.log == logged


def answer(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply


def test_downloads_that_are_never_read_hold_nobody_up_and_can_still_be_finished(server, connect):
    api = server.api("gm")
    campaign = made(api.post("campaigns/", json={"name": "Thule"}))["id"]
    server.site.shell(LONG_LOG.format(campaign))
    path, headers = f"/api/v1/campaigns/{campaign}/export/", {"Accept-Encoding": "gzip", **server.login}
    unread = [answer(connect(f"GET {path}", headers)) for _ in range(6)]
    assert [each.status for each in unread] == [200, 200, 409, 409, 409, 409]
    assert server.browser().get("/healthz").status_code == 200
    made(api.post("campaigns/", json={"name": "Meanwhile"}))
    assert len(gzip.decompress(unread[0].read())) > 8_000_000
    wait_until(lambda: api.head(f"campaigns/{campaign}/export/").status_code == 200, "its place to be given back")


@pytest.mark.parametrize(
    ("path", "kind", "size", "status"),
    [
        ("/accounts/login/", "application/x-www-form-urlencoded", 3 * MB, 413),
        ("/api/v1/campaigns/import/", FILE, 201 * MB, 413),
        ("/api/v1/campaigns/import/", FILE, 199 * MB, 401),
        ("/api/v1/campaigns/1/characters/import/", FILE, 9 * MB, 401),
    ],
)
def test_a_visitors_large_post_is_refused_before_any_of_it_is_sent(connect, path, kind, size, status):
    assert answer(connect(f"POST {path}", {"Content-Type": kind, "Content-Length": str(size)})).status == status


def test_a_body_of_unstated_length_is_refused_as_it_passes_the_limit(connect):
    connection = connect("POST /api/v1/tokens/", {"Content-Type": "application/json", "Transfer-Encoding": "chunked"})
    connection.sendall(b"%x\r\n%s\r\n" % (3 * MB, b" " * 3 * MB))
    assert b"at most 2 MB" in answer(connection).read()


def test_visitors_unfinished_posts_share_one_small_allowance_that_users_do_not_need(server, connect):
    headers = {"Content-Type": "application/json", "Content-Length": str(2 * MB)}
    unfinished = [connect("POST /api/v1/tokens/", headers) for _ in range(8)]
    for connection in unfinished:
        connection.sendall(b" " * (2 * MB - 1))
    wait_until(lambda: len(select(unfinished, [], [], 0)[0]) >= 4, "the refusals")
    assert {answer(each).status for each in select(unfinished, [], [], 0)[0]} == {429}
    assert log_in(server.browser(), "gm").status_code == 302
    body = b'{"name": "Thule"}'.ljust(2 * MB)
    made(server.api("gm").post("campaigns/", content=iter([body]), headers={"Content-Type": "application/json"}))


def test_a_client_that_waits_for_leave_to_send_is_given_it(server, connect):
    headers = {"Content-Type": FILE, "Content-Length": str(9 * MB), "Expect": "100-continue", **server.login}
    assert connect("POST /api/v1/campaigns/import/", headers).recv(100).startswith(b"HTTP/1.1 100 ")


def test_more_idle_connections_than_there_are_files_keep_nobody_out(server, connect):
    oldest, *_ = [connect() for _ in range(300)]
    assert server.browser().get("/accounts/login/").status_code == 200
    with suppress(ConnectionResetError):
        assert oldest.recv(1) == b""


@pytest.mark.parametrize("ending", [b"", b"\r\n\r\n"], ids=["unfinished", "finished"])
def test_headers_past_32_kb_are_refused(connect, ending):
    connection = connect()
    connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + b"x" * 33_000 + ending)
    assert answer(connection).status == 431


def test_the_limit_on_headers_counts_each_request_of_a_connection_afresh(connect):
    connection, head = connect(), b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nCookie: "
    for size, ending, status in [(20_000, b"\r\n\r\n", 200)] * 2 + [(33_000, b"", 431)]:
        connection.sendall(head + b"x" * size + ending)
        reply = answer(connection)
        reply.read()
        assert reply.status == status


def test_a_garbled_request_is_refused_and_not_logged(connect):
    assert answer(connect("GET /", {"Cookie sessionid=secret": "\0"})).status == 400


def test_the_server_stops_cleanly_while_a_download_is_unread(tmp_path):
    with Site(tmp_path) as site:
        server = site.serve()
        site.add_users("gm")
        api = server.api("gm")
        campaign = made(api.post("campaigns/", json={"name": "Thule"}))["id"]
        site.shell(LONG_LOG.format(campaign))
        with api.stream("GET", f"campaigns/{campaign}/export/"):
            logged = server.log
            assert (server.stop(), server.log) == (0, logged)
