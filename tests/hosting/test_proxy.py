"""Online by each route, from the first account on."""

import re

import httpx
import pytest

from tests.hosting import routes
from tests.hosting.routes import NAME
from tests.playing import made
from tests.servers import PASSWORD, Site, following, free_port, log_in, submit

pytestmark = pytest.mark.server


@pytest.fixture(scope="module", params=[routes.caddy, routes.funnel, routes.render, routes.nginx])
def hosted(request, tmp_path_factory):
    port = free_port()
    with Site(tmp_path_factory.mktemp("hosted")) as site:
        trust = request.param(site, port)
        site.public = f"https://{NAME}"
        site.visitor = lambda source="127.0.0.1", **headers: site.server.browser(
            base_url=f"https://127.0.0.1:{port}",
            transport=httpx.HTTPTransport(verify=trust, local_address=source),
            headers={"Host": NAME, **headers},
            event_hooks={"request": [lambda sent: sent.extensions.update(sni_hostname=NAME)]},
        )
        code = site.environment.get("YAOSC_SETUP_CODE") or re.search(r"\?code=(\S+)", site.server.log)[1]
        assert sign_up(site, "stranger").status_code == 200
        assert sign_up(site, "gm", code=code).status_code == 302
        token = site.visitor().post("/api/v1/tokens/", json={"username": "gm", "password": PASSWORD})
        site.tokens["gm"] = made(token)["token"]
        yield site


def sign_up(site, username, **fields):
    fields |= {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    return submit(site.visitor(Origin=site.public), "/accounts/signup/", **fields)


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


def test_a_large_file_passes_through_the_proxy_whole(hosted):
    gm = hosted.visitor(Authorization=f"Bearer {hosted.tokens['gm']}")
    campaign = made(gm.post("/api/v1/campaigns/", json={"name": "Thule"}))["id"]
    export = gm.get(f"/api/v1/campaigns/{campaign}/export/").content
    padded = export.replace(b"{", b"{" + b" " * 30 * 2**20, 1)
    assert made(gm.post("/api/v1/campaigns/import/", files={"file": padded}))["name"] == "Thule"


def test_another_name_or_a_form_from_another_site_is_refused(hosted):
    reply = hosted.visitor(Host="other.example").get("/accounts/login/")
    # Caddy itself answers another name, with nothing.
    assert reply.status_code == 400 or reply.content == b""
    elsewhere = hosted.visitor(Origin="https://other.example")
    assert submit(elsewhere, "/accounts/login/", username="gm", password=PASSWORD).status_code == 403


def test_visitors_are_told_apart_by_the_proxys_word_and_not_by_their_own(hosted):
    for n in range(10):
        stranger = hosted.visitor("127.0.0.2", **dict.fromkeys(["X-Forwarded-For", "CF-Connecting-IP"], f"192.0.2.{n}"))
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
