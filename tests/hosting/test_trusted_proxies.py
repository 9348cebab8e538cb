import pytest
from django.core.exceptions import ImproperlyConfigured

from yaosc_web.hosting import proxies

VISITOR = "203.0.113.9"


def seen(setting, peer, listening="::", header="X-Forwarded-For", **headers):
    trusted = proxies.trusted_at(listening, proxies.networks(setting))
    environ = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": f"198.51.100.1, {VISITOR}", **headers}
    proxies.TrustedProxy(trusted, proxies.header_name(header)).apply_headers(environ)
    return environ


@pytest.mark.parametrize(
    ("setting", "proxy", "stranger"),
    [
        ("", "::1", "10.0.0.5"),
        ("", "::ffff:127.0.0.1", "::ffff:10.0.0.5"),
        ("10.0.0.5", "::ffff:10.0.0.5", "127.0.0.1"),
        ("::ffff:10.0.0.5", "::ffff:10.0.0.5", "::ffff:10.0.0.6"),
        ("172.16.0.1/12", "172.18.0.2", "172.32.0.2"),
        ("10.0.0.5, FD00:0::/8", "fd12::2", "2001:db8::1"),
    ],
)
def test_only_a_proxy_that_the_setting_covers_is_believed(setting, proxy, stranger):
    assert (seen(setting, proxy)["REMOTE_ADDR"], seen(setting, stranger)["REMOTE_ADDR"]) == (VISITOR, stranger)


def test_a_star_believes_anyone():
    assert {seen("*", peer)["REMOTE_ADDR"] for peer in ("10.0.0.5", "2001:db8::1")} == {VISITOR}


def test_a_proxy_on_this_computer_is_believed_at_the_address_on_which_the_server_listens():
    assert seen("", "192.168.1.20", "192.168.1.20")["REMOTE_ADDR"] == VISITOR


@pytest.mark.parametrize(
    ("written", "address"),
    [(f"{VISITOR}:4711", VISITOR), ("[2001:db8::1]:4711", "2001:db8::1"), (f"::ffff:{VISITOR}", f"::ffff:{VISITOR}")],
)
def test_a_visitors_address_is_read_however_the_proxy_writes_it(written, address):
    assert seen("", "::1", HTTP_X_FORWARDED_FOR=written)["REMOTE_ADDR"] == address


def test_only_the_header_that_the_host_names_is_read_and_only_from_the_proxy():
    sent = {"header": " cf-connecting-IP", "HTTP_CF_CONNECTING_IP": "2001:db8::7"}
    assert seen("", "::1", **sent)["REMOTE_ADDR"] == "2001:db8::7"
    assert seen("", "10.0.0.5", **sent)["REMOTE_ADDR"] == "10.0.0.5"
    assert seen("", "::1", header="CF-Connecting-IP")["REMOTE_ADDR"] == "::1"


@pytest.mark.parametrize("setting", ["HTTP_X_REAL_IP", "X-Real-IP:", "X-Real-IP, Forwarded"])
def test_a_header_that_could_never_arrive_is_refused_by_name(setting):
    with pytest.raises(ImproperlyConfigured, match="YAOSC_CLIENT_IP_HEADER"):
        proxies.header_name(setting)


def test_a_visit_is_secure_unless_the_proxy_says_otherwise():
    assert seen("", "::1")["wsgi.url_scheme"] == "https"
    assert seen("", "::1", HTTP_X_FORWARDED_PROTO="http")["wsgi.url_scheme"] == "http"


@pytest.mark.parametrize(
    ("setting", "listening"), [("nginx", "::"), ("10.0.0.0/33", "::"), ("::1", "0.0.0.0"), ("127.0.0.1", "::1")]
)
def test_a_proxy_that_could_never_match_is_refused_by_name(setting, listening):
    with pytest.raises(ImproperlyConfigured, match="YAOSC_TRUSTED_PROXY"):
        seen(setting, "::1", listening)
