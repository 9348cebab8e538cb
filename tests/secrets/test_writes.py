"""What a player is sent after a write that succeeds."""

import inspect
import re
from copy import deepcopy

import pytest
from django.db import transaction

from campaigns.rules.dice import SYSTEM_RANDOM
from tests.copies import copy_of, rewind_ids
from tests.notices.discord.stand_in import TOKEN
from tests.secrets.plot import NONCES, SECRET, Plot, routes
from tests.secrets.roles import CHARACTER, MEMBER, TABLE
from tests.secrets.visitor import Visitor
from tests.secrets.writes import API, File, elsewhere, in_the_campaign

MOMENTS = re.compile(rb'<time .*?</time>|\d{4}-\d\d-\d\d[T ][\d:.]+|name="carried" value="[^"]*"')
SCRIPT = {"HX-Request": "true", "HX-Boosted": "true"}


@pytest.fixture
def plot(db, settings):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://testserver"
    settings.DISCORD_PUBLIC_KEY = bytes(32)
    plot = copy_of(Plot)
    plot.pages = plot.anna.browser()
    return plot


def write_methods(view):
    if view_class := getattr(view, "view_class", None):
        return [method for method in ("post", "patch", "delete") if hasattr(view_class, method)]
    return ["post"] if "POST" in inspect.getsource(view) else []


def call_api(plot, write, url, body):
    response = plot.anna.call(write.method, url, body, format="multipart" if "file" in body else "json")
    assert response.status_code in (200, 201, 204), (url, response.content)
    return [response]


def send_form(plot, write, url, body, headers):
    """The reply, and the page that it leads to. An upload is previewed and then confirmed."""
    if "<uidb64>" in write.route:
        url = plot.pages.get(url).url
    replies = [plot.pages.post(url, body, headers=headers)]
    if "file" in body and replies[0].status_code == 200 and "carried" in (replies[0].context or ()):
        replies.append(plot.pages.post(url, {"carried": replies[0].context["carried"]}))
    assert replies[-1].status_code == (200 if headers else write.status), (url, replies[-1].content)
    if goto := replies[-1].get("HX-Redirect") or replies[-1].get("Location"):
        replies.append(plot.pages.get(goto, follow=True))
    return replies


def replies_to(plot, write):
    """As a program, or else both without JavaScript and with it. Each is rolled back."""
    url, sent = plot.url(write.route, **write.ids) + write.query, b""
    for headers in [{}, SCRIPT] if hasattr(routes()[write.route], "form_class") else [{}]:
        body = {name: value.open() if isinstance(value, File) else value for name, value in write.body.items()}
        cookies, user = deepcopy(plot.pages.cookies), dict(vars(plot.anna.user))
        with transaction.atomic():
            rewind_ids()
            api = write.route.startswith(API)
            replies = call_api(plot, write, url, body) if api else send_form(plot, write, url, body, headers)
            sent += b"".join(reply.content for reply in replies)
            transaction.set_rollback(True)
        plot.pages.cookies = cookies
        vars(plot.anna.user).update(user)
    assert not [marker for marker in (SECRET, TOKEN, plot.invite["code"]) if marker.encode() in sent], url
    return MOMENTS.sub(b"", NONCES.sub(b"", sent))


def test_every_write_that_a_player_may_make_has_a_body(plot):
    open_to_players = {route for route, (_, level) in TABLE.items() if level is not None and level <= MEMBER}
    needed = {(method, route) for route in open_to_players for method in write_methods(routes()[route])}
    needed.remove(("delete", API + CHARACTER))  # For GMs, although its PATCH is not.
    needed.remove(("post", "discord/interactions/"))  # Signed, in `tests/notices/discord/test_secrets.py`.
    given = {(write.method, write.route) for write in [*in_the_campaign(plot), *elsewhere(plot)]}
    assert needed - given == set()


@pytest.mark.parametrize("luck", [min, max], ids=["lowest faces", "highest faces"])
def test_no_reply_holds_a_marker_or_changes_with_a_secret_number(plot, monkeypatch, luck):
    """The numbers move too little to change how these faces turn out."""
    monkeypatch.setattr(SYSTEM_RANDOM, "randint", luck)
    writes, replies = list(in_the_campaign(plot)), []
    for more in (0, 1):
        plot.set_secret_numbers(more, rolling=True)
        replies.append([replies_to(plot, write) for write in writes])
    assert [write for write, first, second in zip(writes, *replies, strict=True) if first != second] == []


def test_no_reply_outside_the_campaign_holds_a_marker(plot):
    for write in elsewhere(plot):
        replies_to(plot, write)


def test_nothing_tells_a_player_that_the_skill_which_they_guessed_existed(plot):
    ilse, visitor = f"characters/{plot.ilse}/", Visitor(plot.anna)
    urls = [plot.url(route) for route in TABLE if not re.search("schema|docs|notifications", route)]

    def sent_if_the_secret_is(secret):
        with transaction.atomic():
            rewind_ids()
            plot.text(skills=[secret], hidden=True)
            plot.anna.patch(ilse, skills=[{"name": "necromancy", "score": 1}])
            plot.text(skills=["necromancy"])
            plot.anna.post(f"{ilse}keep-at/", skill="necromancy", wanted=3)
            by_id = [plot.anna.url(f"skills/{each['id']}/") for each in plot.gm.list("skills/")]
            sent = {url: visitor.ask("get", url).body for url in urls}
            statuses = {plot.anna.call(method, url).status_code for url in by_id for method in ("get", "patch")}
            transaction.set_rollback(True)
        return {url: MOMENTS.sub(b"", NONCES.sub(b"", body)) for url, body in sent.items()}, statuses

    (hit, statuses), (miss, _) = sent_if_the_secret_is("NecroMancy"), sent_if_the_secret_is("Poisons")
    assert ([url for url in urls if hit[url] != miss[url]], statuses) == ([], {403})
