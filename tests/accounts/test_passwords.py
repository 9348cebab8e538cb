import io
import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.management import CommandError, call_command
from django.test import Client

from tests.clocks import let_pass
from tests.servers import PASSWORD
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import TRIES_FOR_A_NAME, TRIES_FOR_AN_ADDRESS
from yaosc_web.accounts.tokens import issue_token, token_holder

NEW = "a different phrase"
CHOICE = {"new_password1": NEW, "new_password2": NEW}


def by_page(password, username="ada", **meta):
    return Client().post("/accounts/login/", {"username": username, "password": password}, **meta)


def by_api(password, username="ada", **meta):
    return Client().post("/api/v1/tokens/", {"username": username, "password": password}, "application/json", **meta)


def guess(times):
    assert {by_api("wrong").status_code for _ in range(times)} == {400}


def reset_link(*arguments):
    out = io.StringIO()
    call_command("reset_link", *arguments, stdout=out, stderr=io.StringIO())
    return out.getvalue().strip()


def choose_password(client, link):
    page = client.get(link, follow=True)
    return client.post(page.request["PATH_INFO"], CHOICE)


def test_a_name_logs_in_whatever_its_letter_case(ada):
    assert by_page(PASSWORD, "Ada ").status_code == 302


def test_an_inactive_account_cannot_log_in(ada):
    User.objects.update(is_active=False)
    assert (by_page(PASSWORD).status_code, by_api(PASSWORD).status_code) == (200, 400)


def test_logging_out_takes_a_post(as_ada):
    assert as_ada.get("/accounts/logout/").status_code == 405
    as_ada.post("/accounts/logout/")
    assert get_user(as_ada).is_anonymous


@pytest.mark.parametrize("door", [by_page, by_api])
def test_wrong_passwords_at_one_door_close_both_even_to_the_right_password(ada, door):
    assert 429 not in {door("wrong").status_code for _ in range(TRIES_FOR_A_NAME)}
    for refusal in (by_page(PASSWORD), by_api(PASSWORD)):
        assert refusal.status_code == 429
        assert "Too many wrong passwords" in refusal.text
        assert 0 < int(refusal["Retry-After"]) <= 600


def test_neither_a_forwarded_header_nor_another_spelling_gives_more_tries(ada):
    guess(TRIES_FOR_A_NAME)
    assert by_api(PASSWORD, HTTP_X_FORWARDED_FOR="203.0.113.9").status_code == 429
    assert {by_api(PASSWORD, name).status_code for name in ("ADA", " ada", "ａｄａ")} == {429}


def test_a_stranger_locks_out_only_their_own_address(ada):
    guess(TRIES_FOR_A_NAME)
    assert by_api(PASSWORD, REMOTE_ADDR="203.0.113.9").status_code == 201


def test_the_pause_ends_after_ten_minutes_however_often_it_is_tried(ada, monkeypatch):
    guess(TRIES_FOR_A_NAME)
    let_pass(monkeypatch, minutes=9)
    assert by_api("wrong").status_code == 429
    let_pass(monkeypatch, minutes=1)
    assert by_api(PASSWORD).status_code == 201


def test_a_new_password_ends_the_pause_at_every_address(client, ada):
    guess(TRIES_FOR_A_NAME)
    elsewhere = Client(REMOTE_ADDR="203.0.113.9")
    assert choose_password(elsewhere, reset_link("ada")).url == "/"
    assert (by_page(NEW).status_code, by_api(NEW).status_code) == (302, 201)


def test_asking_for_a_link_does_not_end_the_pause(client, ada):
    guess(TRIES_FOR_A_NAME)
    client.get(reset_link("ada"), follow=True)
    assert by_api(PASSWORD).status_code == 429


def test_the_right_password_starts_the_count_again(ada):
    for _ in range(2):
        guess(TRIES_FOR_A_NAME - 1)
        assert by_api(PASSWORD).status_code == 201


def test_one_address_cannot_try_a_password_on_name_after_name(ada, settings):
    settings.RATE_LIMIT = 600
    assert by_api(PASSWORD).status_code == 201
    statuses = [by_api("wrong", f"name{n}").status_code for n in range(TRIES_FOR_AN_ADDRESS + 1)]
    assert statuses == [400] * TRIES_FOR_AN_ADDRESS + [429]


