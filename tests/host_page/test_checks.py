"""What the host's check finds in each set-up, and the setting that it names for each fault."""

from types import SimpleNamespace

import pytest
from django.test import RequestFactory
from django.utils import timezone

from tests.clocks import let_pass
from yaosc_web.accounts.models import User
from yaosc_web.background import Background
from yaosc_web.host_page import checks
from yaosc_web.hosting.backups import dated_file

# It is only ever sent as a header, and the addresses are only ever compared.
NAME, PHONE, EDGE = "downtime.example.org", "93.184.216.34", "93.184.216.99"


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_DIR, settings.ALLOWED_HOSTS = tmp_path, ["*"]


def request(seen="127.0.0.1", **headers):
    return RequestFactory().get("/host/", REMOTE_ADDR=seen, headers=headers)


@pytest.mark.parametrize(
    ("public", "used", "state", "words"),
    [
        ("", "localhost:8000", "note", "--host 0.0.0.0"),
        ("", "192.168.1.20:8000", "fine", ""),
        ("http://192.168.1.20:8000", "192.168.1.20:8000", "fine", ""),
        ("http://192.168.1.20:8000", "localhost:8000", "note", "phone"),
        (f"http://{NAME}", f"{NAME}:8000", "fault", f"YAOSC_PUBLIC_URL to http://{NAME}:8000"),
    ],
)
def test_the_address_is_held_against_the_setting(settings, public, used, state, words):
    settings.PUBLIC_URL = public
    finding = checks.address(request(Host=used))
    assert (finding.state, words in finding.advice) == (state, True)


def test_plain_http_is_a_fault_only_from_outside(settings):
    visits = [request("192.168.1.7"), request(PHONE), request(f"::ffff:{PHONE}"), request(X_Forwarded_For=PHONE)]
    assert [checks.https(each).state for each in visits] == ["note", "fault", "fault", "fault"]
    settings.BEHIND_TLS_PROXY = True
    assert checks.https(request(PHONE)).state == "fine"


@pytest.mark.parametrize(
    ("seen", "headers", "state", "words"),
    [
        (PHONE, {"X-Forwarded-For": f"10.0.0.1, {PHONE}:4711"}, "fine", ""),
        ("10.0.0.5", {"X-Forwarded-For": PHONE}, "fault", "Add 10.0.0.5 to YAOSC_TRUSTED_PROXY"),
        ("10.0.0.5", {"X-Forwarded-For": "110.0.0.55"}, "fault", "Add 10.0.0.5 to YAOSC_TRUSTED_PROXY"),
        ("127.0.0.1", {}, "fault", "Have the proxy send X-Forwarded-For"),
        (EDGE, {"X-Forwarded-For": EDGE, "CF-Connecting-IP": PHONE}, "fault", "_IP_HEADER=CF-Connecting-IP"),
        ("10.1.2.3", {"X-Forwarded-For": f"{PHONE}, 10.1.2.3"}, "note", "YAOSC_CLIENT_IP_HEADER"),
    ],
)
def test_a_proxy_that_is_taken_for_the_visitor_is_found(settings, seen, headers, state, words):
    settings.BEHIND_TLS_PROXY = True
    finding = checks.visitor(request(seen, **headers))
    assert (finding.state, seen in finding.found, words in finding.advice) == (state, True, True)


def test_a_disk_with_no_room_for_a_backup_is_a_fault(db, monkeypatch):
    for megabytes, state in ((5000, "fine"), (100, "fault")):
        monkeypatch.setattr("shutil.disk_usage", lambda _, free=megabytes * 2**20: SimpleNamespace(free=free))
        assert checks.disk().state == state


def test_a_tick_that_nothing_makes_is_a_fault_until_it_is_made(game, monkeypatch):
    game.gm.patch("schedule/", amount=1, weekdays=list(range(7)))
    assert checks.last_tick().state == "fine"
    let_pass(monkeypatch, days=2)
    assert checks.last_tick().state == "fault"
    Background().make_round()
    assert (checks.last_tick().state, checks.last_tick().when is None) == ("fine", False)


def test_a_backup_is_missed_after_a_day_and_replaced_data_does_not_count_as_one(game, settings, monkeypatch):
    settings.DAILY_BACKUPS = True
    User.objects.update(date_joined=timezone.now())
    dated_file("before-restore").touch()
    assert checks.last_backup().state == "note"
    let_pass(monkeypatch, minutes=3)
    assert checks.last_backup().state == "fault"
    dated_file("daily").touch()
    assert checks.last_backup().state == "fine"
    let_pass(monkeypatch, days=2)
    settings.DAILY_BACKUPS = False
    assert (checks.last_backup().state, "YAOSC_BACKUPS=daily" in checks.last_backup().advice) == ("fault", True)


def test_debug_mode_is_a_fault(db, settings):
    settings.DEBUG = True
    assert "YAOSC_DEBUG" in checks.findings(request())[0][2].advice
