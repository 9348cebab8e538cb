"""Linking an account to Discord, and the host's part in setting up the command."""

import base64
import io
import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from tests.cast import PASSWORD
from tests.clocks import let_pass
from tests.notices.discord.discord_app import InDiscord, code_for, linked
from yaosc_web.hosting.environment import discord_key

pytestmark = pytest.mark.usefixtures("slash_command")
LINK, APP = "/api/v1/account/discord/", "123456789012345678"


def is_known(them):
    return "First get a code" not in them.downtime().text


def test_the_account_page_links_asks_for_mentions_and_unlinks(game):
    browser, them = game.anna.browser(), InDiscord()
    assert not is_known(them)
    pages = [browser.post("/accounts/discord/", {"do": "code"}, follow=True).text for _ in range(2)]
    [code] = {re.search(r"/downtime code:(\w+)", page)[1] for page in pages}
    assert "account **anna**" in them.downtime(f" {code.lower()} ").text
    assert game.anna.get(LINK) == {"linked": True, "name": "someone1", "mention": False, "code": None}
    assert "You are mentioned" in browser.post("/accounts/discord/", {"do": "mention"}, follow=True).text
    assert "Get a code" in browser.post("/accounts/discord/", {"do": "unlink"}, follow=True).text
    assert not is_known(them)
    assert game.anna.patch(LINK, expect=409, mention=True)["code"] == "no_discord"


def test_a_code_works_once_and_for_ten_minutes(game, monkeypatch):
    used, late = code_for(game.anna), code_for(game.bert)
    InDiscord(1).downtime(used)
    assert "wrong, used or out of date" in InDiscord(2).downtime(used).text
    let_pass(monkeypatch, minutes=10)
    assert "wrong, used or out of date" in InDiscord(2).downtime(late).text
    assert [is_known(InDiscord(number)) for number in (1, 2)] == [True, False]
    assert code_for(game.bert) != late


def test_after_five_guesses_even_the_right_code_waits(game):
    code, them = code_for(game.anna), InDiscord(1)
    for guess in ("AAAAAAAA", "-", "\0", "é" * 6000, "%"):
        assert "wrong" in them.downtime(guess).text
    assert "Too many codes" in them.downtime(code).text
    assert "now linked" in InDiscord(2).downtime(code).text


def test_a_new_link_takes_the_place_of_either_sides_old_one(game):
    first, second = linked(game.anna), linked(game.bert)
    first.downtime(code_for(game.bert))
    assert (game.anna.get(LINK)["linked"], is_known(first), is_known(second)) == (False, True, False)


@pytest.mark.parametrize("path", ["password", "delete"])
def test_a_new_password_or_deleting_the_account_unlinks(game, path):
    them = linked(game.anna)
    game.anna.post(f"/api/v1/account/{path}/", password=PASSWORD, new_password="quite another password")
    assert not is_known(them)


def test_without_the_hosts_key_there_is_no_code(game, settings):
    settings.DISCORD_PUBLIC_KEY = b""
    assert game.anna.refused(LINK) == "no_discord"
    assert "Discord" not in game.anna.browser().get("/accounts/").text


@pytest.mark.parametrize(("key", "site", "why"), [("abc", "https://a.example", "64 hex"), ("0" * 64, "", "PUBLIC_URL")])
def test_a_key_that_cannot_work_stops_the_server_with_the_reason(key, site, why):
    with pytest.raises(ImproperlyConfigured, match=why):
        discord_key(key, site=site)


@pytest.fixture
def host(settings, discord):
    settings.DISCORD_APP_ID, settings.DISCORD_SECRET = APP, "made-up"
    settings.PUBLIC_URL, settings.BEHIND_TLS_PROXY = "https://downtime.example", True
    return settings


def test_setup_registers_the_command_and_prints_both_addresses(host, discord):
    discord.will_answer(200, {"access_token": "granted"})
    discord.will_answer(201, {})
    call_command("discord_setup", stdout=(said := io.StringIO()))
    token, command = discord.calls
    assert (token.path, command.path) == ("/api/v10/oauth2/token", f"/api/v10/applications/{APP}/commands")
    assert token.body == {"grant_type": "client_credentials", "scope": "applications.commands.update"}
    assert token.headers["Authorization"] == f"Basic {base64.b64encode(f'{APP}:made-up'.encode()).decode()}"
    assert command.headers["Authorization"] == "Bearer granted"
    named = [command.body, *command.body["options"]]
    assert [each["name"] for each in named] == ["downtime", "code"]
    assert all(0 < len(each["description"]) <= 100 and not each.get("required") for each in named)
    assert "https://downtime.example/discord/interactions/\n" in said.getvalue()
    assert f"/oauth2/authorize?client_id={APP}&scope=applications.commands\n" in said.getvalue()


@pytest.mark.parametrize(("status", "why"), [(401, "Client Secret"), (503, "Try again"), (0, "not be reached")])
def test_setup_says_why_discord_would_not_have_it(host, discord, status, why):
    discord.will_answer(status)
    with pytest.raises(CommandError, match=why):
        call_command("discord_setup")


@pytest.mark.parametrize(
    ("name", "value", "why"),
    [
        ("DISCORD_SECRET", "", "YAOSC_DISCORD_SECRET"),
        ("DISCORD_APP_ID", "a/b", "digits"),
        ("BEHIND_TLS_PROXY", 0, "https"),
    ],
)
def test_setup_calls_nobody_until_the_settings_are_right(host, discord, name, value, why):
    setattr(host, name, value)
    with pytest.raises(CommandError, match=why):
        call_command("discord_setup")
    assert discord.calls == []
