import pytest
from django.test import Client

pytestmark = pytest.mark.django_db
LOGIN = "/accounts/login/"


@pytest.fixture
def public(settings):
    settings.PUBLIC_URL, settings.BEHIND_TLS_PROXY = "https://thule.example", True
    settings.ALLOWED_HOSTS, settings.CSRF_TRUSTED_ORIGINS = ["localhost", "thule.example"], [settings.PUBLIC_URL]


def test_a_tunnel_to_a_server_that_has_no_address_is_told_the_very_address_to_set(client):
    reply = client.get(LOGIN, headers={"Host": "desk.tail1.ts.net", "X-Forwarded-Proto": "https"})
    assert reply.status_code == 400
    assert "goes by https://desk.tail1.ts.net. Its host should set YAOSC_PUBLIC_URL" in reply.text


def test_nobody_in_a_tunnel_passes_for_the_servers_own_computer(client, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    assert client.get(LOGIN, headers={"Host": "localhost"}).status_code == 200
    assert client.get(LOGIN, headers={"Host": "localhost", "X-Forwarded-Proto": "https"}).status_code == 400


def test_another_name_is_told_where_the_site_is_as_plain_text(client, public):
    reply = client.get(LOGIN, headers={"Host": "<b>old.example"})
    assert "is at https://thule.example, and you came to http://&lt;b&gt;old.example" in reply.text
    assert "YAOSC_PUBLIC_URL" in reply.text
    assert 'href="https://thule.example/">Go to your home page' in reply.text


def test_the_refusal_may_fetch_its_stylesheet(client):
    assert client.get("/static/app.css", headers={"Host": "old.example"}).status_code == 200


@pytest.mark.parametrize(("origin", "told"), [("http://localhost:8000", True), ("https://thule.example", False)])
def test_a_form_from_another_address_is_told_the_setting_and_a_stale_one_is_not(public, origin, told):
    reply = Client(enforce_csrf_checks=True).post(LOGIN, headers={"Host": "localhost:8000", "Origin": origin})
    assert reply.status_code == 403
    assert ("YAOSC_PUBLIC_URL" in reply.text, "out of date" in reply.text) == (told, not told)