def test_right_passwords_from_one_address_meet_a_limit_too(ada, settings, monkeypatch):
    settings.RATE_LIMIT = 600
    monkeypatch.setattr("yaosc_web.accounts.passwords.CHECKS_FOR_AN_ADDRESS", 2)
    assert (by_page(PASSWORD).status_code, by_api(PASSWORD).status_code) == (302, 201)
    for refusal in (by_page(PASSWORD), by_api(PASSWORD)):
        assert (refusal.status_code, "Too many logins" in refusal.text) == (429, True)
        assert 0 < int(refusal["Retry-After"]) <= 600
    assert by_page(PASSWORD, REMOTE_ADDR="203.0.113.9").status_code == 302
    let_pass(monkeypatch, minutes=10)
    assert by_page(PASSWORD).status_code == 302


def test_a_found_session_gives_no_more_guesses_than_the_login_page(as_ada):
    statuses = [as_ada.post("/accounts/delete/", {"password": "x"}).status_code for _ in range(TRIES_FOR_A_NAME + 1)]
    assert statuses == [200] * TRIES_FOR_A_NAME + [429]


def test_changing_a_password_needs_the_old_one_and_ends_every_other_login(as_ada, ada):
    other_device = Client()
    other_device.force_login(ada)
    _, secret = issue_token(user=ada, name="bot")
    assert "not your password" in as_ada.post("/accounts/password/", {"password": "wrong", **CHOICE}).text
    assert as_ada.post("/accounts/password/", {"password": PASSWORD, **CHOICE}).status_code == 302
    assert get_user(as_ada) == ada
    assert get_user(other_device).is_anonymous
    assert token_holder(secret) is None
    assert by_page(NEW).status_code == 302


@pytest.mark.parametrize(("first", "second", "words"), [("short", "short", "too short"), (NEW, "other", "differ")])
def test_a_new_password_must_be_sound_and_typed_twice(as_ada, first, second, words):
    fields = {"password": PASSWORD, "new_password1": first, "new_password2": second}
    assert words in as_ada.post("/accounts/password/", fields).text


def test_the_hosts_link_sets_a_password_once(client, ada):
    link = reset_link("Ada")
    assert choose_password(client, link).url == "/"
    assert get_user(client) == ada
    assert by_page(NEW).status_code == 302
    assert "no longer works" in Client().get(link, follow=True).text


def test_a_link_lasts_a_day(client, ada, monkeypatch):
    link = reset_link("ada")
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda _: datetime.now() + timedelta(hours=25))
    assert "no longer works" in client.get(link, follow=True).text


def test_the_host_makes_an_account_only_by_asking_for_one(client, db):
    with pytest.raises(CommandError, match="no account called 'cass'"):
        reset_link("cass")
    choose_password(client, reset_link("cass", "--create"))
    assert get_user(client).username == "cass"
    with pytest.raises(CommandError, match="already exists"):
        reset_link("Cass", "--create")


def test_without_a_mail_server_the_page_says_whom_to_ask(client, ada, mailoutbox):
    assert "uv run manage.py reset_link" in client.post("/accounts/forgotten/", {"email": ada.email}).text
    assert mailoutbox == []


class TestWithMail:
    @pytest.fixture(autouse=True)
    def mail(self, settings):
        settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://downtime.example.org"

    def test_the_message_links_to_the_public_address_and_the_link_works(self, client, ada, mailoutbox):
        client.post("/accounts/forgotten/", {"email": "ADA@example.org"})
        [message] = mailoutbox
        assert message.to == [ada.email]
        choose_password(client, re.search(r"https://downtime\.example\.org(/\S+)", message.body)[1])
        assert by_page(NEW).status_code == 302

    def test_a_known_address_gets_the_same_answer_as_an_unknown_one(self, client, ada):
        for email in (ada.email, "nobody@example.org"):
            assert "If an account has" in client.post("/accounts/forgotten/", {"email": email}, follow=True).text

    def test_nobody_can_flood_a_mailbox(self, client, ada, mailoutbox):
        for _ in range(6):
            client.post("/accounts/forgotten/", {"email": ada.email})
        assert len(mailoutbox) == 3

    def test_a_double_tap_sends_one_message(self, client, ada, mailoutbox):
        for _ in range(2):
            client.post("/accounts/forgotten/", {"email": ada.email, "key": "one tap"})
        assert len(mailoutbox) == 1

    def test_changing_the_address_needs_the_password(self, as_ada):
        for password, expected in (("wrong", "ada@example.org"), (PASSWORD, "new@example.org")):
            as_ada.post("/accounts/email/", {"email": "new@example.org", "password": password})
            assert User.objects.get().email == expected
