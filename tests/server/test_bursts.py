"""One visitor cannot stall the site. The slow work is held still while others are served, so nothing here is timed."""

import http.client
import json
import threading
from contextlib import ExitStack, closing
from select import select
from urllib.parse import urlencode

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.test import Client

from tests.notices.discord.discord_app import KEY, signed
from tests.servers import PASSWORD, InProcess, wait_until
from yaosc_web.accounts.models import User
from yaosc_web.accounts.tokens import issue_token
from yaosc_web.calculator.forms import CalculatorForm
from yaosc_web.hosting import proxies, throttles
from yaosc_web.hosting.allowances import Leases
from yaosc_web.server import scheduling
from yaosc_web.server.scheduling import MAX_FOR_AN_ADDRESS

pytestmark = pytest.mark.server
HOME, ELSEWHERE = "203.0.113.9", "198.51.100.1"
CSRF = "a" * 32
NEW = "a different phrase"
LOGIN = {"username": "ada", "password": PASSWORD}
PING = b'{"type": 1}'


class Held:
    """Makes a method wait until `release`, and notes the thread of each call."""

    def __init__(self, monkeypatch, owner, name):
        self.threads, self.released, method = [], threading.Event(), getattr(owner, name)

        def held(*args, **kwargs):
            self.threads.append(threading.current_thread().name)
            self.released.wait(120)
            return method(*args, **kwargs)

        monkeypatch.setattr(owner, name, held)

    def release(self):
        self.released.set()


class Site(ExitStack):
    """A server behind a proxy, so that a request can come from any address. Ada is logged in, and has a campaign."""

    def __init__(self, monkeypatch):
        super().__init__()
        self.monkeypatch = monkeypatch
        ada, client = User.objects.create_user("ada", password=PASSWORD), Client()
        client.force_login(ada)
        self.session = client.cookies["sessionid"].value
        self.token = issue_token(user=ada, name="test")[1]
        self.served = self.enter_context(InProcess(proxies.TrustedProxy(proxies.networks("127.0.0.1"), "X-Real-IP")))
        self.scheduler = self.served.server.scheduler
        campaign = json.load(self.as_ada("/api/v1/campaigns/", {"name": "Thule"}).getresponse())
        self.campaign = f"/campaigns/{campaign['id']}/"

    def hold(self, owner, name):
        held = Held(self.monkeypatch, owner, name)
        self.callback(held.release)
        return held

    def send(self, path, body=None, *, address=HOME, session="", token="", headers=()):
        """Sends a request, and does not wait for its response."""
        headers = {"X-Real-IP": address, "X-Forwarded-Proto": "http", **dict(headers)}
        headers |= {
            "Cookie": f"csrftoken={CSRF}; sessionid={session}",
            "Authorization": f"Bearer {token}" * bool(token),
        }
        if isinstance(body, dict) and path.startswith("/api/"):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        elif isinstance(body, dict):
            body = urlencode({**body, "csrfmiddlewaretoken": CSRF})
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection = self.enter_context(closing(http.client.HTTPConnection("127.0.0.1", self.served.port, timeout=60)))
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection

    def as_ada(self, path, body=None):
        return self.send(path, body, session=self.session, token=self.token)

    def serves_everyone_else(self):
        """Even at the address that the burst comes from."""
        wanted = {
            self.as_ada(f"/api/v1{self.campaign}advance/", {"amount": 1}): 201,
            self.as_ada(self.campaign): 200,
            self.send("/healthz"): 200,
            self.send("/static/app.css"): 200,
            self.send("/discord/interactions/", PING, headers=signed(PING)): 200,
            self.send("/accounts/login/", address=ELSEWHERE): 200,
        }
        return statuses(wanted) == list(wanted.values())


def statuses(connections):
    return [each.getresponse().status for each in connections]


def answered(connections, count):
    """Waits until so many have a response. Returns those, and the rest."""

    def ready():
        return select([each.sock for each in connections], [], [], 0)[0]

    wait_until(lambda: len(ready()) >= count, f"{count} responses", seconds=60)
    sockets = ready()
    return [each for each in connections if each.sock in sockets], [c for c in connections if c.sock not in sockets]


@pytest.fixture
def site(transactional_db, settings, monkeypatch):
    settings.RATE_LIMIT = 600
    settings.DISCORD_PUBLIC_KEY = KEY.public_key().public_bytes_raw()
    monkeypatch.setattr(throttles, "leases", Leases())
    with Site(monkeypatch) as site:
        yield site


@pytest.mark.parametrize(
    ("path", "succeeds", "words"),
    [("/accounts/login/", 302, b"<h1>Slow down a little</h1>"), ("/api/v1/tokens/", 201, b'"code": "throttled"')],
)
def test_a_burst_of_logins_takes_one_thread_whatever_its_cookies_and_the_excess_is_told_to_wait(
    site, path, succeeds, words
):
    hashing = site.hold(MD5PasswordHasher, "encode")
    burst = [site.send(path, LOGIN, session=f"madeup{n:026}", token=f"x{n}") for n in range(MAX_FOR_AN_ADDRESS + 5)]
    refused, waiting = answered(burst, 5)
    assert site.serves_everyone_else()
    assert (len(hashing.threads), len(refused)) == (1, 5)
    for reply in (each.getresponse() for each in refused):
        assert (reply.status, reply.getheader("Retry-After")) == (429, "10")
        assert words in reply.read()
    hashing.release()
    assert set(statuses(waiting)) == {succeeds}
    assert statuses([site.send(path, LOGIN)]) == [succeeds]


