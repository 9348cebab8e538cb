"""Devices, and the way from the outbox to them."""

import sqlite3
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from campaigns.models import Campaign
from tests.cast import PASSWORD
from tests.clocks import let_pass
from tests.newcomers import gms_code, newcomer, with_code
from tests.notices.push.sending import send_all, told
from tests.notices.push.stand_in import SWITCH, Phone, decode, encode
from tests.servers import log_in, submit, wait_until
from yaosc_web.notices.push import actions, client, outbox
from yaosc_web.notices.push.models import Device, Subscription

NEWS = "gm answered Ilse: Yes."


@pytest.fixture
def game(game, service):
    game.ilse = game.character(game.anna)
    game.phone = service.turn_on(game.anna)
    return game


def make_news(game, text="Yes."):
    request = game.anna.post("requests/", character=game.ilse, text="May I?")["id"]
    game.gm.call("post", f"requests/{request}/answer/", {"text": text})


def test_the_stand_in_decrypts_the_example_in_rfc_8291():
    phone, secret = Phone(), decode("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94")
    phone.key, phone.auth = (
        ec.derive_private_key(int.from_bytes(secret), ec.SECP256R1()),
        decode("BTBZMqHH6r4Tts7J_aSIgg"),
    )
    message = decode(
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl"
        "7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
    )
    assert phone.decrypt(message) == b"When I grow up, I want to be a watermelon"


def test_each_push_service_is_called_with_a_token_of_its_own_which_is_used_again(game, service, monkeypatch):
    monkeypatch.setattr(client, "TOKEN_USED_FOR", 12 * 3600)
    hosts = ("jmt17.google.com", "updates.push.services.mozilla.com", "web.push.apple.com", "wns2-a.notify.windows.com")
    phones = [game.phone, *(service.turn_on(game.anna, host=host) for host in hosts)]
    for _ in range(2):
        make_news(game)
        assert [told(phone) for phone in phones] == [[NEWS]] * 5
    assert len({headers["Authorization"] for _, headers, _ in service.calls}) == 5


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "http://fcm.googleapis.com/x",
        "https://push.invalid/x",
        "https://fcm.googleapis.com.invalid/x",
        "https://fcm.googleapis.com@push.invalid/x",
        "https://push.invalid\\@fcm.googleapis.com/x",
        "https://push.invalid/.push.apple.com/x",
        "https://push.invalid#.push.apple.com/x",
        "https://notpush.apple.com/x",
        "https://fcm.googleapis.com:8443/x",
        "https://fcm.googleapis.com/x\n",
        pytest.param("https://fcm.googleapis.com/" + "x" * 2000, id="too long"),
    ],
)
def test_only_a_known_push_service_is_accepted_or_called(game, endpoint, monkeypatch):
    monkeypatch.setattr(client, "_client", lambda: pytest.fail("A call was about to be made."))
    reply = game.phone.pages.post(SWITCH, {**game.phone.fields, "endpoint": endpoint})
    assert (reply.status_code, "push service" in reply.json()["detail"]) == (400, True)
    assert Device.objects.get().endpoint == game.phone.endpoint
    if len(endpoint) <= 2000:
        Device.objects.update(endpoint=endpoint)
        make_news(game)
        send_all()
        assert not Device.objects.exists()


@pytest.mark.parametrize("bad", [{"p256dh": ""}, {"p256dh": encode(b"\4" * 65)}, {"auth": "é"}, {"auth": "AAAA"}])
def test_keys_that_could_not_encrypt_are_refused(game, bad):
    reply = game.phone.pages.post(SWITCH, {**game.phone.fields, **bad})
    assert (reply.status_code, "keys" in reply.json()["detail"]) == (400, True)


def test_a_redirect_is_not_followed_and_its_address_is_not_logged(game, service, caplog):
    service.answers.append((307, {"Location": "/elsewhere"}))
    make_news(game)
    assert (told(game.phone), told(game.phone), len(service.calls)) == ([], [], 1)
    assert "HTTP 307" in caplog.text
    assert "/send/" not in caplog.text


@pytest.mark.parametrize(
    ("answer", "logged"),
    [
        ((403, {}, '{"reason":\n"BadJwtToken"}'), '{"reason": "BadJwtToken"}'),
        ((401, {"X-WNS-Error-Description": "The signature is wrong"}), "The signature is wrong"),
        ((503, {}, "Back soon"), "Back soon"),
    ],
)
def test_the_services_reason_is_logged(game, service, caplog, answer, logged):
    service.answers.append(answer)
    make_news(game)
    send_all()
    assert f"(HTTP {answer[0]}): '{logged}'" in caplog.text


