import gzip
import logging
from types import SimpleNamespace

import ifaddr
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection

from yaosc_web.accounts.models import User
from yaosc_web.hosting.logs import SecretFreeFormatter
from yaosc_web.hosting.network import home_network_addresses

pytestmark = pytest.mark.django_db
JSON = "application/json"
MB = 1024 * 1024


def test_pages_are_compressed_and_may_load_nothing_from_elsewhere(client):
    response = client.get("/accounts/login/", HTTP_ACCEPT_ENCODING="gzip")
    assert b"Log in" in gzip.decompress(response.content)
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("path", "kind", "limit"),
    [
        ("/api/v1/tokens/", JSON, 2),
        ("/api/v1/campaigns/import/", JSON, 2),
        ("/api/v1/campaigns/1/characters/import/", "multipart/form-data; boundary=x", 10),
        ("/api/v1/campaigns/import/", "multipart/form-data; boundary=x", 200),
    ],
)
def test_a_body_past_its_limit_is_refused_unread(client, path, kind, limit):
    response = client.generic("POST", path, "x", kind, CONTENT_LENGTH=str(limit * MB + 20_000))
    assert (response.status_code, response.json()["code"]) == (413, "too_large")
    assert f"at most {limit} MB" in response.json()["detail"]


@pytest.mark.parametrize(("size", "status"), [(10 * MB, 200), (11 * MB, 413)])
def test_a_page_takes_a_file_of_exactly_the_limit(client, size, status):
    assert client.post("/accounts/login/", {"file": SimpleUploadedFile("f", b"x" * size)}).status_code == status


@pytest.mark.parametrize("address", ["/accounts/reset/a%00/b/", "/accounts/login/?next=%00", "/api/v1/tokens/?%00=1"])
def test_a_nul_in_an_address_is_a_400(client, address):
    response = client.get(address)
    assert (response.status_code, "NUL" in response.text) == (400, True)


def test_a_refusal_reaches_a_pages_script_as_a_complaint_for_the_tray(client):
    response = client.get("/accounts/login/?next=%00", headers={"HX-Request": "true"})
    assert (response.status_code, response["HX-Retarget"]) == (400, "#tray-body")
    assert "<html" not in response.text


def test_a_nul_in_a_form_names_its_field(client):
    response = client.post("/accounts/login/", {"username": "a", "password": "b", "next": "\0"})
    assert response.status_code == 400
    assert "next" in response.text


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (rb'{"skills": [{"name": "a\u0000"}]}', "skills"),
        (rb'{"role": "\ud800"}', "role"),
        (rb'{"\ud800": 1}', "non_field_errors"),
        (b'{"deep": ' + b"[" * 50 + b"]" * 50 + b"}", "deep"),
        (b"[" * 15_000, "JSON"),
        (b'{"a": NaN}', "JSON"),
        (b'{"a": "\xff"}', "JSON"),
        (b"[]", "object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_json_that_cannot_be_stored_is_a_400_that_says_where(client, body, named):
    response = client.generic("POST", "/api/v1/tokens/", body, JSON)
    assert response.status_code == 400
    assert named in response.text


@pytest.mark.parametrize(
    ("host", "status"),
    [("192.168.1.20:8000", 200), ("[fd00::1]", 200), ("laptop", 200), ("laptop.local", 200), ("other.example", 400)],
)
def test_on_a_home_network_only_home_names_are_served(client, settings, host, status):
    settings.ALLOWED_HOSTS = ["*"]
    assert client.get("/accounts/login/", HTTP_HOST=host).status_code == status


def test_an_unknown_name_is_told_the_setting_but_may_ask_after_the_servers_health(client):
    assert "YAOSC_PUBLIC_URL" in client.get("/accounts/login/", HTTP_HOST="other.example").text
    assert client.get("/healthz", HTTP_HOST="10.1.2.3:8000").status_code == 200


@pytest.mark.parametrize("path", ["/healthz", "/accounts/", "/api/v1/tokens/"])
def test_without_the_database_the_answer_is_503(client, path):
    def fail(*query):
        raise OperationalError("gone")

    client.force_login(User.objects.create_user("ada"))
    with connection.execute_wrapper(fail):
        assert client.get(path, HTTP_AUTHORIZATION="Bearer x").status_code == 503


def test_the_wifi_address_comes_before_a_vpns_or_a_containers(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "192.168.0.1",
        "wg0": "10.8.0.2",
        "wlan0": "192.168.1.20",
        "x": "169.254.1.1",
    }
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert home_network_addresses() == ["192.168.1.20", "10.8.0.2", "192.168.0.1"]


@pytest.mark.parametrize(
    "line",
    [
        "Internal Server Error: /join/SECRET/",
        "GET /accounts/signup/?next=%2Fjoin%2FSECRET%2F",
        "POST /api/v1/invites/SECRET/accept/",
        "Forbidden: /accounts/reset/MQ/SECRET/",
        "HTTP Request: POST https://discord.com/api/v10/webhooks/123/SECRET?wait=true",
        "Authorization: Bearer SECRET",
        "yaosc_SECRET" + "0" * 58,
    ],
)
def test_a_secret_is_hidden_in_a_log_message_and_in_its_traceback(line):
    record = logging.LogRecord("any", logging.ERROR, "", 0, "%s", (line,), (ValueError, ValueError(line), None))
    text = SecretFreeFormatter().format(record)
    assert "SECRET" not in text
    assert text.count("[hidden]") == 2
