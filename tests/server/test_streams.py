"""What an open page is told by a real server, and until when."""

import logging
from contextlib import ExitStack
from itertools import islice

import httpx
import pytest
from aiohttp import web

from tests.playing import made
from tests.servers import InProcess, following, log_in

pytestmark = pytest.mark.server


def test_one_stream_tells_of_changes_by_other_processes_until_its_member_is_removed(either_site):
    first, second = (server.ready() for server in [either_site.start(), either_site.start()])
    either_site.add_users("gm", "ada")
    gm, browser = second.api("gm"), first.browser()
    log_in(browser, "ada")
    ours, also, _ = (made(gm.post("campaigns/", json={"name": "Thule"}))["id"] for _ in range(3))
    with following(browser) as events:
        assert next(events) == {}
        for campaign in (ours, also):
            code = made(gm.post(f"campaigns/{campaign}/invites/", json={"role": "player"}))["code"]
            second.api("ada").post(f"invites/{code}/accept/")
            versions = next(events)
        assert set(versions) == {ours, also}
        gm.patch(f"campaigns/{ours}/", json={"name": "Ultima Thule"})
        assert next(events) == {**versions, ours: versions[ours] + 1}
        member = gm.get(f"campaigns/{ours}/members/").json()["results"][-1]
        assert gm.delete(f"campaigns/{ours}/members/{member['id']}/").is_success
        assert list(events) == [{also: versions[also]}]

    with following(browser) as events:
        next(events)
        second.browser(cookies=browser.cookies).post(
            "/accounts/logout/", data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        )
        assert list(events) == []

    log_in(browser, "ada")
    with following(browser) as events:
        next(events)
        assert first.stop() == 0
        assert list(events) == []
    assert "Traceback" not in first.log


@pytest.fixture
def ada(transactional_db, client, django_user_model):
    user = django_user_model.objects.create_user("ada", password="before")
    client.force_login(user)
    with InProcess() as server, httpx.Client(base_url=server.url, trust_env=False, timeout=60) as user.browser:
        user.browser.cookies["sessionid"] = client.cookies["sessionid"].value
        yield user


@pytest.mark.parametrize("change", [{"password": "another"}, {"is_active": False}])
def test_a_stream_ends_with_its_login(ada, change):
    with following(ada.browser) as events:
        next(events)
        type(ada).objects.update(**change)
        assert list(events) == []
    assert ada.browser.get("/pulse/", headers={"HX-Request": "true"}).status_code == 401


def test_one_users_newest_streams_end_their_oldest(ada):
    with ExitStack() as stack:
        streams = [stack.enter_context(following(ada.browser)) for _ in range(21)]
        assert len(list(streams[0])) <= 1
        assert next(streams[-1]) == {}


def test_a_quiet_stream_repeats_itself(ada, monkeypatch):
    monkeypatch.setattr("yaosc_web.server.streams.HEARTBEAT_SECONDS", 0.01)
    with ada.browser.stream("GET", "/pulse/") as reply:
        assert list(islice(reply.iter_lines(), 6)) == ["data: ", ""] * 3


def test_a_page_that_closes_just_before_an_event_is_no_error(ada, monkeypatch, caplog):
    write = web.StreamResponse.write

    async def write_too_late(response, data):
        response._req.transport.close()
        await write(response, data)

    monkeypatch.setattr(web.StreamResponse, "write", write_too_late)
    monkeypatch.setattr(logging.getLogger("aiohttp.server"), "handlers", [caplog.handler])
    with pytest.raises(httpx.TransportError):
        ada.browser.get("/pulse/")
    assert not caplog.records
