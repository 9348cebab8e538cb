"""The address, and the words of a message."""

import logging
import re

import pytest
from django.core import signing
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaigns.models import Receipt
from campaigns.rules.markdown import ZERO_WIDTH_SPACE, plain
from tests.notices.discord.sending import drain
from tests.notices.discord.stand_in import ADDRESS, HOOK, OTHER_HOOK, TOKEN
from yaosc_web.notices.discord import rules as chat
from yaosc_web.notices.discord.models import Webhook

PATH = f"{HOOK}/{TOKEN}"
MARKUP = st.lists(
    st.sampled_from([*"\\`*_~|[]()<>#&:!-@ \n1a😀", "&amp;", "https://a.example", "@everyone", "<@1>", "<b>"]),
    max_size=12,
).map("".join)


@pytest.mark.parametrize(
    ("pasted", "thread"),
    [
        (f" {ADDRESS}\n", ""),
        (f"https://ptb.discord.com/api/v10/webhooks/{PATH}/", ""),
        (f"HTTPS://Canary.DiscordApp.com/api/webhooks/{PATH}?wait=true", ""),
        (f"{ADDRESS}?thread_id={OTHER_HOOK}", OTHER_HOOK),
        (f"{ADDRESS}?wait=false&thread_id={OTHER_HOOK}", OTHER_HOOK),
    ],
)
def test_an_address_is_read_however_discord_gave_it(pasted, thread):
    assert chat.read_address(pasted) == (PATH, thread)


@pytest.mark.parametrize(
    "pasted",
    [
        ADDRESS.replace("https", "http"),
        ADDRESS.replace("discord.com", "discord.com.example"),
        ADDRESS.replace("discord.com", "discord.com@host.example"),
        ADDRESS.replace("discord.com", "discord.com:8443"),
        ADDRESS.replace("discord.com", "notdiscord.com"),
        ADDRESS.replace("discord", "diſcord"),
        ADDRESS.replace("123", "١٢٣"),
        f"https://host.example/?{ADDRESS}",
        f"{ADDRESS}/../../users",
        f"{ADDRESS}/github",
        f"{ADDRESS}\nHost: host.example",
        ADDRESS[:-20],
        "",
    ],
)
def test_any_other_address_is_refused(pasted):
    assert chat.read_address(pasted) is None


def test_the_address_is_in_no_reply_receipt_or_log_line(game, discord, caplog):
    caplog.set_level(logging.DEBUG)
    gm, url = game.gm.browser(), game.gm.page("settings/discord/")
    shown = [gm.post(url, {"address": ADDRESS, "topics": ["gain"], "key": "once"}, follow=True).text]
    discord.will_answer(400, {"message": ADDRESS})
    drain()
    for refused in ({"address": f"{ADDRESS}/x"}, {"address": ADDRESS, "topics": [ADDRESS]}, {"address": ADDRESS * 9}):
        page = gm.post(url, refused)
        assert page.status_code == 400
        seen = signing.loads(re.search(r'name="seen" value="([^"]+)"', page.text)[1], salt="WebhookForm")
        shown += [page.text, seen, game.gm.patch("discord/", expect=400, **refused)]
    shown += [game.gm.patch("discord/", address=ADDRESS), gm.get(game.gm.page("settings/")).text]
    shown += [Receipt.objects.get().reply, Webhook.objects.get().failure, caplog.text]
    assert len(discord.calls) == 1
    assert [each for each in shown if TOKEN in str(each)] == []


def test_topics_change_without_the_address_being_pasted_again(game):
    assert game.gm.patch("discord/", expect=400, topics=["roll"]).keys() == {"address"}
    usual = game.gm.patch("discord/", address=ADDRESS)["topics"]
    assert usual == ["discovery", "roadblock", "completion", "gain", "downtime"]
    game.gm.browser().post(game.gm.page("settings/discord/"), {"topics": ["roll"]})
    assert list(Webhook.objects.values_list("path", "topics")) == [(PATH, ["roll"])]


@settings(derandomize=True, max_examples=300)
@given(MARKUP)
def test_whatever_is_typed_is_read_as_text(typed):
    escaped = plain(f"x{typed}")
    (line,) = MarkdownIt("commonmark").enable("strikethrough").parseInline(escaped)
    assert [token.type for token in line.children] == ["text"]
    assert line.children[0].content.replace(ZERO_WIDTH_SPACE, "") == " ".join(f"x{typed}".split())
    assert not re.search(r"@everyone|<@\d|(?<!\\)://", escaped)


@settings(derandomize=True, deadline=None)
@given(MARKUP, MARKUP, st.integers(0, 1200))
def test_a_line_fits_a_message_however_long_its_parts_grow_when_escaped(headline, note, times):
    line = chat.message_line(f"x{headline * times}", "Detail.", note * times)
    assert chat.length(line) <= 2000
    assert "** Detail." in line
    assert chat.how_many_fit([line]) == 1