def test_a_logged_reason_is_short_and_holds_no_devices_address(game, service, caplog):
    service.answers.append((400, {}, f"No such device: {game.phone.endpoint}. " + "Sorry. " * 1000))
    make_news(game)
    send_all()
    assert "No such device" in caplog.text
    assert game.phone.endpoint[-20:] not in caplog.text
    assert len(caplog.messages[0]) < 400


def test_a_browser_that_changes_its_address_keeps_its_unsent_news(game, service):
    make_news(game)
    moved = service.new_phone(game.phone.site_key)
    assert game.phone.pages.post(SWITCH, moved.fields).status_code == 204
    assert (told(game.phone), told(moved)) == ([], [NEWS])


@pytest.mark.parametrize(
    ("status", "headers", "pause"),
    [(0, {}, 10), (503, {}, 10), (429, {"Retry-After": "600"}, 600), (406, {"Retry-After": "90"}, 90)],
)
def test_after_trouble_it_waits_and_then_sends_all_that_is_news_as_one(
    game, service, monkeypatch, status, headers, pause
):
    service.answers.append((status, headers))
    make_news(game)
    send_all()
    make_news(game, "No.")
    let_pass(monkeypatch, seconds=pause / 2)
    assert told(game.phone) == []
    let_pass(monkeypatch, seconds=pause / 2)
    assert told(game.phone) == [f"{NEWS}\ngm answered Ilse: No."]


def test_a_service_that_stays_down_is_given_up_on_until_there_is_more_news(game, service, monkeypatch):
    service.answers += [(500, {})] * outbox.MOST_TRIES
    make_news(game)
    for _ in range(outbox.MOST_TRIES + 2):
        assert told(game.phone) == []
        let_pass(monkeypatch, hours=1)
    make_news(game)
    assert told(game.phone) == [NEWS]


@pytest.mark.parametrize("status", [404, 410])
def test_a_device_that_its_service_has_forgotten_is_deleted(game, service, status):
    service.answers.append((status, {}))
    make_news(game)
    send_all()
    assert not Device.objects.exists()


def test_during_a_call_no_other_server_sends_and_new_news_is_kept(game, monkeypatch):
    def push(*arguments):
        monkeypatch.undo()
        make_news(game, "No.")
        outbox.notify(Subscription.objects.get().pk)
        return client.push(*arguments)

    monkeypatch.setattr(client, "push", push)
    make_news(game)
    assert [told(game.phone) for _ in range(3)] == [[NEWS], ["gm answered Ilse: No."], []]


def test_another_server_carries_on_for_one_that_died_in_mid_call(game, monkeypatch):
    make_news(game)
    with monkeypatch.context() as dying:
        dying.setattr(client, "push", lambda *arguments: exit())
        with pytest.raises(SystemExit):
            send_all()
    assert told(game.phone) == []
    let_pass(monkeypatch, minutes=2)
    assert told(game.phone) == [NEWS]


@pytest.mark.parametrize("path", ["/accounts/logout/", f"{SWITCH}off/"])
def test_logging_out_or_turning_off_stops_that_device_alone(game, service, path):
    tablet = service.turn_on(game.anna)
    make_news(game)
    game.phone.pages.post(path)
    assert (told(game.phone), told(tablet)) == ([], [NEWS])


@pytest.mark.parametrize("end", ["password", "expiry", "account"])
def test_a_login_that_ends_in_another_way_stops_them_too(game, end):
    make_news(game)
    if end == "expiry":
        Session.objects.update(expire_date=timezone.now())
    else:
        game.anna.call(
            "post",
            f"/api/v1/account/{end.replace('account', 'delete')}/",
            {"password": PASSWORD, **({"new_password": "a wholly new phrase"} if end == "password" else {})},
        )
    assert (told(game.phone), Device.objects.count()) == ([], 0)


def test_a_gms_code_stops_them_on_the_lost_phone(game, service):
    cass = newcomer(game)
    pages = Client()
    pages.cookies = cass.cookies
    lost = service.turn_on(SimpleNamespace(browser=lambda: pages))
    project = game.project()
    game.gm.post(f"{project}discoveries/", at=1, title="Dawn")
    game.gm.post(f"{project}discoveries/", at=2, title="Dusk")
    game.gm.post(f"{project}adjust/", successes=1)
    assert len(told(lost)) == 1
    with_code(gms_code(game.gm, cass))
    game.gm.post(f"{project}adjust/", successes=1)
    assert (told(lost), Device.objects.filter(user__username="Cass").count()) == ([], 0)


