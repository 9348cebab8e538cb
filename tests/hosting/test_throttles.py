from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connections
from django.test import Client

from tests.clocks import let_pass
from yaosc_web.accounts.models import User
from yaosc_web.accounts.tokens import issue_token
from yaosc_web.accounts.views import SIGNUPS_A_MINUTE
from yaosc_web.hosting import throttles
from yaosc_web.hosting.allowances import Exhausted, Leases
from yaosc_web.hosting.models import Allowance

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def fresh_leases(monkeypatch):
    monkeypatch.setattr(throttles, "leases", Leases())


def admitted(leases, limit):
    try:
        leases.spend("ada", limit=limit)
    except Exhausted:
        return False
    return True


def logged_in(name):
    user = User.objects.create_user(name)
    client = Client(headers={"Authorization": f"Bearer {issue_token(user=user, name='test')[1]}"})
    client.force_login(user)
    return client


def test_pages_and_api_share_one_users_limit_for_one_minute(settings, monkeypatch):
    settings.RATE_LIMIT = 4
    ada, paths = logged_in("ada"), ["/accounts/", "/api/v1/account/"]
    replies = [ada.get(path) for path in paths * 3]
    assert [reply.status_code for reply in replies] == [200] * 4 + [429] * 2
    assert all(0 < int(reply["Retry-After"]) <= 60 for reply in replies[4:])
    assert logged_in("brin").get("/accounts/").status_code == 200
    let_pass(monkeypatch, seconds=60)
    assert ada.get("/accounts/").status_code == 200


def test_a_limit_of_0_is_no_limit(settings, client):
    settings.RATE_LIMIT = 0
    assert {client.post("/accounts/signup/").status_code for _ in range(SIGNUPS_A_MINUTE + 1)} == {200}


def test_visitors_are_counted_by_address_and_an_ipv6_network_is_one_address(settings, client):
    settings.RATE_LIMIT = 600
    addresses = [f"2001:db8::{n}" for n in range(SIGNUPS_A_MINUTE + 1)] + ["2001:db8:1::1"]
    statuses = [client.post("/accounts/signup/", REMOTE_ADDR=address).status_code for address in addresses]
    assert statuses == [200] * SIGNUPS_A_MINUTE + [429, 200]


def test_most_requests_cost_no_query_whether_admitted_or_refused(django_assert_num_queries):
    leases = Leases()
    assert admitted(leases, 600)
    with django_assert_num_queries(0):
        assert all(admitted(leases, 600) for _ in range(29))
    assert sum(admitted(leases, 600) for _ in range(571)) == 570
    with django_assert_num_queries(0):
        assert not admitted(leases, 600)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("copies", "limit"), [(1, 7), (1, 103), (3, 7), (3, 103)])
def test_simultaneous_requests_to_any_number_of_copies_get_exactly_the_limit(copies, limit):
    servers = [Leases() for _ in range(copies)]

    def hammer(n):
        with closing(connections["default"]):
            return sum(admitted(servers[n % copies], limit) for _ in range(limit))

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(hammer, range(6))) == limit


def test_old_counts_are_swept_away(monkeypatch):
    leases = Leases()
    leases.spend("once", limit=5)
    let_pass(monkeypatch, minutes=3)
    leases.spend("again", limit=5)
    assert Allowance.objects.count() == 1
