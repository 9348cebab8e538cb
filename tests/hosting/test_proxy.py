"""Behind a real nginx, set up with the very lines that the manual gives."""

import re
import socket
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.hosting.playing import made
from tests.servers import PASSWORD, Site, certify, following, free_port, log_in, submit, wait_until

pytestmark = pytest.mark.server
MANUAL = Path(__file__).parents[2] / "docs" / "hosting.md"
# Not one of the names that a server answers to anyway. It is only ever sent as a header, and never looked up.
NAME = "downtime.example.org"


def start_nginx(site, port, upstream):
    folder = site.folder
    certify(folder)
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace("http://127.0.0.1:8000", upstream)
    block = block.replace(f"/etc/letsencrypt/live/{NAME}", str(folder))
    scratch = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}} http {{ {scratch} {block} }}"
    )
    nginx = site.enter_context(subprocess.Popen(["nginx", "-e", "stderr", "-c", str(folder / "nginx.conf")]))
    site.callback(nginx.terminate)

    def listening():
        assert nginx.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listening, "nginx")


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    port = free_port()
    with Site(tmp_path_factory.mktemp("hosted"), YAOSC_PUBLIC_URL=f"https://{NAME}:{port}") as site:
        server = site.serve()
        site.add_users("gm")
        start_nginx(site, port, server.url)
        trust = ssl.create_default_context(cafile=site.folder / "fullchain.pem")
        site.public = f"https://{NAME}:{port}"
        site.visitor = lambda source="127.0.0.1", **headers: server.browser(
            base_url=f"https://127.0.0.1:{port}",
            transport=httpx.HTTPTransport(verify=trust, local_address=source),
            headers={"Host": f"{NAME}:{port}", **headers},
        )
        yield site


def test_the_deployment_check_finds_nothing(hosted):
    assert "no issues" in hosted.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_an_invite_link_is_the_public_one_and_leads_through_sign_up_with_secure_cookies(hosted):
    gm = hosted.visitor(Authorization=f"Bearer {hosted.tokens['gm']}")
    campaign = f"/api/v1/campaigns/{made(gm.post('/api/v1/campaigns/', json={'name': 'Thule'}))['id']}/"
    invite = made(gm.post(f"{campaign}invites/", json={"role": "player"}))
    path = f"/join/{invite['code']}/"
    assert invite["url"] == hosted.public + path

    player = hosted.visitor(Origin=hosted.public)
    reply = submit(player, f"/accounts/signup/?next={path}", username="ada", password1=PASSWORD, password2=PASSWORD)
    assert reply.headers["Location"] == f"/campaigns/{campaign.split('/')[-2]}/"
    assert "max-age=31536000" in reply.headers["Strict-Transport-Security"]
    assert {cookie.name for cookie in player.cookies.jar if cookie.secure} >= {"sessionid", "csrftoken"}
    assert "ada" in [member["username"] for member in gm.get(f"{campaign}members/").json()["results"]]


def test_each_change_passes_through_the_proxy_as_it_happens(hosted):
    gm = hosted.visitor(Authorization=f"Bearer {hosted.tokens['gm']}", Origin=hosted.public)
    log_in(gm, "gm")
    campaign = made(gm.post("/api/v1/campaigns/", json={"name": "Thule"}))["id"]
    with following(gm) as events:
        version = next(events)[campaign]
        gm.patch(f"/api/v1/campaigns/{campaign}/", json={"name": "Ultima Thule"})
        assert next(events)[campaign] == version + 1


def test_another_name_or_a_form_from_another_site_is_refused(hosted):
    assert hosted.visitor(Host="other.example").get("/accounts/login/").status_code == 400
    elsewhere = hosted.visitor(Origin="https://other.example")
    assert submit(elsewhere, "/accounts/login/", username="gm", password=PASSWORD).status_code == 403


def test_visitors_are_told_apart_by_the_proxys_word_and_not_by_their_own(hosted):
    for n in range(10):
        stranger = hosted.visitor("127.0.0.2", **{"X-Forwarded-For": f"10.0.0.{n}"})
        reply = stranger.post("/api/v1/tokens/", json={"username": "gm", "password": "wrong"})
    assert reply.status_code == 429
    made(hosted.visitor("127.0.0.3").post("/api/v1/tokens/", json={"username": "gm", "password": PASSWORD}))


@pytest.mark.parametrize(("host", "proxy"), [("127.0.0.1", "127.0.0.0/31"), ("::", "127.0.0.1")])
def test_a_real_server_believes_its_proxy_and_nobody_else(sqlite_site, host, proxy):
    server = sqlite_site.serve("--host", host, YAOSC_PUBLIC_URL=f"https://{NAME}", YAOSC_TRUSTED_PROXY=proxy)

    def ninth_guess(source):
        browser = server.browser(transport=httpx.HTTPTransport(local_address=source))
        for n in range(9):
            headers = {"X-Forwarded-For": f"203.0.113.{n}"}
            reply = browser.post("/api/v1/tokens/", json={"username": "gm", "password": "wrong"}, headers=headers)
        return reply.status_code

    assert (ninth_guess("127.0.0.1"), ninth_guess("127.0.0.2")) == (400, 429)
