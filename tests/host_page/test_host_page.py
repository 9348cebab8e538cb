"""The host: who is one, the links that they make, and their backups."""

import sqlite3
from contextlib import closing
from io import StringIO
from types import SimpleNamespace

import pytest
from django.contrib.auth import get_user
from django.core import mail
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils.html import strip_tags

from tests.clocks import let_pass
from tests.servers import PASSWORD, free_port
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import TRIES_FOR_A_NAME, set_password
from yaosc_web.hosting import backup_folder
from yaosc_web.hosting.backups import dated_file

NEW_PASSWORD = "heron saddle 77"


@pytest.fixture
def host(db, client, settings, tmp_path):
    settings.DATA_DIR, settings.INVITE_ONLY = tmp_path, True
    User.objects.create_user("brin", password=PASSWORD)
    client.force_login(User.objects.create_user("morgan", password=PASSWORD, is_host=True))
    return client


@pytest.fixture
def file(host):
    file = dated_file("daily")
    file.write_bytes(b"every secret")
    return file


def command(*arguments):
    call_command(*arguments, stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def sign_up(link, username):
    visitor = Client()
    code = visitor.get(link).context["form"]["code"].value()
    return visitor.post("/accounts/signup/", fields(username, code))


def download(client, name):
    client.post(f"/host/backups/{name}/", {"password": PASSWORD})
    return client.get(f"/host/backups/{name}/file/", follow=True)


def fields(username, code):
    return {"username": username, "password1": PASSWORD, "password2": PASSWORD, "code": code}


def test_the_command_names_lists_and_removes_hosts(host):
    assert "open to brin and morgan." in command("host", "BRIN")
    assert "open to brin." in command("host", "morgan", "--remove")
    assert host.get("/host/").status_code == 404
    command("host", "brin", "--remove")
    assert "no host" in command("host")
    with pytest.raises(CommandError, match="like it: brin"):
        command("host", "brinn")


def test_a_host_always_has_a_password(db):
    command("reset_link", "first", "--create")
    first = User.objects.get()
    assert (first.is_host, first.has_usable_password()) == (True, True)
    User.objects.create_user("anna")
    with pytest.raises(CommandError, match="needs a password"):
        command("host", "anna")


@pytest.mark.parametrize("page", ["/", "/accounts/"])
def test_only_a_host_is_shown_the_way_to_the_page(host, page):
    assert 'href="/host/"' in host.get(page).text
    host.force_login(User.objects.get(username="brin"))
    assert 'href="/host/"' not in host.get(page).text


def test_a_password_link_lets_its_owner_in_once_and_leads_to_the_public_address(host, settings):
    settings.PUBLIC_URL = "http://testserver:8000"
    link = host.post("/host/password-link/", {"username": " Brin", "password": PASSWORD}).context["url"]
    assert link.startswith("http://testserver:8000/accounts/reset/")
    brin = Client()
    brin.post(brin.get(link).url, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert get_user(brin).username == "brin"
    assert "no longer works" in Client().get(link).text


def test_the_host_chooses_among_people_who_go_by_one_name(host):
    for name in ("Brin2", "brinley"):
        User.objects.create_user(name)

    def ask(**sent):
        return host.post("/host/password-link/", {"username": "brin", "password": PASSWORD, **sent})

    for page in (ask(), ask(chosen="morgan")):
        assert "/accounts/reset/" not in page.text
        assert [name for name, _ in page.context["form"].fields["chosen"].choices] == ["brin", "Brin2"]
    assert "Brin2" not in ask(password="wrong").text
    for name in ("brin", "Brin2"):
        assert f"For {name}." in strip_tags(Client().get(ask(chosen=name).context["url"], follow=True).text)
    assert ask(username="brin2").context["name"] == "Brin2"
    call_command("reset_link", "brin", stdout=StringIO(), stderr=(told := StringIO()))
    assert "Others go by that name: Brin2." in told.getvalue()


def test_a_backups_page_gives_the_command_that_restores_it_where_it_is(host, file):
    assert f"restore {file} --replace --at-restart" in host.get(f"/host/backups/{file.stem}/").text


def test_names_are_suggested_only_after_the_right_password(host):
    assert "like it: brin" in host.post("/host/password-link/", {"username": "brinn", "password": PASSWORD}).text
    assert "like it" not in host.post("/host/password-link/", {"username": "brinn", "password": "wrong"}).text


def test_a_new_gms_link_outlasts_previews_and_mistakes_and_opens_one_ordinary_account(host):
    link = host.post("/host/gm-link/", {"password": PASSWORD}).context["url"]
    assert sign_up(link, "not a username").status_code == 200
    assert sign_up(link, "cass").status_code == 302
    assert not User.objects.get(username="cass").is_host
    assert Client().get(link).status_code == 403
    assert Client().post("/accounts/signup/", fields("dara", link.partition("=")[2])).status_code == 403


@pytest.mark.parametrize("ending", ["a week", "a new password", "no longer the host"])
def test_a_new_gms_link_ends(host, monkeypatch, ending):
    link = host.post("/host/gm-link/", {"password": PASSWORD}).context["url"]
    if ending == "a week":
        let_pass(monkeypatch, days=7)
    elif ending == "a new password":
        set_password(user=get_user(host), password=NEW_PASSWORD)
    else:
        command("host", "morgan", "--remove")
    assert Client().get(link).status_code == 403


@pytest.mark.parametrize("path", ["password-link/", "gm-link/", "backups/{}/", "backups/{}/delete/"])
def test_each_prompt_gives_nothing_without_the_password_and_pauses_after_wrong_ones(host, file, path):
    url = "/host/" + path.format(file.stem)
    replies = [host.get(url, {"username": "brin", "password": PASSWORD}), host.post(url, {"username": "brin"})]
    replies += [host.post(url, {"username": "brin", "password": "wrong"}) for _ in range(TRIES_FOR_A_NAME)]
    assert {(reply.status_code, reply.context.get("url") or "") for reply in replies} == {(200, "")}
    assert host.post(url, {"username": "brin", "password": PASSWORD}).status_code == 429
    assert (file.exists(), host.get(f"/host/backups/{file.stem}/file/").status_code) == (True, 302)


@pytest.mark.django_db(transaction=True)
def test_a_backup_made_now_is_made_once_for_a_key_and_downloads_whole(host, tmp_path):
    for key in ("first", "first", "second"):
        assert "The backup is made" in host.post("/host/backups/", {"once": key}, follow=True).text
    newest, _ = backup_folder.listed()
    reply = download(host, newest.file.stem)
    assert (reply["Cache-Control"], newest.file.name in reply["Content-Disposition"]) == ("private, no-store", True)
    (tmp_path / "downloaded").write_bytes(reply.getvalue())
    with closing(sqlite3.connect(tmp_path / "downloaded")) as copy:
        assert copy.execute("SELECT username FROM accounts_user ORDER BY id").fetchall() == [("brin",), ("morgan",)]


def test_with_no_room_the_host_is_told_so_each_time_and_nothing_is_made_or_deleted(host, file, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=backup_folder.room_needed() - 1))
    for _ in range(2):
        assert "needs 1 MB more free" in host.post("/host/backups/", {"once": "same"}, follow=True).text
    assert list(file.parent.iterdir()) == [file]


def test_only_a_listed_and_whole_backup_can_be_downloaded(host, file):
    (file.parent / "mine.sqlite3").touch()
    for name in ("mine", "..%2Fyaosc", "..%2Fsecret-key"):
        assert download(host, name).status_code == 404
    file.with_name(f"{file.name}-wal").touch()
    assert download(host, file.stem).status_code == 409


def test_the_password_unlocks_one_backup_on_one_device_for_minutes(host, file, monkeypatch):
    (other := dated_file("daily")).touch()
    elsewhere, url = Client(), f"/host/backups/{file.stem}/file/"
    elsewhere.force_login(get_user(host))
    assert download(host, file.stem).getvalue() == b"every secret"
    assert [host.get(f"/host/backups/{other.stem}/file/").status_code, elsewhere.get(url).status_code] == [302, 302]
    let_pass(monkeypatch, minutes=5)
    assert host.get(url).status_code == 302


def test_deleting_a_backup_twice_deletes_it_alone(host, file):
    (other := dated_file("daily")).touch()
    for _ in range(2):
        assert host.post(f"/host/backups/{file.stem}/delete/", {"password": PASSWORD}).url == "/host/"
    assert list(file.parent.iterdir()) == [other]


def test_the_mail_test_writes_to_the_host_alone_and_not_without_end(host, settings):
    settings.SENDS_MAIL = True
    assert "add your address" in host.post("/host/mail/", follow=True).text
    User.objects.filter(is_host=True).update(email="morgan@example.org")
    assert [host.post("/host/mail/", {"email": "x@example.org"}).status_code for _ in range(3)] == [302, 302, 429]
    assert [message.to for message in mail.outbox] == [["morgan@example.org"]] * 2


def test_a_mail_server_that_does_not_answer_is_reported_with_the_setting_to_check(host, settings):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert "Check YAOSC_EMAIL_URL" in host.post("/host/mail/", follow=True).text


def test_without_mail_nothing_is_tried(host):
    assert "No mail server is set" in host.post("/host/mail/", follow=True).text