def test_leaving_a_campaign_stops_its_news_and_joining_starts_it(game):
    make_news(game)
    game.anna.delete(f"members/{next(each['id'] for each in game.gm.list('members/') if each['username'] == 'anna')}/")
    assert told(game.phone) == []
    game.anna.post(f"/api/v1/invites/{game.gm.post('invites/', role='player')['code']}/accept/")
    game.gm.patch(f"characters/{game.ilse}/", owner="anna")
    assert told(game.phone) == []
    make_news(game)
    assert told(game.phone) == [NEWS]


def test_a_browser_is_told_only_of_its_latest_login(game):
    assert game.bert.browser().post(SWITCH, game.phone.fields).status_code == 204
    make_news(game)
    assert told(game.phone) == []


def test_turning_on_again_loses_and_repeats_nothing(game):
    make_news(game)
    assert game.phone.pages.post(SWITCH, game.phone.fields).status_code == 204
    assert told(game.phone) == [NEWS]


def test_the_oldest_device_makes_way(game, service, monkeypatch):
    monkeypatch.setattr(actions, "MOST_DEVICES", 2)
    phones = [game.phone, service.turn_on(game.anna), service.turn_on(game.anna)]
    make_news(game)
    assert [told(phone) for phone in phones] == [[], [NEWS], [NEWS]]


def test_a_campaign_can_be_deleted_with_its_subscriptions(game):
    make_news(game)
    Campaign.objects.get().delete()
    assert (told(game.phone), Subscription.objects.count()) == ([], 0)


def test_an_action_pays_two_queries_for_others_devices_and_none_once_there_are_none(game):
    def queries():
        with CaptureQueriesContext(connection) as made:
            game.gm.post("advance/", amount=1)
        return sum("subscri" in query["sql"].partition(" WHERE")[0].rpartition("FROM")[2] for query in made)

    assert queries() == 2
    game.phone.pages.post("/accounts/logout/")
    queries()
    assert queries() == 0


def test_over_plain_http_nothing_is_offered(game, settings):
    assert "Turn on notifications" in game.phone.pages.get("/").text
    settings.PUBLIC_URL = ""
    assert "Turn on notifications" not in game.phone.pages.get("/").text
    assert "served over https" in game.phone.pages.get("/accounts/").text
    assert game.phone.pages.post(SWITCH, game.phone.fields).status_code == 409


@pytest.mark.server
def test_two_servers_send_once_a_hanging_service_holds_up_no_action_and_a_backup_keeps_the_key(either_site, service):
    ours = {"DJANGO_SETTINGS_MODULE": "tests.notices.push.settings", "STAND_IN_ORIGIN": service.origin}
    servers = [server.ready() for server in [either_site.start(**ours) for _ in range(2)]]
    either_site.add_users("gm", "anna")
    gm, anna, pages = servers[0].api("gm"), servers[1].api("anna"), servers[1].browser()
    path = f"campaigns/{gm.post('campaigns/', json={'name': 'Thule'}).json()['id']}/"
    anna.post(f"invites/{gm.post(f'{path}invites/', json={'role': 'player'}).json()['code']}/accept/")
    ilse = anna.post(f"{path}characters/", json={"name": "Ilse"}).json()["id"]
    log_in(pages, "gm")
    phone = service.new_phone(pages.get(SWITCH).json()["key"])
    assert submit(pages, SWITCH, **phone.fields).status_code == 204
    released = threading.Event()
    service.meanwhile = lambda: released.wait(60)
    anna.post(f"{path}requests/", json={"character": ilse, "text": "One?"}).raise_for_status()
    wait_until(lambda: service.calls, "the call that hangs")
    anna.post(f"{path}requests/", json={"character": ilse, "text": "Two?"}).raise_for_status()
    # Longer than the pause between rounds, so that the other copy looks while the call is under way.
    released.wait(2.5)
    released.set()
    wait_until(lambda: len(phone.shown) > 1, "the second notification")
    for server in servers:
        server.stop()
        assert "Traceback" not in server.log
    assert [each["body"] for each in phone.shown] == ["Ilse asks: “One?”", "Ilse asks: “Two?”"]

    either_site.run("backup", backup := either_site.folder / "copy.sqlite3")
    with closing(sqlite3.connect(backup)) as copy:
        [(pem,)] = copy.execute("SELECT pem FROM notices_pushkey")
    assert client.public_key(pem) == phone.site_key
