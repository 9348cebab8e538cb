import itertools
import os
import re
import socket
import stat
import sys
from urllib.parse import urlsplit

import pytest

from tests.playing import begin, made
from tests.servers import MANAGE, PASSWORD, log_in, submit

pytestmark = pytest.mark.server


def test_a_first_start_needs_no_settings_and_a_login_outlasts_a_restart(sqlite_site):
    server = sqlite_site.start().ready()
    assert f"{server.url}/" in server.log
    browser = server.browser()
    signed_up = submit(browser, "/accounts/signup/", username="ada", password1=PASSWORD, password2=PASSWORD)
    assert signed_up.status_code == 302
    if os.name == "posix":
        assert {
            stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [sqlite_site.data, *sqlite_site.data.iterdir()]
        } == {0}
        assert server.stop() == 0
    server.kill()
    sqlite_site.serve(port=server.port)
    assert browser.get("/accounts/").status_code == 200
    assert not (sqlite_site.data / "backups").exists()


def test_a_plain_wsgi_server_can_load_the_application(sqlite_site):
    sqlite_site.run("migrate")
    sqlite_site.command = [sys.executable, "-c"]
    assert sqlite_site.run("from yaosc_web.wsgi import application; print(callable(application))").stdout == "True\n"


def test_a_first_visit_is_under_150_kb_and_its_files_are_never_fetched_again(sqlite_site):
    browser = sqlite_site.serve().browser(headers={"Accept-Encoding": "gzip"})
    page = browser.get("/", follow_redirects=True)
    files = [browser.get(path) for path in set(re.findall(r'"(/static/[^"]+)"', page.text))]
    styles = [file for file in files if file.url.path.endswith(".css")]
    assert {style.headers["Content-Encoding"] for style in styles} == {"gzip"}
    for style in styles:
        files += [browser.get(style.url.join(path)) for path in re.findall(r'url\("(?!data:)([^"]+)"\)', style.text)]
    assert all("immutable" in file.headers["Cache-Control"] for file in files)
    assert sum(reply.num_bytes_downloaded for reply in [page, *{file.url: file for file in files}.values()]) < 150_000


def test_a_taken_port_or_a_bad_setting_gets_a_sentence(sqlite_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        failures = {"is taken": sqlite_site.run("serve", "--port", port, check=False)}
    failures["YAOSC_RATE_LIMIT must be"] = sqlite_site.run("serve", check=False, YAOSC_RATE_LIMIT="lots")
    for words, failure in failures.items():
        assert failure.returncode == 1
        assert words in failure.stderr
        assert "Traceback" not in failure.stderr


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes.")
@pytest.mark.parametrize("name", [".", "yaosc.sqlite3", "static.lock"])
def test_a_read_only_data_folder_or_file_gets_a_sentence(sqlite_site, name):
    sqlite_site.run("migrate")
    if os.geteuid() == 0:
        # Root ignores modes, unless it gives up the right to.
        sqlite_site.command = ["setpriv", "--bounding-set=-dac_override", *MANAGE]
    path = sqlite_site.data / name
    path.touch()
    # Without the sticky bit, the server would simply make its own folder writable.
    path.chmod(0o1500)
    server = sqlite_site.start(YAOSC_SECRET_KEY="k" * 50)
    assert server.process.wait(120) == 1
    assert str(path) in server.log
    assert "Traceback" not in server.log


def test_a_secret_key_may_begin_with_a_dollar(sqlite_site):
    key = "$" + "k" * 50
    sqlite_site.environment["YAOSC_SECRET_KEY"] = key
    assert sqlite_site.shell("from django.conf import settings; print(settings.SECRET_KEY)").strip() == key


def test_the_forgotten_password_page_names_a_command_whose_link_leads_to_this_server(sqlite_site):
    server = sqlite_site.serve()
    sqlite_site.add_users("gm")
    assert "uv run manage.py reset_link" in server.browser().get("/accounts/forgotten/").text
    link = sqlite_site.run("reset_link", "gm").stdout.strip()
    assert link.startswith(f"{server.url}/")
    assert "Choose a password</h1>" in server.browser().get(link, follow_redirects=True).text


def test_on_the_home_network_an_invite_made_at_the_laptop_points_where_phones_can_go(sqlite_site):
    server = sqlite_site.serve("--host", "0.0.0.0")
    sqlite_site.add_users("gm")
    phone = server.browser(headers={"Host": f"192.168.1.20:{server.port}"})
    assert phone.get("/accounts/login/").status_code == 200
    assert phone.get("/accounts/login/", headers={"Host": "other.example"}).status_code == 400
    api = server.api("gm")
    campaign = made(api.post("campaigns/", json={"name": "Thule"}))
    invite = made(api.post(f"campaigns/{campaign['id']}/invites/", json={"role": "player"}))
    printed = re.search(r"On your network: (http://\S+)", server.log)
    assert invite["url"].startswith(printed[1] if printed else server.url)


def test_a_forwarded_header_from_a_visitor_gives_no_more_guesses(sqlite_site):
    browser = sqlite_site.serve().browser()
    guess = {"username": "gm", "password": "wrong"}
    replies = [
        browser.post("/api/v1/tokens/", json=guess, headers={"X-Forwarded-For": f"10.0.0.{n}"}) for n in range(10)
    ]
    assert replies[-1].status_code == 429


def test_the_log_holds_no_secret_even_when_a_request_fails(sqlite_site):
    server, game = begin(sqlite_site)
    api = server.api("gm")
    code = made(api.post(f"{game.path}invites/", json={"role": "gm"}))["code"]
    link = urlsplit(sqlite_site.run("reset_link", "gm").stdout.strip()).path
    log_in(server.browser(), "gm")
    # A form posted without its CSRF token is logged with its path.
    assert {server.browser().post(path).status_code for path in (f"/join/{code}/", link)} == {403}
    sqlite_site.shell("from django.db import connection; connection.cursor().execute('DROP TABLE campaigns_invite')")
    assert api.post(f"invites/{code}/accept/").status_code >= 500
    assert server.log.count("[hidden]") >= 3
    for secret in (code, link.split("/")[-2], sqlite_site.tokens["gm"], PASSWORD):
        assert secret not in server.log


def test_no_claimed_charset_gives_a_server_error(sqlite_site):
    browser = sqlite_site.serve().browser(cookies={"csrftoken": "x" * 32})
    kinds = ["application/json", "application/x-www-form-urlencoded", "multipart/form-data; boundary=x"]
    claims = ["charset=hex", "charset=utf-16", "charset=unicode_escape", "name*=unheard-of''%41"]
    body = b"--x\r\nContent-Disposition: form-data; name*=unheard-of''%41\r\n\r\n\\ud800\r\n--x--\r\n"
    for path, kind, claim in itertools.product(["/api/v1/tokens/", "/accounts/login/"], kinds, claims):
        reply = browser.post(f"{path}?a=b", content=body, headers={"Content-Type": f"{kind}; {claim}"})
        assert 400 <= reply.status_code < 500, (path, kind, claim)