def test_a_table_of_twelve_at_one_address_who_all_tap_twice_all_log_in(site):
    names = [User.objects.create_user(f"player{n}", password=PASSWORD).username for n in range(12)]
    hashing = site.hold(MD5PasswordHasher, "encode")
    taps = [site.send("/accounts/login/", {"username": name, "password": PASSWORD}) for name in names * 2]
    wait_until(lambda: site.scheduler.accounts.pending[HOME] == 24, "all the taps", seconds=60)
    hashing.release()
    assert statuses(taps) == [302] * 24


def test_one_addresss_logins_leave_a_thread_for_another_addresss(site):
    hashing = site.hold(MD5PasswordHasher, "encode")
    for number in range(5):
        site.send("/accounts/login/", LOGIN, address=f"2001:db8::{number}")
    wait_until(lambda: site.scheduler.accounts.pending.total() == 5, "the burst", seconds=60)
    assert statuses([site.send("/accounts/login/", {}, address=ELSEWHERE)]) == [200]
    assert len(hashing.threads) <= 1


@pytest.fixture
def room_for_six(monkeypatch):
    monkeypatch.setattr(scheduling, "MAX_FOR_ALL_ADDRESSES", 6)


def test_logins_from_many_addresses_take_two_threads_and_a_bounded_queue(room_for_six, site):
    hashing = site.hold(MD5PasswordHasher, "encode")
    refused, _ = answered([site.send("/accounts/login/", LOGIN, address=f"192.0.2.{n}") for n in range(9)], 3)
    assert site.serves_everyone_else()
    assert statuses(refused) == [429] * 3
    assert len(hashing.threads) <= 2


@pytest.mark.parametrize("path", ["/odds/", "/api/v1/odds/"])
def test_a_burst_of_calculations_holds_up_no_member_no_login_and_no_health_check(site, path):
    calculating = site.hold(CalculatorForm, "odds")
    refused, _ = answered([site.send(path, session=f"madeup{n:026}") for n in range(MAX_FOR_AN_ADDRESS + 5)], 5)
    others = [site.as_ada(site.campaign), site.send("/healthz"), site.send("/accounts/login/", LOGIN)]
    others.append(site.send("/discord/interactions/", PING, headers=signed(PING)))
    assert statuses(others) == [200, 200, 302, 200]
    assert statuses(refused) == [429] * 5
    assert len(calculating.threads) <= 1


def test_all_of_a_users_sessions_have_one_share(site):
    calculating = site.hold(CalculatorForm, "odds")
    for _ in range(4):
        (client := Client()).force_login(User.objects.get())
        site.send("/odds/", session=client.cookies["sessionid"].value)
    wait_until(lambda: site.scheduler.reads.pending.total() == 4, "the burst", seconds=60)
    (client := Client()).force_login(User.objects.create_user("brin"))
    assert statuses([site.send("/", session=client.cookies["sessionid"].value)]) == [200]
    assert len(calculating.threads) <= 2


def test_a_request_that_discord_did_not_sign_waits_in_its_senders_share(site):
    hashing = site.hold(MD5PasswordHasher, "encode")
    site.send("/accounts/login/", LOGIN)
    wait_until(lambda: hashing.threads, "the login", seconds=60)
    forged = site.send("/discord/interactions/", PING, headers=signed(b"something else"))
    wait_until(lambda: site.scheduler.accounts.pending[HOME] == 2, "the forgery", seconds=60)
    hashing.release()
    assert statuses([forged]) == [401]


def test_with_no_rate_limit_a_burst_waits_and_is_not_refused(site, settings):
    settings.RATE_LIMIT = 0
    calculating = site.hold(CalculatorForm, "odds")
    burst = [site.send("/api/v1/odds/") for _ in range(MAX_FOR_AN_ADDRESS + 1)]
    wait_until(lambda: site.scheduler.public.pending[HOME] == len(burst), "the burst", seconds=60)
    calculating.release()
    assert set(statuses(burst)) == {200}


@pytest.mark.parametrize(
    ("path", "body", "logged_in"),
    [
        ("/accounts/signup/", {"username": "brin", "password1": NEW, "password2": NEW}, False),
        ("/accounts/login/", LOGIN, True),
        ("/accounts/password/", {"password": PASSWORD, "new_password1": NEW, "new_password2": NEW}, True),
        ("/accounts/email/", {"password": PASSWORD}, True),
        ("/accounts/delete/", {"password": "wrong"}, True),
        ("/api/v1/tokens/", LOGIN, True),
        ("/api/v1/account/password/", {"password": PASSWORD, "new_password": NEW}, True),
        ("/api/v1/account/email/", {"password": PASSWORD, "email": ""}, True),
        ("/api/v1/account/delete/", {"password": "wrong"}, True),
    ],
)
def test_a_password_is_never_hashed_on_a_thread_that_serves_play(site, path, body, logged_in):
    hashing = site.hold(MD5PasswordHasher, "encode")
    hashing.release()
    (site.as_ada if logged_in else site.send)(path, body).getresponse()
    assert {name.partition("_")[0] for name in hashing.threads} == {"accounts"}
