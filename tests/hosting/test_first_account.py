"""A public site's first minute, on real servers."""

import gzip
import re
from pathlib import Path

import pytest

from tests.servers import PASSWORD

pytestmark = pytest.mark.server
PUBLIC = "https://downtime.example.org"


def sign_up(server, username, code):
    # Its cookies are for https alone, so this client must name them itself.
    token = "a" * 32
    fields = {"username": username, "password1": PASSWORD, "password2": PASSWORD, "csrfmiddlewaretoken": token}
    headers = {"Origin": PUBLIC, "Cookie": f"csrftoken={token}"}
    return server.browser().post("/accounts/signup/", data={**fields, "code": code}, headers=headers).status_code


def test_every_copy_prints_one_link_and_after_its_use_sign_up_is_by_invite(either_site):
    first, second = [each.ready() for each in [either_site.start(YAOSC_PUBLIC_URL=PUBLIC) for _ in range(2)]]
    (code,) = {re.search(rf"{PUBLIC}/accounts/signup/\?code=(\S+)", each.log)[1] for each in (first, second)}
    assert sign_up(first, "stranger", "") == 200
    assert sign_up(second, "morgan", code) == 302
    assert sign_up(first, "stranger", code) == 403
    later = either_site.serve(YAOSC_PUBLIC_URL=PUBLIC, YAOSC_SIGNUP="open")
    assert "first account" not in later.log
    assert sign_up(later, "stranger", "") == 302


def test_the_hosts_own_code_is_never_printed(sqlite_site):
    code = "B0jrphAPOY7pg92/AN0c9MN4yecczLMdwnx4OkG+1KU="
    server = sqlite_site.serve(YAOSC_PUBLIC_URL=PUBLIC, YAOSC_SETUP_CODE=code)
    assert sign_up(server, "morgan", code) == 302
    assert "YAOSC_SETUP_CODE" in server.log
    assert code[:10] not in server.log


def test_an_upgraded_site_has_no_host_until_one_is_named(sqlite_site):
    frozen = Path(__file__).parents[1] / "fixtures" / "1.1.0" / "database.sqlite3.gz"
    sqlite_site.data.mkdir()
    (sqlite_site.data / "yaosc.sqlite3").write_bytes(gzip.decompress(frozen.read_bytes()))
    server = sqlite_site.serve(YAOSC_PUBLIC_URL=PUBLIC, YAOSC_SIGNUP="open")
    assert ("has no host" in server.log, "first account" in server.log) == (True, False)
    assert sign_up(server, "newcomer", "") == 302
    assert "has no host" in sqlite_site.run("host").stdout
    assert "open to newcomer." in sqlite_site.run("host", "newcomer").stdout
